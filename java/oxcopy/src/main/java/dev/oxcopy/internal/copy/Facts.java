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
      return pack(REFERENCE, Long.BYTES, array.length);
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

  static boolean isSameKind(long facts, long other) {
    return facts != NO_ARRAY && facts >>> 32 == other >>> 32;
  }

  static boolean isPrimitive(long facts) {
    return facts != NO_ARRAY && facts >>> 40 != REFERENCE;
  }

  /** Bytes per element. A reference takes at most this many. */
  static int width(long facts) {
    return (byte) (facts >>> 32);
  }

  static int length(long facts) {
    return (int) facts;
  }

  private static long pack(char kind, int width, int length) {
    return (long) kind << 40 | (long) width << 32 | length;
  }
}
