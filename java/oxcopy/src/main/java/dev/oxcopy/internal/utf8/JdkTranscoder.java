package dev.oxcopy.internal.utf8;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.internal.config.Defaults;
import dev.oxcopy.internal.copy.CopyRouter;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * {@code Utf8} without the native library: the JDK's own methods, and {@link Utf8Loops} where it
 * has none. Its arguments are checked already, and a source or destination is a {@code byte[]} or a
 * {@code ByteBuffer}.
 */
public final class JdkTranscoder {
  /** The JDK reserves three bytes a char, and 17 lets that overflow for longer strings. */
  static final int JDK_MAX_CHARS = Integer.MAX_VALUE / 3 - 8;

  /** Chars that the JDK encodes at a time, when a string is too long for it. */
  public static final int PART = 1 << 16;

  /**
   * Before 25 the JDK's decoder may read a byte twice, once for the coder and once for the char.
   * The way round that is right on any JDK, so it serves until the router has set this.
   */
  static boolean readsOnce;

  /** From here the copy that the JDK's decoder needs is a small part of the call. */
  private static final int LOOP_MAX_BYTES = 256;

  /** This byte and the next start the chars of Latin1 that are not ASCII. */
  private static final int LATIN1_LEAD = 0xC2;

  private JdkTranscoder() {}

  public static byte[] encode(String s, int begin, int end) {
    if (end - begin <= JDK_MAX_CHARS) {
      return s.substring(begin, end).getBytes(UTF_8);
    }
    byte[] utf8 = allocate(Utf8Loops.encodedLength(s, begin, end));
    encodeInParts(s, begin, end, utf8, 0);
    return utf8;
  }

  static int encode(String s, int begin, int end, Object dst, int offset, int room) {
    if (end - begin <= JDK_MAX_CHARS) {
      byte[] utf8 = s.substring(begin, end).getBytes(UTF_8);
      return put(utf8, 0, utf8.length, dst, offset, room);
    } else if (Utf8Loops.encodedLength(s, begin, end) > room) {
      throw new BufferOverflowException();
    }
    return encodeInParts(s, begin, end, dst, offset);
  }

  /** Copies bytes that are UTF-8 already. */
  static int put(byte[] utf8, int from, int length, Object dst, int offset, int room) {
    if (length > room) {
      throw new BufferOverflowException();
    }
    if (dst instanceof byte[] array) {
      if (length < CopyRouter.small) {
        System.arraycopy(utf8, from, array, offset, length);
      } else {
        CopyRouter.arraycopy(utf8, from, array, offset, length);
      }
      return length;
    }
    // The JDK copies to a buffer with no safepoint, so a long copy goes in parts.
    for (int done = 0; done < length; ) {
      int count = Math.min(length - done, (int) Defaults.SLICE);
      ((ByteBuffer) dst).put(offset + done, utf8, from + done, count);
      done += count;
    }
    return length;
  }

  static String decode(Object src, int from, int to) {
    return src instanceof byte[] array
        ? decode(array, from, to)
        : new String(copy((ByteBuffer) src, from, to), UTF_8);
  }

  @SuppressWarnings("deprecation") // This constructor is a plain copy, and small enough to inline.
  static String decode(byte[] bytes, int from, int to) {
    if (readsOnce) {
      return new String(bytes, from, to - from, UTF_8);
    }
    // Long ASCII is told faster by a scan that finds no index.
    boolean isLongAscii = to - from > 32 && Utf8Loops.isAscii(bytes, from, to);
    int first = isLongAscii ? to : Utf8Loops.skipAscii(bytes, from, to);
    return first == to
        ? new String(bytes, 0, from, to - from)
        : decodeSoundly(bytes, from, first, to);
  }

  static boolean isValid(Object src, int from, int to) {
    return src instanceof byte[] array
        ? Utf8Loops.isValid(array, from, to)
        : Utf8Loops.isValid(copy((ByteBuffer) src, from, to), 0, to - from);
  }

  static byte[] copy(ByteBuffer src, int from, int to) {
    byte[] bytes = new byte[to - from];
    src.get(from, bytes);
    return bytes;
  }

  static byte[] allocate(long length) {
    if (length > Integer.MAX_VALUE) {
      throw new OutOfMemoryError("The result takes " + length + " bytes, more than an array holds");
    }
    return new byte[(int) length];
  }

  public static int encodeInParts(String s, int begin, int end, Object dst, int offset) {
    int written = 0;
    while (begin < end) {
      int stop = begin + Math.min(end - begin, PART);
      stop += Utf8Loops.startsPair(s, stop - 1, end) ? 1 : 0;
      written += encode(s, begin, stop, dst, offset + written, Integer.MAX_VALUE);
      begin = stop;
    }
    return written;
  }

  /**
   * A race can only make the JDK store Latin1 text as UTF16. So its string is sound if it has a
   * wider char, and the first that is not ASCII usually is one.
   */
  private static String decodeSoundly(byte[] bytes, int from, int first, int to) {
    if ((bytes[first] & 0xFE) != LATIN1_LEAD) {
      String s = new String(bytes, from, to - from, UTF_8);
      if (first - from < s.length() && s.charAt(first - from) > 0xFF) {
        return s;
      }
    }
    return decodeReadingOnce(bytes, from, to);
  }

  /** Gives the JDK a private copy, unless the text is short and valid: a loop is quicker there. */
  private static String decodeReadingOnce(byte[] bytes, int from, int to) {
    String s = to - from <= LOOP_MAX_BYTES ? Utf8Loops.decodeValid(bytes, from, to) : null;
    return s != null ? s : new String(Arrays.copyOfRange(bytes, from, to), UTF_8);
  }
}
