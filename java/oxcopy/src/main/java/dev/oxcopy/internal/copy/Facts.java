package dev.oxcopy.internal.copy;

/**
 * An argument's kind and length in one {@code long}. Compiled Java knows both for free, where Rust
 * would pay a VM transition for each. Rust trusts them: a false one corrupts the heap.
 */
public final class Facts {
  // The order of `Kind` in Rust.
  public static final int BOOLEAN = 0;
  public static final int BYTE = 1;
  public static final int CHAR = 2;
  public static final int SHORT = 3;
  public static final int INT = 4;
  public static final int FLOAT = 5;
  public static final int LONG = 6;
  public static final int DOUBLE = 7;
  static final int REFERENCE = 8;
  static final int NO_ARRAY = 9;

  private Facts() {}

  static long of(Object o) {
    if (o instanceof byte[] array) {
      return pack(BYTE, array.length);
    } else if (o instanceof int[] array) {
      return pack(INT, array.length);
    } else if (o instanceof char[] array) {
      return pack(CHAR, array.length);
    } else if (o instanceof long[] array) {
      return pack(LONG, array.length);
    } else if (o instanceof double[] array) {
      return pack(DOUBLE, array.length);
    } else if (o instanceof float[] array) {
      return pack(FLOAT, array.length);
    } else if (o instanceof short[] array) {
      return pack(SHORT, array.length);
    } else if (o instanceof boolean[] array) {
      return pack(BOOLEAN, array.length);
    } else if (o instanceof Object[] array) {
      return pack(REFERENCE, array.length);
    }
    return pack(NO_ARRAY, 0);
  }

  static int kind(long facts) {
    return (int) (facts >>> 32);
  }

  static int length(long facts) {
    return (int) facts;
  }

  /** Bytes per element. A reference takes at most this many. */
  static int width(int kind) {
    return kind == REFERENCE ? 8 : 1 << (kind / 2);
  }

  private static long pack(int kind, int length) {
    return (long) kind << 32 | length;
  }
}
