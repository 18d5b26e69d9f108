package dev.oxcopy.internal.utf8;

/**
 * Tells at a glance whether a text is worth a call into Rust. Long text is, and so is shorter text
 * in a script on which the JDK is slow. A wrong guess only picks the slower side.
 *
 * <p>The agent defines a copy of this class inside {@code java.base}, for its hooks. So it may name
 * no other class of oxcopy's.
 */
public final class Utf8Guards {
  /** No shorter text is sampled for its script. */
  public static final int SHORTEST_SAMPLED = 16;

  private Utf8Guards() {}

  /** Two neighbours in the middle stand for a short text, as one of them may be a space. */
  public static boolean isWorthEncoding(String s, int begin, int end, int anyFrom, int wideFrom) {
    int middle = (begin + end) >>> 1;
    return end - begin >= anyFrom
        || (isSampled(end - begin, wideFrom) && (s.charAt(middle) | s.charAt(middle - 1)) > 0xFF);
  }

  /** The same for the storage of a string that is not Latin1, taken to be little-endian. */
  public static boolean isWorthEncoding(byte[] utf16, int anyFrom, int wideFrom) {
    int length = utf16.length >> 1;
    return length >= anyFrom
        || (isSampled(length, wideFrom) && (utf16[length | 1] | utf16[(length | 1) - 2]) != 0);
  }

  /**
   * Two bytes of different characters stand for a short text. Equal ones may be a run of errors.
   */
  public static boolean isWorthDecoding(byte[] bytes, int from, int to, int anyFrom, int wideFrom) {
    int middle = (from + to) >>> 1;
    return to - from >= anyFrom
        || (isSampled(to - from, wideFrom)
            && (bytes[middle] & bytes[middle - 5]) < 0
            && bytes[middle] != bytes[middle - 5]);
  }

  private static boolean isSampled(int length, int wideFrom) {
    return length >= wideFrom && length >= SHORTEST_SAMPLED;
  }
}
