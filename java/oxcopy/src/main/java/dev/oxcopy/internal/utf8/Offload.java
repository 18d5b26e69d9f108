package dev.oxcopy.internal.utf8;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Rust's transcoding for code that has a way of its own: the agent's hooks in the JDK, and our
 * stream coders. No method calls the JDK's UTF-8 code, and each may decline. An {@link Error}
 * leaves every position where it was.
 *
 * <p>{@link #start} must have returned null before any other method is called.
 */
public final class Offload {
  /** The JDK's own limits and errors apply to text that is longer. */
  public static final int MAX_LENGTH = JdkTranscoder.JDK_MAX_CHARS;

  private Offload() {}

  /** Loads the library and tests it. Returns null if Rust is ready, and else why not. */
  public static @Nullable String start() {
    return Utf8Router.start();
  }

  /** The number of chars from which Rust encodes any text faster in this JVM. */
  public static int encodeFrom() {
    return Thresholds.ENCODE_FROM;
  }

  /** The same for text that is mostly beyond Latin1. It is no higher. */
  public static int encodeWideFrom() {
    return Thresholds.ENCODE_WIDE_FROM;
  }

  /** The number of bytes from which Rust decodes faster in this JVM. */
  public static int decodeFrom() {
    return Thresholds.DECODE_FROM;
  }

  /** The same for text that is mostly not ASCII. It is no higher. */
  public static int decodeWideFrom() {
    return Thresholds.DECODE_WIDE_FROM;
  }

  /**
   * Encodes a string's own array, which nothing may write.
   *
   * @return null to decline, as at a lone surrogate if {@code strict}
   */
  public static byte @Nullable [] encode(byte[] value, boolean latin1, boolean strict) {
    return value.length > MAX_LENGTH
        ? null
        : Encoding.toArray(Job.ofStorage(latin1) | Job.strictIf(strict), value, 0, value.length);
  }

  /**
   * Decodes a range to a string that has a new array, and the coder that the JDK would choose.
   *
   * @return null to decline, as at malformed input if {@code strict}
   */
  public static @Nullable String decode(byte[] bytes, int from, int to, boolean strict) {
    return to - from > MAX_LENGTH ? null : Decoding.toString(bytes, from, to, strict);
  }

  /** As {@link #decode(ByteBuffer, CharBuffer, boolean)}, up to the first error. */
  public static void decode(ByteBuffer src, CharBuffer dst) {
    decode(src, dst, false);
  }

  /**
   * Decodes some whole characters that fit, perhaps none, and moves both positions past them.
   *
   * @param replace whether to write U+FFFD for each error, rather than stop before it
   */
  public static void decode(ByteBuffer src, CharBuffer dst, boolean replace) {
    int position = src.position();
    if (replace || position == 0 || !followsError(src, position)) {
      // No char takes more than three bytes, so the rest need not be copied to scratch.
      transcode(Job.DECODE | Job.strictIf(!replace), src, 3L * dst.remaining() + 3, dst);
    }
  }

  /** As {@link #encode(CharBuffer, ByteBuffer, boolean)}, up to the first error. */
  public static void encode(CharBuffer src, ByteBuffer dst) {
    encode(src, dst, false);
  }

  /**
   * Encodes some whole characters that fit, perhaps none, and moves both positions past them.
   *
   * @param replace whether to write {@code ?} for each lone surrogate, rather than stop before it
   */
  public static void encode(CharBuffer src, ByteBuffer dst, boolean replace) {
    int position = src.position();
    if (replace || position == 0 || !followsError(src, position)) {
      transcode(Job.ENCODE | Job.strictIf(!replace), src, dst.remaining(), dst);
    }
  }

  /** Takes at most {@code most} elements. More may always follow, so a cut character is left. */
  private static void transcode(int job, Buffer src, long most, Buffer dst) {
    int from = src.position();
    int length = (int) Math.min(src.limit() - from, most);
    int at = dst.position();
    int room = dst.limit() - at;
    if (length <= 0 || room <= 0 || dst.isReadOnly()) {
      return;
    }
    int start = from + offset(src);
    long step =
        Steps.all(
            job | Job.MORE,
            memory(src),
            start,
            start + length,
            memory(dst),
            at + offset(dst),
            room);
    dst.position(at + Step.made(step));
    try {
      src.position(from + Step.read(step));
    } catch (StackOverflowError e) {
      dst.position(at);
      throw e;
    }
  }

  /**
   * Whether a coder is going on after an error. Where errors are dense, a call into Rust after each
   * would cost far more than it gains, so the caller's own loop takes the rest of such a buffer.
   */
  private static boolean followsError(ByteBuffer src, int position) {
    int last = src.get(position - 1);
    if (last >= 0) {
      return false;
    }
    int lead = position - 1;
    while (lead > 0 && position - lead < 4 && src.get(lead) < (byte) 0xC0) {
      lead--;
    }
    int first = src.get(lead) & 0xFF;
    int length = first < 0xC2 || first > 0xF4 ? 0 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    boolean surrogate = first == 0xED && position - lead > 1 && src.get(lead + 1) >= (byte) 0xA0;
    return position - lead != length || surrogate;
  }

  private static boolean followsError(CharBuffer src, int position) {
    char last = src.get(position - 1);
    return Character.isSurrogate(last)
        && !(position > 1 && Character.isSurrogatePair(src.get(position - 2), last));
  }

  private static Object memory(Buffer buffer) {
    return buffer.hasArray() ? buffer.array() : buffer;
  }

  private static int offset(Buffer buffer) {
    return buffer.hasArray() ? buffer.arrayOffset() : 0;
  }
}
