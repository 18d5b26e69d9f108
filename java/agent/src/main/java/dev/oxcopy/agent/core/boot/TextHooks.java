package dev.oxcopy.agent.core.boot;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import org.jspecify.annotations.Nullable;

/**
 * What the JDK's UTF-8 code calls, once its own scan has found that the text is not plain ASCII.
 * Each hook may decline, and the JDK's code then carries on.
 *
 * <p>A hook has two halves: a length test that is inlined, and a call that never is. The handlers
 * are written out each time, because with the stack full a call to a shared one would fail too.
 */
@SuppressWarnings({"NonFinalStaticField", "StaticAssignmentOfThrowable"})
public final class TextHooks {
  /** The JDK refuses some longer text, in ways that differ by release. It gets all such text. */
  private static final int LONGEST = Integer.MAX_VALUE / 3 - 8;

  /** The least length that {@link #isWide} and {@link #isDense} may be given. */
  public static final int SHORTEST_SAMPLED = 16;

  // The shortest text that each hook takes.
  static int getBytesFrom = Integer.MAX_VALUE;
  static int newStringFrom = Integer.MAX_VALUE;
  static int readStringFrom = Integer.MAX_VALUE;
  static int decoderFrom = Integer.MAX_VALUE;
  static int encoderFrom = Integer.MAX_VALUE;

  // The same for the hooks in String, if the text is mostly beyond Latin1.
  static int encodeWideFrom = Integer.MAX_VALUE;
  static int decodeWideFrom = Integer.MAX_VALUE;

  private TextHooks() {}

  // Only String calls these four, from the same package. Null declines.

  @ForceInline
  static byte @Nullable [] encodeLatin1(byte[] value, boolean replace) {
    return value.length < getBytesFrom ? null : encode(value, true, !replace);
  }

  @ForceInline
  static byte @Nullable [] encodeUtf16(byte[] value, boolean replace) {
    int length = value.length >> 1;
    return length >= getBytesFrom || (length >= encodeWideFrom && isWide(value))
        ? encode(value, false, !replace)
        : null;
  }

  @ForceInline
  static @Nullable String newString(byte[] bytes, int offset, int length) {
    return length >= newStringFrom || (length >= decodeWideFrom && isDense(bytes, offset, length))
        ? decode(bytes, offset, length, false)
        : null;
  }

  @ForceInline
  static @Nullable String readString(byte[] bytes, int offset, int length) {
    return length >= readStringFrom || (length >= decodeWideFrom && isDense(bytes, offset, length))
        ? decode(bytes, offset, length, true)
        : null;
  }

  /**
   * Guesses from two neighbours in the middle whether a string's UTF-16 is mostly beyond Latin1. It
   * takes the chars to be little-endian; a wrong guess only picks the slower side.
   */
  @ForceInline
  public static boolean isWide(byte[] value) {
    int high = (value.length >> 1) | 1;
    return (value[high] | value[high - 2]) != 0;
  }

  /** Guesses whether UTF-8 is mostly not ASCII. Two equal bytes may be a run of errors. */
  @ForceInline
  public static boolean isDense(byte[] bytes, int offset, int length) {
    int middle = offset + (length >> 1);
    return (bytes[middle] & bytes[middle - 5]) < 0 && bytes[middle] != bytes[middle - 5];
  }

  /**
   * Continues the decoder's loop over arrays, which keeps its own indexes and sets both buffers'
   * positions from them when it ends.
   *
   * @param room the lesser of what is left of the two buffers
   * @return the bytes read, in the upper half, and the chars written, in the lower
   */
  @ForceInline
  @SuppressWarnings("ByteBufferBackingArray") // The index has the offset in it.
  public static long decodeArrays(
      ByteBuffer src, int srcAt, CharBuffer dst, int dstAt, int room, CharsetDecoder decoder) {
    return room < decoderFrom || (isError(src.array(), srcAt) && !replaces(decoder))
        ? 0
        : decodeAt(src, srcAt, dst, dstAt, decoder);
  }

  /**
   * As {@link #decodeArrays}, for the encoder. Rust always stops at an error, as an encoder tells
   * its replacement only by allocating a copy.
   */
  @ForceInline
  public static long encodeArrays(CharBuffer src, int srcAt, ByteBuffer dst, int dstAt, int room) {
    return room < encoderFrom || isError(src.array(), srcAt) ? 0 : encodeAt(src, srcAt, dst, dstAt);
  }

  /** Runs before the decoder's loop over buffers that have no array, and moves their positions. */
  @ForceInline
  public static void decodeBuffers(ByteBuffer src, CharBuffer dst, CharsetDecoder decoder) {
    if (Math.min(src.remaining(), dst.remaining()) >= decoderFrom && !dst.isReadOnly()) {
      decodeAll(src, dst, decoder);
    }
  }

  /** As {@link #decodeBuffers}, for the encoder. */
  @ForceInline
  public static void encodeBuffers(CharBuffer src, ByteBuffer dst) {
    if (Math.min(src.remaining(), dst.remaining()) >= encoderFrom && !dst.isReadOnly()) {
      encodeAll(src, dst);
    }
  }

  /**
   * Whether the character at which the scan for ASCII stopped is plainly malformed. Unless Rust
   * replaces errors, a coder starts its loop anew after each, and where they are dense even a call
   * that declines would show.
   */
  @ForceInline
  private static boolean isError(byte[] bytes, int at) {
    int first = bytes[at];
    return first < 0
        && (first < (byte) 0xC2
            || first > (byte) 0xF4
            || (at + 1 < bytes.length && bytes[at + 1] >= (byte) 0xC0));
  }

  @ForceInline
  private static boolean isError(char[] chars, int at) {
    return Character.isSurrogate(chars[at])
        && !(at + 1 < chars.length && Character.isSurrogatePair(chars[at], chars[at + 1]));
  }

  /** Whether the decoder would write for an error just what Rust does. */
  private static boolean replaces(CharsetDecoder decoder) {
    return decoder.malformedInputAction() == CodingErrorAction.REPLACE
        && decoder.replacement().equals("\uFFFD");
  }

  @DontInline
  private static byte @Nullable [] encode(byte[] value, boolean latin1, boolean strict) {
    try {
      return value.length > LONGEST ? null : Port.instance.encode(value, latin1, strict);
    } catch (VirtualMachineError | LinkageError | RuntimeException e) {
      Port.failure = e;
      try {
        Port.instance.failed(e);
      } catch (VirtualMachineError again) {
        // The agent tells of it at exit.
      }
      return null;
    }
  }

  @DontInline
  private static @Nullable String decode(byte[] bytes, int offset, int length, boolean strict) {
    try {
      return length > LONGEST ? null : Port.instance.decode(bytes, offset, offset + length, strict);
    } catch (VirtualMachineError | LinkageError | RuntimeException e) {
      Port.failure = e;
      try {
        Port.instance.failed(e);
      } catch (VirtualMachineError again) {
        // The agent tells of it at exit.
      }
      return null;
    }
  }

  @DontInline
  private static long decodeAt(
      ByteBuffer src, int srcAt, CharBuffer dst, int dstAt, CharsetDecoder decoder) {
    try {
      int from = srcAt - src.arrayOffset();
      int to = dstAt - dst.arrayOffset();
      Port.instance.decode(src.position(from), dst.position(to), replaces(decoder));
      return (long) (src.position() - from) << 32 | (dst.position() - to);
    } catch (VirtualMachineError | LinkageError | RuntimeException e) {
      Port.failure = e;
      try {
        Port.instance.failed(e);
      } catch (VirtualMachineError again) {
        // The agent tells of it at exit.
      }
      return 0;
    }
  }

  @DontInline
  private static void decodeAll(ByteBuffer src, CharBuffer dst, CharsetDecoder decoder) {
    int from = src.position();
    int to = dst.position();
    try {
      Port.instance.decode(src, dst, replaces(decoder));
    } catch (VirtualMachineError | LinkageError | RuntimeException e) {
      Port.failure = e;
      try {
        Port.instance.failed(e);
      } catch (VirtualMachineError again) {
        // The agent tells of it at exit.
      }
      src.position(from);
      dst.position(to);
    }
  }

  @DontInline
  private static long encodeAt(CharBuffer src, int srcAt, ByteBuffer dst, int dstAt) {
    try {
      int from = srcAt - src.arrayOffset();
      int to = dstAt - dst.arrayOffset();
      Port.instance.encode(src.position(from), dst.position(to));
      return (long) (src.position() - from) << 32 | (dst.position() - to);
    } catch (VirtualMachineError | LinkageError | RuntimeException e) {
      Port.failure = e;
      try {
        Port.instance.failed(e);
      } catch (VirtualMachineError again) {
        // The agent tells of it at exit.
      }
      return 0;
    }
  }

  @DontInline
  private static void encodeAll(CharBuffer src, ByteBuffer dst) {
    int from = src.position();
    int to = dst.position();
    try {
      Port.instance.encode(src, dst);
    } catch (VirtualMachineError | LinkageError | RuntimeException e) {
      Port.failure = e;
      try {
        Port.instance.failed(e);
      } catch (VirtualMachineError again) {
        // The agent tells of it at exit.
      }
      src.position(from);
      dst.position(to);
    }
  }
}
