package dev.oxcopy.internal.copy;

import java.lang.reflect.Array;

/** The array natives. Each is private, so that only true {@link Facts} reach it. */
public final class ArrayNatives {
  // Where a new reference array's type comes from.
  private static final int TYPE_OF_ORIGINAL = 0;
  private static final int TYPE_GIVEN = 1;
  private static final int TYPE_MISSING = 2;

  private ArrayNatives() {}

  /** {@code wholeBytes} is the size of the copy that this is a slice of, or 0. */
  public static void arraycopy(
      Object src, int srcPos, Object dest, int destPos, int length, long wholeBytes) {
    arraycopy0(
        src, Facts.of(src), srcPos, dest, Facts.of(dest), destPos, length, src == dest, wholeBytes);
  }

  public static Object copyOf(int kind, Object original, int newLength) {
    return copyOfPrimitives0(original, Facts.of(original), kind, false, 0, newLength);
  }

  public static Object copyOfRange(int kind, Object original, int from, int to) {
    return copyOfPrimitives0(original, Facts.of(original), kind, true, from, to);
  }

  /** {@code copyOf(original, to)} or {@code copyOfRange(original, from, to)}, for references. */
  public static Object[] copy(Object[] original, boolean isRange, int from, int to) {
    int length = newLength0(original, Facts.of(original), TYPE_OF_ORIGINAL, isRange, from, to);
    return fill(original, from, original.getClass(), length);
  }

  /** The same, into an array of {@code newType}. */
  public static Object[] copyAs(
      Object[] original, boolean isRange, int from, int to, Class<?> newType) {
    int type = newType != null && newType.isArray() ? TYPE_GIVEN : TYPE_MISSING;
    int length = newLength0(original, Facts.of(original), type, isRange, from, to);
    return fill(original, from, newType, length);
  }

  /** Allocates here, as JNI would run the element class's static initializer. */
  private static Object[] fill(Object[] original, int from, Class<?> type, int length) {
    Object[] copy = (Object[]) Array.newInstance(type.getComponentType(), length);
    fill0(original, Facts.of(original), from, copy, Facts.of(copy));
    return copy;
  }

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

  private static native Object copyOfPrimitives0(
      Object original, long facts, int kind, boolean isRange, int from, int to);

  private static native int newLength0(
      Object original, long facts, int newType, boolean isRange, int from, int to);

  private static native void fill0(
      Object original, long facts, int from, Object copy, long copyFacts);
}
