package dev.oxcopy.internal.copy;

import org.jspecify.annotations.Nullable;

/** The JNI calls on arrays. Each native is private, so that only true {@link Facts} reach it. */
final class ArrayNatives {
  private ArrayNatives() {}

  /**
   * Checks and copies, under one pair of pins if the arrays are primitive.
   *
   * @param wholeBytes the size of the copy that this is a slice of, or 0
   */
  static void arraycopy(
      Object src, int srcPos, Object dest, int destPos, int length, long wholeBytes) {
    arraycopy0(
        src, Facts.of(src), srcPos, dest, Facts.of(dest), destPos, length, src == dest, wholeBytes);
  }

  /** Throws what {@link #arraycopy} would before it copied anything. */
  static void check(Object src, int srcPos, Object dest, int destPos, int length) {
    check0(src, Facts.of(src), srcPos, dest, Facts.of(dest), destPos, length);
  }

  /**
   * Makes the checks that {@code copyOf} or {@code copyOfRange} makes before it allocates.
   *
   * @param type that of the new array
   * @param typeIsGiven whether the caller passed it, rather than the overload or the original
   * @return the length to allocate
   */
  static int newLength(
      Object original,
      @Nullable Class<?> type,
      boolean typeIsGiven,
      boolean isRange,
      int from,
      int to) {
    return newLength0(
        original, Facts.of(original), Facts.ofType(type), typeIsGiven, isRange, from, to);
  }

  /** Makes the checks that come after the allocation, and gives the number of elements to copy. */
  static int fillCount(Object original, int from, Object copy) {
    return fillCount0(original, Facts.of(original), from, Facts.of(copy));
  }

  /** Whether Rust can stream or share a big copy whose two ranges start this many bytes apart. */
  static native boolean streamsOrShares(long distance);

  private static native void arraycopy0(
      Object src,
      long srcFacts,
      int srcPos,
      Object dest,
      long destFacts,
      int destPos,
      int length,
      boolean sameArray,
      long wholeBytes);

  private static native void check0(
      Object src, long srcFacts, int srcPos, Object dest, long destFacts, int destPos, int length);

  private static native int newLength0(
      Object original,
      long facts,
      long typeFacts,
      boolean typeIsGiven,
      boolean isRange,
      int from,
      int to);

  private static native int fillCount0(Object original, long facts, int from, long copyFacts);
}
