package dev.oxcopy.agent.core.work;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/** What a text hook asks for. Whatever is declined or left over, the JDK's own code does. */
public interface Transcoder {
  /** Encodes a string's own storage. Null declines. */
  byte @Nullable [] encode(byte[] value, boolean latin1, boolean strict);

  /** Takes a well-formed prefix that fits, perhaps an empty one, and moves both positions. */
  void encode(CharBuffer src, ByteBuffer dst);

  /** Null declines. */
  @Nullable String decode(byte[] bytes, int from, int to, boolean strict);

  /**
   * The same for bytes. With {@code replace} it goes on past errors, and writes U+FFFD for each.
   */
  void decode(ByteBuffer src, CharBuffer dst, boolean replace);
}
