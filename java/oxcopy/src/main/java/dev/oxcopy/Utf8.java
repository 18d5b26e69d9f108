package dev.oxcopy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.internal.utf8.Sequences;
import dev.oxcopy.internal.utf8.StreamDecoder;
import dev.oxcopy.internal.utf8.StreamEncoder;
import dev.oxcopy.internal.utf8.Strict;
import dev.oxcopy.internal.utf8.Utf8Router;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.util.Objects;

/**
 * UTF-8 with exactly the results of {@code s.getBytes(UTF_8)} and {@code new String(bytes, UTF_8)}:
 * a lone surrogate becomes {@code ?}, and a malformed sequence U+FFFD.
 *
 * <pre>{@code
 * byte[] bytes = Utf8.encode(text);
 * String back = Utf8.decode(bytes);
 * }</pre>
 *
 * <p>The strict methods throw at an error instead, and {@link #newDecoder} and {@link #newEncoder}
 * serve streams.
 *
 * <p>Long text that is not plain ASCII is transcoded in Rust with SIMD, and the rest in Java.
 * Results and exceptions are the same on either side, and without the native library. A null
 * argument throws {@link NullPointerException}.
 *
 * <p>A range of a string is treated as {@code s.substring(begin, end)}, so a bad one throws {@link
 * StringIndexOutOfBoundsException}, and half of a surrogate pair at either end is a lone surrogate.
 *
 * <p>All methods are thread-safe. If another thread changes the bytes or chars that a call is
 * reading, its result may be garbled, or the call may throw, but no string is ever corrupt and
 * nothing outside the destination is written.
 */
public final class Utf8 {
  private Utf8() {}

  /**
   * Encodes a string, as {@code s.getBytes(UTF_8)} does.
   *
   * @param s the string
   * @return a new array
   * @throws OutOfMemoryError if the result is longer than an array can be
   */
  public static byte[] encode(String s) {
    return Utf8Router.isShort(s) ? s.getBytes(UTF_8) : Utf8Router.encode(s, 0, s.length());
  }

  /**
   * Encodes a range of a string.
   *
   * @param s the string
   * @param begin the first index
   * @param end the index after the last
   * @return a new array
   * @throws OutOfMemoryError if the result is longer than an array can be
   * @throws StringIndexOutOfBoundsException if the range is not within the string
   */
  public static byte[] encode(String s, int begin, int end) {
    checkRange(s, begin, end);
    return Utf8Router.encode(s, begin, end);
  }

  /**
   * Encodes a string into an array, and touches no other byte.
   *
   * @param s the string
   * @param dst the destination
   * @param offset the first index to write
   * @return the number of bytes written
   * @throws IndexOutOfBoundsException if {@code offset} is negative or above {@code dst.length}
   * @throws BufferOverflowException if the bytes don't fit; nothing is then written
   */
  public static int encode(String s, byte[] dst, int offset) {
    if (!Utf8Router.isShort(s)) {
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

  /**
   * Encodes a range of a string into an array, and touches no other byte.
   *
   * @param s the string
   * @param begin the first index
   * @param end the index after the last
   * @param dst the destination
   * @param offset the first index to write
   * @return the number of bytes written
   * @throws IndexOutOfBoundsException if {@code offset} is negative or above {@code dst.length}
   * @throws BufferOverflowException if the bytes don't fit; nothing is then written
   * @throws StringIndexOutOfBoundsException if the range is not within the string
   */
  public static int encode(String s, int begin, int end, byte[] dst, int offset) {
    checkRange(s, begin, end);
    Objects.checkFromToIndex(offset, dst.length, dst.length);
    return Utf8Router.encode(s, begin, end, dst, offset, dst.length - offset);
  }

  /**
   * Encodes a string at a buffer's position, and moves that past it.
   *
   * @param s the string
   * @param dst a heap or direct buffer
   * @return the number of bytes written
   * @throws ReadOnlyBufferException if the buffer is read-only
   * @throws BufferOverflowException if the bytes don't fit; the buffer is then unchanged
   */
  public static int encode(String s, ByteBuffer dst) {
    if (!Utf8Router.isShort(s)) {
      return encode(s, 0, s.length(), dst);
    }
    byte[] utf8 = s.getBytes(UTF_8);
    dst.put(utf8);
    return utf8.length;
  }

  /**
   * Encodes a range of a string at a buffer's position, and moves that past it.
   *
   * @param s the string
   * @param begin the first index
   * @param end the index after the last
   * @param dst a heap or direct buffer
   * @return the number of bytes written
   * @throws ReadOnlyBufferException if the buffer is read-only
   * @throws BufferOverflowException if the bytes don't fit; the buffer is then unchanged
   * @throws StringIndexOutOfBoundsException if the range is not within the string
   */
  public static int encode(String s, int begin, int end, ByteBuffer dst) {
    checkRange(s, begin, end);
    return encodeAtPosition(s, begin, end, dst);
  }

  /**
   * Encodes any sequence of chars, without making a string of it.
   *
   * @param text a {@code StringBuilder}, a {@code CharBuffer}, whose position stays, or any other
   *     sequence
   * @return a new array
   * @throws OutOfMemoryError if the result is longer than an array can be
   */
  public static byte[] encode(CharSequence text) {
    return text instanceof String s ? encode(s) : Sequences.encode(text);
  }

  /**
   * Encodes any sequence of chars into an array, and touches no other byte.
   *
   * @param text a {@code StringBuilder}, a {@code CharBuffer}, whose position stays, or any other
   *     sequence
   * @param dst the destination
   * @param offset the first index to write
   * @return the number of bytes written
   * @throws IndexOutOfBoundsException if {@code offset} is negative or above {@code dst.length}
   * @throws BufferOverflowException if the bytes don't fit; nothing is then written
   */
  public static int encode(CharSequence text, byte[] dst, int offset) {
    Objects.checkFromToIndex(offset, dst.length, dst.length);
    return encodeInto(text, 0, text.length(), dst, offset, dst.length - offset);
  }

  /**
   * Encodes any sequence of chars at a buffer's position, and moves that past it.
   *
   * @param text a {@code StringBuilder}, a {@code CharBuffer}, whose position stays, or any other
   *     sequence
   * @param dst a heap or direct buffer
   * @return the number of bytes written
   * @throws ReadOnlyBufferException if the buffer is read-only
   * @throws BufferOverflowException if the bytes don't fit; the buffer is then unchanged
   */
  public static int encode(CharSequence text, ByteBuffer dst) {
    return encodeAtPosition(text, 0, text.length(), dst);
  }

  /**
   * Encodes an array of chars. To encode it into a destination, pass {@link
   * CharBuffer#wrap(char[])} as a sequence: that is read in place too.
   *
   * @param chars the chars
   * @return a new array
   * @throws OutOfMemoryError if the result is longer than an array can be
   */
  public static byte[] encodeChars(char[] chars) {
    return Sequences.encode(chars, 0, chars.length);
  }

  /**
   * Encodes a range of an array of chars.
   *
   * @param chars the chars
   * @param begin the first index
   * @param end the index after the last
   * @return a new array
   * @throws OutOfMemoryError if the result is longer than an array can be
   * @throws IndexOutOfBoundsException if the range is not within the array
   */
  public static byte[] encodeChars(char[] chars, int begin, int end) {
    Objects.checkFromToIndex(begin, end, chars.length);
    return Sequences.encode(chars, begin, end);
  }

  /**
   * Encodes text that must have no lone surrogate, checking it as it goes.
   *
   * @param text a string or any other sequence of chars
   * @return a new array
   * @throws OutOfMemoryError if the result is longer than an array can be
   * @throws MalformedTextException at the first lone surrogate
   */
  public static byte[] encodeStrict(CharSequence text) throws MalformedTextException {
    return Strict.encode(text, new Malformed());
  }

  /**
   * Measures the UTF-8 form of a string, without making it.
   *
   * @param s the string
   * @return the number of bytes that {@code encode} would make
   */
  public static long encodedLength(String s) {
    return Utf8Router.encodedLength(s, 0, s.length());
  }

  /**
   * Measures the UTF-8 form of a range of a string.
   *
   * @param s the string
   * @param begin the first index
   * @param end the index after the last
   * @return the number of bytes that {@code encode} would make
   * @throws StringIndexOutOfBoundsException if the range is not within the string
   */
  public static long encodedLength(String s, int begin, int end) {
    checkRange(s, begin, end);
    return Utf8Router.encodedLength(s, begin, end);
  }

  /**
   * Measures the UTF-8 form of any sequence of chars.
   *
   * @param text a {@code StringBuilder}, a {@code CharBuffer}, whose position stays, or any other
   *     sequence
   * @return the number of bytes that {@code encode} would make
   */
  public static long encodedLength(CharSequence text) {
    return text instanceof String s ? encodedLength(s) : Sequences.encodedLength(text);
  }

  /**
   * Decodes an array, as {@code new String(bytes, UTF_8)} does.
   *
   * @param bytes the UTF-8
   * @return the string that the bytes encode
   */
  public static String decode(byte[] bytes) {
    return Utf8Router.decode(bytes, 0, bytes.length);
  }

  /**
   * Decodes a range of an array.
   *
   * @param bytes the UTF-8
   * @param offset the first index
   * @param length the number of bytes
   * @return the string that the bytes encode
   * @throws StringIndexOutOfBoundsException if the range is not within the array
   */
  public static String decode(byte[] bytes, int offset, int length) {
    if ((offset | length) < 0 || offset > bytes.length - length) {
      return new String(bytes, offset, length, UTF_8); // throws, in this JDK's words
    }
    return Utf8Router.decode(bytes, offset, offset + length);
  }

  /**
   * Decodes the remaining bytes of a buffer, and moves its position to the limit.
   *
   * @param src a heap, direct or read-only buffer
   * @return the string that the bytes encode
   */
  public static String decode(ByteBuffer src) {
    int limit = src.limit();
    String s = Utf8Router.decode(src, Math.min(src.position(), limit), limit);
    src.position(limit);
    return s;
  }

  /**
   * Decodes bytes that must be well-formed, checking them as it goes.
   *
   * @param bytes the UTF-8
   * @return the string that the bytes encode
   * @throws MalformedTextException at the first error
   */
  public static String decodeStrict(byte[] bytes) throws MalformedTextException {
    return decodeStrict(bytes, 0, bytes.length);
  }

  /**
   * Decodes a range that must be well-formed.
   *
   * @param bytes the UTF-8
   * @param offset the first index
   * @param length the number of bytes
   * @return the string that the bytes encode
   * @throws MalformedTextException at the first error, with its index in the array
   * @throws IndexOutOfBoundsException if the range is not within the array
   */
  public static String decodeStrict(byte[] bytes, int offset, int length)
      throws MalformedTextException {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    return Strict.decode(bytes, offset, offset + length, 0, new Malformed());
  }

  /**
   * Decodes the remaining bytes of a buffer, which must be well-formed, and moves its position to
   * the limit.
   *
   * @param src a heap, direct or read-only buffer
   * @return the string that the bytes encode
   * @throws MalformedTextException at the first error, with its index in the buffer; the position
   *     then stays
   */
  public static String decodeStrict(ByteBuffer src) throws MalformedTextException {
    int limit = src.limit();
    int origin = src.hasArray() ? src.arrayOffset() : 0;
    int from = origin + Math.min(src.position(), limit);
    Object memory = src.hasArray() ? src.array() : src;
    String s = Strict.decode(memory, from, origin + limit, origin, new Malformed());
    src.position(limit);
    return s;
  }

  /**
   * Tells whether bytes are well-formed UTF-8. Overlong forms, encoded surrogates and a character
   * that is cut short are not.
   *
   * @param bytes the bytes
   * @return whether decoding would replace nothing
   */
  public static boolean isValid(byte[] bytes) {
    return Utf8Router.isValid(bytes, 0, bytes.length);
  }

  /**
   * Tells whether a range of an array is well-formed UTF-8.
   *
   * @param bytes the bytes
   * @param offset the first index
   * @param length the number of bytes
   * @return whether decoding would replace nothing
   * @throws IndexOutOfBoundsException if the range is not within the array
   */
  public static boolean isValid(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    return Utf8Router.isValid(bytes, offset, offset + length);
  }

  /**
   * Tells whether the remaining bytes of a buffer are well-formed UTF-8. The position stays.
   *
   * @param src a heap, direct or read-only buffer
   * @return whether decoding would replace nothing
   */
  public static boolean isValid(ByteBuffer src) {
    int limit = src.limit();
    return Utf8Router.isValid(src, Math.min(src.position(), limit), limit);
  }

  /**
   * Makes a decoder for text that arrives in pieces. Its results, positions and errors are those of
   * {@code UTF_8.newDecoder()}, for every action and replacement. Like that one, it reports errors
   * until told otherwise, and is not thread-safe.
   *
   * <pre>{@code
   * Reader reader = new InputStreamReader(in, Utf8.newDecoder());
   * }</pre>
   *
   * @return a new decoder, whose charset is {@code UTF_8}
   */
  public static CharsetDecoder newDecoder() {
    return new StreamDecoder();
  }

  /**
   * Makes an encoder for text that leaves in pieces. Its results, positions and errors are those of
   * {@code UTF_8.newEncoder()}, for every action and replacement. Like that one, it reports errors
   * until told otherwise, and is not thread-safe.
   *
   * <pre>{@code
   * Writer writer = new OutputStreamWriter(out, Utf8.newEncoder());
   * }</pre>
   *
   * @return a new encoder, whose charset is {@code UTF_8}
   */
  public static CharsetEncoder newEncoder() {
    return new StreamEncoder();
  }

  private static int encodeAtPosition(CharSequence text, int begin, int end, ByteBuffer dst) {
    if (dst.isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
    int position = dst.position();
    int room = dst.limit() - position;
    int written =
        dst.hasArray()
            ? encodeInto(text, begin, end, dst.array(), dst.arrayOffset() + position, room)
            : encodeInto(text, begin, end, dst, position, room);
    dst.position(position + written);
    return written;
  }

  /** Only a string is ever encoded in part. */
  private static int encodeInto(
      CharSequence text, int begin, int end, Object dst, int offset, int room) {
    return text instanceof String s
        ? Utf8Router.encode(s, begin, end, dst, offset, room)
        : Sequences.encode(text, dst, offset, room);
  }

  private static void checkRange(String s, int begin, int end) {
    if (end > s.length() || begin < 0 || begin > end) {
      s.getChars(begin, end, new char[0], 0); // throws, in this JDK's words
    }
  }

  /** Not a lambda: linking one can be the first use of JDK classes, at any depth of stack. */
  private static final class Malformed implements Strict.Complaint<MalformedTextException> {
    @Override
    public MalformedTextException at(int offset, int length) {
      return new MalformedTextException(offset, length);
    }
  }
}
