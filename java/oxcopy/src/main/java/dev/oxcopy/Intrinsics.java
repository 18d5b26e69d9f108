package dev.oxcopy;

import dev.oxcopy.internal.copy.CopyRouter;
import dev.oxcopy.internal.copy.Facts;
import java.util.Arrays;

/**
 * A drop-in for {@code System.arraycopy}, {@code Arrays.copyOf} and {@code String.charAt} that
 * sends each call to the faster side: big primitive copies to Rust, and all else to the JDK.
 *
 * <p>A small call compiles to one comparison and the JDK's own intrinsic. A big {@code arraycopy}
 * goes in slices, so that it never holds up a collection for long. Results and exceptions are the
 * same on every route, and without the native library. {@link Oxcopy#status} shows the thresholds.
 */
public final class Intrinsics {
  // Each method stays within the 35 bytes of bytecode that both JIT compilers inline anywhere.

  private Intrinsics() {}

  /** As {@link System#arraycopy}. */
  public static void arraycopy(Object src, int srcPos, Object dest, int destPos, int length) {
    if (length < CopyRouter.SMALL) {
      System.arraycopy(src, srcPos, dest, destPos, length);
    } else {
      CopyRouter.arraycopy(src, srcPos, dest, destPos, length);
    }
  }

  /** As {@link Arrays#copyOf(boolean[], int)}. */
  public static boolean[] copyOf(boolean[] original, int newLength) {
    return CopyRouter.staysInJdk(original, 0, newLength)
        ? Arrays.copyOf(original, newLength)
        : (boolean[]) CopyRouter.copyOf(Facts.BOOLEAN, original, newLength);
  }

  /** As {@link Arrays#copyOf(byte[], int)}. */
  public static byte[] copyOf(byte[] original, int newLength) {
    return CopyRouter.staysInJdk(original, 0, newLength)
        ? Arrays.copyOf(original, newLength)
        : (byte[]) CopyRouter.copyOf(Facts.BYTE, original, newLength);
  }

  /** As {@link Arrays#copyOf(char[], int)}. */
  public static char[] copyOf(char[] original, int newLength) {
    return CopyRouter.staysInJdk(original, 0, newLength)
        ? Arrays.copyOf(original, newLength)
        : (char[]) CopyRouter.copyOf(Facts.CHAR, original, newLength);
  }

  /** As {@link Arrays#copyOf(short[], int)}. */
  public static short[] copyOf(short[] original, int newLength) {
    return CopyRouter.staysInJdk(original, 0, newLength)
        ? Arrays.copyOf(original, newLength)
        : (short[]) CopyRouter.copyOf(Facts.SHORT, original, newLength);
  }

  /** As {@link Arrays#copyOf(int[], int)}. */
  public static int[] copyOf(int[] original, int newLength) {
    return CopyRouter.staysInJdk(original, 0, newLength)
        ? Arrays.copyOf(original, newLength)
        : (int[]) CopyRouter.copyOf(Facts.INT, original, newLength);
  }

  /** As {@link Arrays#copyOf(long[], int)}. */
  public static long[] copyOf(long[] original, int newLength) {
    return CopyRouter.staysInJdk(original, 0, newLength)
        ? Arrays.copyOf(original, newLength)
        : (long[]) CopyRouter.copyOf(Facts.LONG, original, newLength);
  }

  /** As {@link Arrays#copyOf(float[], int)}. */
  public static float[] copyOf(float[] original, int newLength) {
    return CopyRouter.staysInJdk(original, 0, newLength)
        ? Arrays.copyOf(original, newLength)
        : (float[]) CopyRouter.copyOf(Facts.FLOAT, original, newLength);
  }

  /** As {@link Arrays#copyOf(double[], int)}. */
  public static double[] copyOf(double[] original, int newLength) {
    return CopyRouter.staysInJdk(original, 0, newLength)
        ? Arrays.copyOf(original, newLength)
        : (double[]) CopyRouter.copyOf(Facts.DOUBLE, original, newLength);
  }

  /** As {@link Arrays#copyOf(Object[], int)}: the copy shares the original's elements. */
  public static <T> T[] copyOf(T[] original, int newLength) {
    return CopyRouter.ALL_IN_RUST
        ? NativeIntrinsics.copyOf(original, newLength)
        : Arrays.copyOf(original, newLength);
  }

  /** As {@link Arrays#copyOf(Object[], int, Class)}. */
  public static <T, U> T[] copyOf(U[] original, int newLength, Class<? extends T[]> newType) {
    return CopyRouter.ALL_IN_RUST
        ? NativeIntrinsics.copyOf(original, newLength, newType)
        : Arrays.copyOf(original, newLength, newType);
  }

  /** As {@link Arrays#copyOfRange(boolean[], int, int)}. */
  public static boolean[] copyOfRange(boolean[] original, int from, int to) {
    return CopyRouter.staysInJdk(original, from, to)
        ? Arrays.copyOfRange(original, from, to)
        : (boolean[]) CopyRouter.copyOfRange(Facts.BOOLEAN, original, from, to);
  }

  /** As {@link Arrays#copyOfRange(byte[], int, int)}. */
  public static byte[] copyOfRange(byte[] original, int from, int to) {
    return CopyRouter.staysInJdk(original, from, to)
        ? Arrays.copyOfRange(original, from, to)
        : (byte[]) CopyRouter.copyOfRange(Facts.BYTE, original, from, to);
  }

  /** As {@link Arrays#copyOfRange(char[], int, int)}. */
  public static char[] copyOfRange(char[] original, int from, int to) {
    return CopyRouter.staysInJdk(original, from, to)
        ? Arrays.copyOfRange(original, from, to)
        : (char[]) CopyRouter.copyOfRange(Facts.CHAR, original, from, to);
  }

  /** As {@link Arrays#copyOfRange(short[], int, int)}. */
  public static short[] copyOfRange(short[] original, int from, int to) {
    return CopyRouter.staysInJdk(original, from, to)
        ? Arrays.copyOfRange(original, from, to)
        : (short[]) CopyRouter.copyOfRange(Facts.SHORT, original, from, to);
  }

  /** As {@link Arrays#copyOfRange(int[], int, int)}. */
  public static int[] copyOfRange(int[] original, int from, int to) {
    return CopyRouter.staysInJdk(original, from, to)
        ? Arrays.copyOfRange(original, from, to)
        : (int[]) CopyRouter.copyOfRange(Facts.INT, original, from, to);
  }

  /** As {@link Arrays#copyOfRange(long[], int, int)}. */
  public static long[] copyOfRange(long[] original, int from, int to) {
    return CopyRouter.staysInJdk(original, from, to)
        ? Arrays.copyOfRange(original, from, to)
        : (long[]) CopyRouter.copyOfRange(Facts.LONG, original, from, to);
  }

  /** As {@link Arrays#copyOfRange(float[], int, int)}. */
  public static float[] copyOfRange(float[] original, int from, int to) {
    return CopyRouter.staysInJdk(original, from, to)
        ? Arrays.copyOfRange(original, from, to)
        : (float[]) CopyRouter.copyOfRange(Facts.FLOAT, original, from, to);
  }

  /** As {@link Arrays#copyOfRange(double[], int, int)}. */
  public static double[] copyOfRange(double[] original, int from, int to) {
    return CopyRouter.staysInJdk(original, from, to)
        ? Arrays.copyOfRange(original, from, to)
        : (double[]) CopyRouter.copyOfRange(Facts.DOUBLE, original, from, to);
  }

  /** As {@link Arrays#copyOfRange(Object[], int, int)}. */
  public static <T> T[] copyOfRange(T[] original, int from, int to) {
    return CopyRouter.ALL_IN_RUST
        ? NativeIntrinsics.copyOfRange(original, from, to)
        : Arrays.copyOfRange(original, from, to);
  }

  /** As {@link Arrays#copyOfRange(Object[], int, int, Class)}. */
  public static <T, U> T[] copyOfRange(
      U[] original, int from, int to, Class<? extends T[]> newType) {
    return CopyRouter.ALL_IN_RUST
        ? NativeIntrinsics.copyOfRange(original, from, to, newType)
        : Arrays.copyOfRange(original, from, to, newType);
  }

  /** As {@link String#charAt}. */
  public static char charAt(String s, int index) {
    return CopyRouter.ALL_IN_RUST ? NativeIntrinsics.charAt(s, index) : s.charAt(index);
  }

  /** As {@link String#codePointAt}. */
  public static int codePointAt(String s, int index) {
    return CopyRouter.ALL_IN_RUST ? NativeIntrinsics.codePointAt(s, index) : s.codePointAt(index);
  }

  /** As {@link String#getChars}. */
  public static void getChars(String s, int begin, int end, char[] dst, int dstBegin) {
    if (end - begin < CopyRouter.SMALL) {
      s.getChars(begin, end, dst, dstBegin);
    } else {
      CopyRouter.getChars(s, begin, end, dst, dstBegin);
    }
  }
}
