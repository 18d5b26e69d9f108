package dev.oxcopy.internal.utf8;

import dev.oxcopy.internal.access.Unlocked;
import java.lang.invoke.MethodHandle;

/**
 * The start of a routed search, in Java. Most searches of a long string end within a few chars,
 * where a call into Rust would cost more than the whole of the JDK's method.
 */
final class NearSearch {
  private static final MethodHandle BOUNDED_INDEX_OF = StringLinks.staged.boundedIndexOf;

  private NearSearch() {}

  /** The JDK's own search of the chars before {@code end}, which must not be past the length. */
  static int indexOf(String s, int end, String part, int from) {
    byte coder = (byte) (Strings.STORAGE.isLatin1(s) ? 0 : 1);
    try {
      return (int) BOUNDED_INDEX_OF.invokeExact(Strings.STORAGE.value(s), coder, end, part, from);
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
  }

  /**
   * Looks back from an index over about {@code most} chars, eight bytes at a time. Gives the index
   * of the char, or else the one from which to go on, which is -1 if no char is left.
   */
  static int lastIndexOf(byte[] value, boolean latin1, char c, int from, int most) {
    int shift = latin1 ? 0 : 1;
    int lanes = Long.BYTES >> shift;
    long wanted = c * (latin1 ? 0x0101010101010101L : 0x0001000100010001L);
    long low = latin1 ? 0x7F7F7F7F7F7F7F7FL : 0x7FFF7FFF7FFF7FFFL;
    int at = from;
    for (int end = Math.max(from - most, lanes - 2); at > end; at -= lanes) {
      long x = Utf8Loops.word(value, (at + 1 - lanes) << shift) ^ wanted;
      // The top bit of each lane that is zero.
      long found = ~(((x & low) + low) | x | low);
      if (found != 0) {
        return at - (Long.numberOfLeadingZeros(found) >> (3 + shift));
      }
    }
    while (at >= 0 && at < lanes && Strings.charAt(value, latin1, at) != c) {
      at--;
    }
    return at;
  }
}
