package dev.oxcopy.internal.copy;

import dev.oxcopy.internal.access.Downcalls;
import dev.oxcopy.internal.access.Unlocked;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/**
 * The downcalls on arrays and strings: twins of the JNI calls that pin nothing. Each declines what
 * it can't take or Rust refuses, with nothing written, and the JNI call then does it or throws.
 *
 * <p>The handles are private, so that only true {@link Facts} reach them. Each is called by name,
 * as the JIT inlines only a constant handle.
 */
final class CopyDowncalls {
  /** What {@link #charAt} and {@link #codePointAt} give when they decline. */
  static final int DECLINED = -1;

  private static final Downcalls ARRAYCOPY =
      link(
          "arraycopy",
          Object.class,
          long.class,
          int.class,
          Object.class,
          long.class,
          int.class,
          int.class,
          long.class);

  private static final MethodHandle BYTES = ARRAYCOPY.taking(byte[].class, byte[].class);
  private static final MethodHandle INTS = ARRAYCOPY.taking(int[].class, int[].class);
  private static final MethodHandle CHARS = ARRAYCOPY.taking(char[].class, char[].class);
  private static final MethodHandle LONGS = ARRAYCOPY.taking(long[].class, long[].class);
  private static final MethodHandle DOUBLES = ARRAYCOPY.taking(double[].class, double[].class);
  private static final MethodHandle FLOATS = ARRAYCOPY.taking(float[].class, float[].class);
  private static final MethodHandle SHORTS = ARRAYCOPY.taking(short[].class, short[].class);

  private static final MethodHandle CHAR_AT =
      link("char_at", Object.class, long.class, boolean.class, int.class).taking(byte[].class);
  private static final MethodHandle CODE_POINT_AT =
      link("code_point_at", Object.class, long.class, boolean.class, int.class)
          .taking(byte[].class);
  private static final MethodHandle GET_CHARS =
      link(
              "get_chars",
              Object.class,
              long.class,
              boolean.class,
              int.class,
              int.class,
              Object.class,
              long.class,
              int.class,
              long.class)
          .taking(byte[].class, char[].class);

  private CopyDowncalls() {}

  /**
   * Whether {@link #arraycopy} takes arrays like this one. No segment wraps a {@code boolean[]}.
   */
  static boolean takes(Object primitiveArray) {
    return !(primitiveArray instanceof boolean[]);
  }

  /** As {@link ArrayNatives#arraycopy}. Returns whether it made the copy. */
  static boolean arraycopy(Object src, int from, Object dest, int to, int length, long whole) {
    long result;
    try {
      if (src instanceof byte[] a && dest instanceof byte[] b) {
        result = (long) BYTES.invokeExact(a, Facts.of(a), from, b, Facts.of(b), to, length, whole);
      } else if (src instanceof int[] a && dest instanceof int[] b) {
        result = (long) INTS.invokeExact(a, Facts.of(a), from, b, Facts.of(b), to, length, whole);
      } else if (src instanceof char[] a && dest instanceof char[] b) {
        result = (long) CHARS.invokeExact(a, Facts.of(a), from, b, Facts.of(b), to, length, whole);
      } else if (src instanceof long[] a && dest instanceof long[] b) {
        result = (long) LONGS.invokeExact(a, Facts.of(a), from, b, Facts.of(b), to, length, whole);
      } else if (src instanceof double[] a && dest instanceof double[] b) {
        result =
            (long) DOUBLES.invokeExact(a, Facts.of(a), from, b, Facts.of(b), to, length, whole);
      } else if (src instanceof float[] a && dest instanceof float[] b) {
        result = (long) FLOATS.invokeExact(a, Facts.of(a), from, b, Facts.of(b), to, length, whole);
      } else if (src instanceof short[] a && dest instanceof short[] b) {
        result = (long) SHORTS.invokeExact(a, Facts.of(a), from, b, Facts.of(b), to, length, whole);
      } else {
        return false;
      }
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
    return !Downcalls.isRefusal(result);
  }

  /** As {@link StringNatives#getChars}. Returns whether it made the copy. */
  static boolean getChars(
      byte[] value, boolean latin1, int begin, int end, char[] dst, int dstBegin, long whole) {
    try {
      return !Downcalls.isRefusal(
          (long)
              GET_CHARS.invokeExact(
                  value, Facts.of(value), latin1, begin, end, dst, Facts.of(dst), dstBegin, whole));
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
  }

  static int charAt(byte[] value, boolean latin1, int index) {
    try {
      return character((long) CHAR_AT.invokeExact(value, Facts.of(value), latin1, index));
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
  }

  static int codePointAt(byte[] value, boolean latin1, int index) {
    try {
      return character((long) CODE_POINT_AT.invokeExact(value, Facts.of(value), latin1, index));
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
  }

  private static int character(long result) {
    return Downcalls.isRefusal(result) ? DECLINED : (int) result;
  }

  private static Downcalls link(String name, Class<?>... parameters) {
    return Downcalls.link(MethodHandles.lookup(), name, parameters);
  }
}
