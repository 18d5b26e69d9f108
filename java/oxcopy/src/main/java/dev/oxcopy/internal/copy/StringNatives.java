package dev.oxcopy.internal.copy;

import org.jspecify.annotations.Nullable;

/**
 * The JNI calls on strings. A {@code value} holds chars as a string does, and is null for a null
 * string. Each native is private, so that only true {@link Facts} reach it.
 */
final class StringNatives {
  private StringNatives() {}

  static boolean isLatin1(String s) {
    return isLatin10(s);
  }

  static char charAt(byte @Nullable [] value, boolean latin1, int index) {
    return charAt0(value, Facts.of(value), latin1, index);
  }

  static int codePointAt(byte @Nullable [] value, boolean latin1, int index) {
    return codePointAt0(value, Facts.of(value), latin1, index);
  }

  /** Checks and copies. {@code value} must be a string's own. */
  static void getChars(
      byte @Nullable [] value, boolean latin1, int begin, int end, char[] dst, int dstBegin) {
    getChars0(
        value,
        Facts.of(value),
        latin1,
        begin,
        end,
        dst,
        Facts.of(dst),
        dstBegin,
        CopyDowncalls.trivial());
  }

  private static native boolean isLatin10(String s);

  private static native char charAt0(@Nullable Object value, long facts, boolean latin1, int index);

  private static native int codePointAt0(
      @Nullable Object value, long facts, boolean latin1, int index);

  private static native void getChars0(
      @Nullable Object value,
      long facts,
      boolean latin1,
      int begin,
      int end,
      Object dst,
      long dstFacts,
      int dstBegin,
      @Nullable Object trivial);
}
