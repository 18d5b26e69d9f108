package dev.oxcopy.internal.copy;

import org.jspecify.annotations.Nullable;

/**
 * The JNI calls on arrays. Those that trust {@link Facts} are private, so that only true ones reach
 * them.
 */
final class ArrayNatives {
  private ArrayNatives() {}

  /** Checks and copies. Once begun, a copy of primitives can't fail. */
  static void arraycopy(Object src, int srcPos, Object dest, int destPos, int length) {
    arraycopy0(
        src,
        Facts.of(src),
        srcPos,
        dest,
        Facts.of(dest),
        destPos,
        length,
        src == dest,
        CopyDowncalls.trivial());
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

  /** Wakes the workers for a copy of this many bytes, and says whether any will help. */
  static native boolean wakeWorkers(long bytes);

  /** The bytes from which a JNI call copies in place, and not through a buffer. */
  static native long inPlaceFrom();

  /** Whether it does so only with {@link CopyDowncalls#trivial}. */
  static native boolean needsTrivialDowncall();

  static native String describeReach();

  private static native void arraycopy0(
      Object src,
      long srcFacts,
      int srcPos,
      Object dest,
      long destFacts,
      int destPos,
      int length,
      boolean sameArray,
      @Nullable Object trivial);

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
