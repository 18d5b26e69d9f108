package dev.oxcopy.agent.core.work;

import dev.oxcopy.internal.utf8.Offload;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/** The library's entry points that never call the JDK's UTF-8 code, and so can't recurse. */
public final class RustTranscoder implements Transcoder {
  @Override
  public byte @Nullable [] encode(byte[] value, boolean latin1, boolean strict) {
    return Offload.encode(value, latin1, strict);
  }

  @Override
  public void encode(CharBuffer src, ByteBuffer dst) {
    Offload.encode(src, dst);
  }

  @Override
  public @Nullable String decode(byte[] bytes, int from, int to, boolean strict) {
    return Offload.decode(bytes, from, to, strict);
  }

  @Override
  public void decode(ByteBuffer src, CharBuffer dst) {
    Offload.decode(src, dst);
  }
}
