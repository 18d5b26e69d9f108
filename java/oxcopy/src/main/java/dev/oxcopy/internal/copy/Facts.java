package dev.oxcopy.internal.copy;

import org.jspecify.annotations.Nullable;

/**
 * An argument's kind, width and length in one {@code long}. Compiled Java knows them for free,
 * where Rust would pay a VM transition for each. Rust trusts them: a false one corrupts the heap.
 *
 * <p>A kind is the letter that starts the JVM's descriptor for the elements.
 */
final class Facts {
  /** Those of null, and of anything else that is no array. */
  static final long NO_ARRAY = 0;

  private static final char REFERENCE = 'L';

  private Facts() {}

  static long of(@Nullable Object o) {
    if (o instanceof byte[] array) {
      return pack('B', Byte.BYTES, array.length);
    } else if (o instanceof int[] array) {
      return pack('I', Integer.BYTES, array.length);
    } else if (o instanceof char[] array) {
      return pack('C', Character.BYTES, array.length);
    } else if (o instanceof long[] array) {
      return pack('J', Long.BYTES, array.length);
    } else if (o instanceof double[] array) {
      return pack('D', Double.BYTES, array.length);
    } else if (o instanceof float[] array) {
      return pack('F', Float.BYTES, array.length);
    } else if (o instanceof short[] array) {
      return pack('S', Short.BYTES, array.length);
    } else if (o instanceof boolean[] array) {
      return pack('Z', 1, array.length);
    } else if (o instanceof Object[] array) {
      return pack(REFERENCE, Integer.BYTES, array.length);
    }
    return NO_ARRAY;
  }

  /** The kind alone of an array that is yet to be made. */
  static long ofType(@Nullable Class<?> type) {
    Class<?> element = type == null ? null : type.getComponentType();
    if (element == null) {
      return NO_ARRAY;
    }
    return pack(element.isPrimitive() ? element.descriptorString().charAt(0) : REFERENCE, 0, 0);
  }

  /** Whether this {@code arraycopy} passes every check but that of the references it stores. */
  static boolean isValid(Object src, int srcPos, Object dest, int destPos, int length) {
    long source = of(src);
    long destination = of(dest);
    return source != NO_ARRAY
        && source >>> 32 == destination >>> 32
        && fits(srcPos, length, (int) source)
        && fits(destPos, length, (int) destination);
  }

  /** Whether this {@code getChars} passes every check. */
  static boolean isValidGetChars(String s, int begin, int end, char[] dst, int dstBegin) {
    return s != null
        && dst != null
        && begin <= end
        && fits(begin, end - begin, s.length())
        && fits(dstBegin, end - begin, dst.length);
  }

  static boolean isPrimitive(long facts) {
    return facts != NO_ARRAY && facts >>> 40 != REFERENCE;
  }

  /** Bytes per element. A reference is taken to be compressed. */
  static int width(long facts) {
    return (byte) (facts >>> 32);
  }

  private static boolean fits(int position, int count, int length) {
    return (position | count) >= 0 && position <= length - count;
  }

  private static long pack(char kind, int width, int length) {
    return (long) kind << 40 | (long) width << 32 | length;
  }
}
