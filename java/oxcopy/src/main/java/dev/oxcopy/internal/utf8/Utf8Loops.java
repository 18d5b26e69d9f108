package dev.oxcopy.internal.utf8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Plain Java for what {@code Utf8} needs and the JDK has no public method for. */
final class Utf8Loops {
  private static final long HIGH_BITS = 0x8080808080808080L;

  /** Null until {@link #link}. The loops serve calls that have no room for that, too. */
  private static @Nullable VarHandle words;

  /** A constant for the JIT. Its initializer only takes what is ready, so it can't fail. */
  private static final class Fixed {
    static final VarHandle WORDS = words;
  }

  private static boolean linked;

  private Utf8Loops() {}

  /** Lets the loops read eight bytes at once. */
  static void link() {
    words = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    linked = wholeWord(new byte[Long.BYTES], 0) == 0;
  }

  static long encodedLength(String s, int begin, int end) {
    long length = (long) end - begin;
    for (int i = skipAscii(s, begin, end); i < end; i++) {
      char c = s.charAt(i);
      if (c < 0x800) {
        length += (0x7F - c) >>> 31;
      } else if (!Character.isSurrogate(c) || startsPair(s, i, end)) {
        length += 2;
      }
    }
    return length;
  }

  static int encodedLength(byte[] latin1, int from, int to) {
    int length = to - from;
    int i = from;
    for (; i < to - 7; i += 8) {
      length += Long.bitCount(word(latin1, i) & HIGH_BITS);
    }
    for (; i < to; i++) {
      length += latin1[i] >>> 31;
    }
    return length;
  }

  static long encodedLength(char[] chars, int from, int to) {
    long length = (long) to - from;
    for (int i = from; i < to; i++) {
      char c = chars[i];
      if (c < 0x800) {
        length += (0x7F - c) >>> 31;
      } else if (!Character.isSurrogate(c)
          || (i + 1 < to && Character.isSurrogatePair(c, chars[i + 1]))) {
        length += 2;
      }
    }
    return length;
  }

  /**
   * Gives the number of bytes. It stops at a char with no room, which a racing writer can cause.
   */
  static int encode(char[] chars, int from, int to, byte[] utf8) {
    int at = 0;
    for (int i = from; i < to; i++) {
      int point = chars[i];
      if (point < 0x80 && at < utf8.length) {
        utf8[at++] = (byte) point;
        continue;
      } else if (Character.isSurrogate((char) point)) {
        char next = i + 1 < to ? chars[i + 1] : 0;
        boolean paired = Character.isSurrogatePair((char) point, next);
        point = paired ? Character.toCodePoint((char) point, next) : '?';
        i += paired ? 1 : 0;
      }
      int tails = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      if (tails >= utf8.length - at) {
        break;
      }
      utf8[at++] = (byte) (tails == 0 ? point : (0xFF80 >> tails) | (point >> (6 * tails)));
      for (int shift = 6 * tails - 6; shift >= 0; shift -= 6) {
        utf8[at++] = (byte) (0x80 | ((point >> shift) & 0x3F));
      }
    }
    return at;
  }

  /** The index of the first lone surrogate, or -1. */
  static int firstLoneSurrogate(String s) {
    for (int i = 0; i < s.length(); i++) {
      if (Character.isSurrogate(s.charAt(i)) && !startsPair(s, i++, s.length())) {
        return i - 1;
      }
    }
    return -1;
  }

  /** The index of the first char that is not ASCII, or {@code end}. */
  static int skipAscii(String s, int begin, int end) {
    int i = begin;
    while (i < end && s.charAt(i) < 0x80) {
      i++;
    }
    return i;
  }

  /** Whether 8 or more bytes are all ASCII, by words that overlap. It needs {@link #link}. */
  static boolean isShortAscii(byte[] bytes, int from, int to) {
    long bits = wholeWord(bytes, from) | wholeWord(bytes, to - 8);
    if (to - from > 16) {
      bits |= wholeWord(bytes, from + 8) | wholeWord(bytes, to - 16);
      for (int i = from + 16; i < to - 16 && (bits & HIGH_BITS) == 0; i += 16) {
        bits |= wholeWord(bytes, i) | wholeWord(bytes, i + 8);
      }
    }
    return (bits & HIGH_BITS) == 0;
  }

  /** The index of the first byte that is not ASCII, or {@code to}. */
  static int skipAscii(byte[] bytes, int from, int to) {
    int i = from;
    for (; i < to - 7; i += 8) {
      long high = word(bytes, i) & HIGH_BITS;
      if (high != 0) {
        return i + (Long.numberOfTrailingZeros(high) >> 3);
      }
    }
    if (to - from >= 8) {
      // The last word may overlap the one before it.
      return to - 8 + (Long.numberOfTrailingZeros(word(bytes, to - 8) & HIGH_BITS) >> 3);
    }
    while (i < to && bytes[i] >= 0) {
      i++;
    }
    return i;
  }

  static boolean isAscii(byte[] bytes, int from, int to) {
    long all = 0;
    int i = from;
    if (to - from < 8) {
      for (; i < to; i++) {
        all |= bytes[i];
      }
      return all >= 0;
    }
    for (; i < to - 64; i += 64) {
      if (((words(bytes, i) | words(bytes, i + 32)) & HIGH_BITS) != 0) {
        return false;
      }
    }
    // The last read may overlap the one before it.
    if (to - from >= 32) {
      all = words(bytes, Math.min(i, to - 32)) | words(bytes, to - 32);
    } else {
      int last = to - 8;
      all = word(bytes, i) | word(bytes, Math.min(i + 8, last));
      all |= word(bytes, Math.min(i + 16, last)) | word(bytes, last);
    }
    return (all & HIGH_BITS) == 0;
  }

  /** Whether a string's UTF16 storage has a char beyond Latin1. */
  static boolean hasWideChar(byte[] utf16) {
    boolean little = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;
    int i = 0;
    for (; i < utf16.length - 7; i += 8) {
      if ((word(utf16, i) & (little ? 0xFF00FF00FF00FF00L : 0x00FF00FF00FF00FFL)) != 0) {
        return true;
      }
    }
    for (i += little ? 1 : 0; i < utf16.length; i += 2) {
      if (utf16[i] != 0) {
        return true;
      }
    }
    return false;
  }

  static boolean startsPair(String s, int index, int end) {
    return index + 1 < end && Character.isSurrogatePair(s.charAt(index), s.charAt(index + 1));
  }

  static boolean isValid(byte[] bytes, int from, int to) {
    if (isAscii(bytes, from, to)) {
      return true;
    }
    for (int i = from; ; ) {
      int lead;
      do {
        if (i >= to) {
          return true;
        }
        lead = bytes[i++];
      } while (lead >= 0);
      int point;
      if (lead < (byte) 0xE0) {
        point = twoBytes(lead, bytes, i, to);
        i++;
      } else if (lead < (byte) 0xF0) {
        point = threeBytes(lead, bytes, i, to);
        i += 2;
      } else {
        point = fourBytes(lead, bytes, i, to);
        i += 3;
      }
      if (point < 0) {
        return false;
      }
    }
  }

  /** Returns null if the text is malformed. */
  static @Nullable String decodeValid(byte[] bytes, int from, int to) {
    char[] chars = new char[to - from];
    int count = 0;
    for (int i = from; i < to; ) {
      int lead = bytes[i++];
      if (lead >= 0) {
        chars[count++] = (char) lead;
      } else if (lead < (byte) 0xE0) {
        int point = twoBytes(lead, bytes, i, to);
        if (point < 0) {
          return null;
        }
        chars[count++] = (char) point;
        i++;
      } else if (lead < (byte) 0xF0) {
        int point = threeBytes(lead, bytes, i, to);
        if (point < 0) {
          return null;
        }
        chars[count++] = (char) point;
        i += 2;
      } else {
        int point = fourBytes(lead, bytes, i, to);
        if (point < 0) {
          return null;
        }
        chars[count++] = Character.highSurrogate(point);
        chars[count++] = Character.lowSurrogate(point);
        i += 3;
      }
    }
    return new String(chars, 0, count);
  }

  // Each of these three gives the code point whose later bytes start at i, or a negative number.

  private static int twoBytes(int lead, byte[] bytes, int i, int to) {
    return (lead < (byte) 0xC2 || i == to) ? -1 : append(lead & 0x1F, bytes[i]);
  }

  private static int threeBytes(int lead, byte[] bytes, int i, int to) {
    int point = to - i < 2 ? -1 : append(append(lead & 0xF, bytes[i]), bytes[i + 1]);
    return (point < 0x800 || point >> 11 == Character.MIN_SURROGATE >> 11) ? -1 : point;
  }

  private static int fourBytes(int lead, byte[] bytes, int i, int to) {
    int point =
        to - i < 3 ? -1 : append(append(append(lead & 0xF, bytes[i]), bytes[i + 1]), bytes[i + 2]);
    return Character.isSupplementaryCodePoint(point) ? point : -1;
  }

  /** Adds a continuation's six bits. Any other byte makes the result negative, and it stays so. */
  private static int append(int bits, int next) {
    return (bits << 6) | (next & 0x3F) | ((-65 - next) >> 31);
  }

  private static long words(byte[] bytes, int i) {
    return word(bytes, i) | word(bytes, i + 8) | word(bytes, i + 16) | word(bytes, i + 24);
  }

  /** Eight bytes, the first in the lowest bits. */
  static long word(byte[] bytes, int index) {
    return linked ? wholeWord(bytes, index) : wordByBytes(bytes, index);
  }

  private static long wholeWord(byte[] bytes, int index) {
    return (long) Fixed.WORDS.get(bytes, index);
  }

  private static long wordByBytes(byte[] bytes, int index) {
    long word = 0;
    for (int i = Long.BYTES - 1; i >= 0; i--) {
      word = word << Byte.SIZE | (bytes[index + i] & 0xFF);
    }
    return word;
  }
}
