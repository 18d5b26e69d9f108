package dev.oxcopy.internal.copy;

/** The string natives. Each is private, so that only true lengths and {@link Facts} reach it. */
public final class StringNatives {
  private StringNatives() {}

  public static boolean isLatin1(String s) {
    return isLatin10(s);
  }

  public static char charAt(String s, int index) {
    return charAt0(s, length(s), index);
  }

  public static char storedCharAt(byte[] value, boolean latin1, int index) {
    return storedCharAt0(value, Facts.of(value), latin1, index);
  }

  public static int codePointAt(String s, int index) {
    return codePointAt0(s, length(s), index);
  }

  /** {@code wholeBytes} is the size of the copy that this is a slice of, or 0. */
  public static void getChars(
      String s, int begin, int end, char[] dst, int dstBegin, long wholeBytes) {
    getChars0(s, length(s), begin, end, dst, Facts.of(dst), dstBegin, wholeBytes);
  }

  private static int length(String s) {
    return s == null ? 0 : s.length();
  }

  private static native boolean isLatin10(String s);

  private static native char charAt0(String s, int length, int index);

  private static native char storedCharAt0(Object value, long facts, boolean latin1, int index);

  private static native int codePointAt0(String s, int length, int index);

  private static native void getChars0(
      String s,
      int length,
      int begin,
      int end,
      Object dst,
      long dstFacts,
      int dstBegin,
      long wholeBytes);
}
