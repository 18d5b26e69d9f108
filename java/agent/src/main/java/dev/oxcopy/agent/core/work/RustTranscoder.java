package dev.oxcopy.agent.core.work;

import dev.oxcopy.internal.config.Crossing;
import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.utf8.Offload;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/** The library's entry points that never call the JDK's UTF-8 code, and so can't recurse. */
public final class RustTranscoder implements Transcoder {
  private static final boolean DOWNCALLS = Crossing.CURRENT.isDowncall();

  /** Made now, as there will be no heap to make it with. */
  @SuppressWarnings("StaticAssignmentOfThrowable")
  private static final OutOfMemoryError HEAP_FULL =
      new OutOfMemoryError("no heap for a call into Rust");

  static {
    // Links the call while there is heap for that.
    Headroom.hasHeap();
  }

  @Override
  public byte @Nullable [] encode(byte[] value, boolean latin1, boolean strict) {
    return checked(Offload.encode(value, latin1, strict), strict);
  }

  @Override
  public void encode(CharBuffer src, ByteBuffer dst) {
    Offload.encode(src, dst);
  }

  @Override
  public @Nullable String decode(byte[] bytes, int from, int to, boolean strict) {
    return checked(Offload.decode(bytes, from, to, strict), strict);
  }

  @Override
  public void decode(ByteBuffer src, CharBuffer dst, boolean replace) {
    Offload.decode(src, dst, replace);
  }

  /**
   * The library declines in silence when a downcall finds the heap full, and has next to no other
   * reason to decline a lenient one. The error makes the hook say so, as it hands over to the JDK.
   */
  private static <T> @Nullable T checked(@Nullable T result, boolean strict) {
    if (result == null && !strict && DOWNCALLS && !Headroom.hasHeap()) {
      throw HEAP_FULL;
    }
    return result;
  }
}
