package dev.oxcopy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.internal.utf8.Utf8Router;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.Objects;

/**
 * UTF-8 for whole strings, with exactly the results of {@code s.getBytes(UTF_8)} and {@code new
 * String(bytes, UTF_8)}: a lone surrogate becomes {@code ?}, and a malformed sequence U+FFFD.
 *
 * <p>Long text that is not plain ASCII is transcoded in Rust with SIMD, and the rest in Java.
 * Results and exceptions are the same on every route, and without the native library. A null
 * argument throws {@link NullPointerException}.
 *
 * <p>A range of a string is treated as {@code s.substring(begin, end)}, so a bad one throws {@link
 * StringIndexOutOfBoundsException}, and half of a surrogate pair at either end is a lone surrogate.
 *
 * <p>All methods are thread-safe. If another thread changes the bytes that a call is reading, its
 * result may be garbled, but is a sound string.
 */
public final class Utf8 {
  private Utf8() {}

  /**
   * Returns the UTF-8 form of a string.
   *
   * @throws OutOfMemoryError if that is longer than an array can be
   */
  public static byte[] encode(String s) {
    int length = s.length();
    return length < Utf8Router.SHORT ? s.getBytes(UTF_8) : Utf8Router.encode(s, 0, length);
  }

  /** As {@link #encode(String)}, for the chars from {@code begin} to just before {@code end}. */
  public static byte[] encode(String s, int begin, int end) {
    checkRange(s, begin, end);
    return Utf8Router.encode(s, begin, end);
  }

  /**
   * Writes the UTF-8 form of a string at {@code offset}, and touches no other byte.
   *
   * @return the number of bytes written
   * @throws IndexOutOfBoundsException if {@code offset} is negative or above {@code dst.length}
   * @throws BufferOverflowException if the bytes don't fit; nothing is then written
   */
  public static int encode(String s, byte[] dst, int offset) {
    if (s.length() >= Utf8Router.SHORT) {
      return encode(s, 0, s.length(), dst, offset);
    }
    Objects.checkFromToIndex(offset, dst.length, dst.length);
    byte[] utf8 = s.getBytes(UTF_8);
    if (utf8.length > dst.length - offset) {
      throw new BufferOverflowException();
    }
    System.arraycopy(utf8, 0, dst, offset, utf8.length);
    return utf8.length;
  }

  /** As {@link #encode(String, byte[], int)}, for a range of the string. */
  public static int encode(String s, int begin, int end, byte[] dst, int offset) {
    checkRange(s, begin, end);
    Objects.checkFromToIndex(offset, dst.length, dst.length);
    return Utf8Router.encode(s, begin, end, dst, offset, dst.length - offset);
  }

  /**
   * Writes the UTF-8 form of a string at the buffer's position, and moves that past it.
   *
   * @return the number of bytes written
   * @throws ReadOnlyBufferException if the buffer is read-only
   * @throws BufferOverflowException if the bytes don't fit; the buffer is then unchanged
   */
  public static int encode(String s, ByteBuffer dst) {
    if (s.length() >= Utf8Router.SHORT) {
      return encode(s, 0, s.length(), dst);
    }
    byte[] utf8 = s.getBytes(UTF_8);
    dst.put(utf8);
    return utf8.length;
  }

  /** As {@link #encode(String, ByteBuffer)}, for a range of the string. */
  public static int encode(String s, int begin, int end, ByteBuffer dst) {
    checkRange(s, begin, end);
    if (dst.isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
    int position = dst.position();
    int room = dst.limit() - position;
    int written =
        dst.hasArray()
            ? Utf8Router.encode(s, begin, end, dst.array(), dst.arrayOffset() + position, room)
            : Utf8Router.encode(s, begin, end, dst, position, room);
    dst.position(position + written);
    return written;
  }

  /** Returns the number of bytes in the UTF-8 form of a string, without making it. */
  public static long encodedLength(String s) {
    return Utf8Router.encodedLength(s, 0, s.length());
  }

  /** As {@link #encodedLength(String)}, for a range of the string. */
  public static long encodedLength(String s, int begin, int end) {
    checkRange(s, begin, end);
    return Utf8Router.encodedLength(s, begin, end);
  }

  /** Returns the string that the bytes encode. */
  public static String decode(byte[] bytes) {
    return Utf8Router.decode(bytes, 0, bytes.length);
  }

  /**
   * Returns the string that {@code length} bytes from {@code offset} encode.
   *
   * @throws StringIndexOutOfBoundsException if the range is not within the array
   */
  public static String decode(byte[] bytes, int offset, int length) {
    if ((offset | length) < 0 || offset > bytes.length - length) {
      return new String(bytes, offset, length, UTF_8); // throws, in this JDK's words
    }
    return Utf8Router.decode(bytes, offset, offset + length);
  }

  /** Returns the string that the remaining bytes encode, and moves the position to the limit. */
  public static String decode(ByteBuffer src) {
    int limit = src.limit();
    String s = Utf8Router.decode(src, Math.min(src.position(), limit), limit);
    src.position(limit);
    return s;
  }

  /**
   * Returns whether the bytes are well-formed UTF-8, so that decoding them replaces nothing.
   * Overlong forms, encoded surrogates and a character that is cut short are not.
   */
  public static boolean isValid(byte[] bytes) {
    return Utf8Router.isValid(bytes, 0, bytes.length);
  }

  /**
   * As {@link #isValid(byte[])}, for {@code length} bytes from {@code offset}.
   *
   * @throws IndexOutOfBoundsException if the range is not within the array
   */
  public static boolean isValid(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    return Utf8Router.isValid(bytes, offset, offset + length);
  }

  /** As {@link #isValid(byte[])}, for the remaining bytes. The position does not move. */
  public static boolean isValid(ByteBuffer src) {
    int limit = src.limit();
    return Utf8Router.isValid(src, Math.min(src.position(), limit), limit);
  }

  private static void checkRange(String s, int begin, int end) {
    if (end > s.length() || begin < 0 || begin > end) {
      s.getChars(begin, end, new char[0], 0); // throws, in this JDK's words
    }
  }
}
