package dev.oxcopy;

import dev.oxcopy.internal.copy.ArrayNatives;
import dev.oxcopy.internal.copy.Facts;
import dev.oxcopy.internal.copy.StringNatives;
import dev.oxcopy.internal.load.Library;
import java.util.Arrays;

/**
 * {@code System.arraycopy}, {@code Arrays.copyOf} and {@code String.charAt}, with every call
 * checked and carried out in Rust. Results, exceptions and their messages are the running JDK's.
 *
 * <p>A call costs tens of nanoseconds, and pins primitive arrays a slice at a time. In production
 * use {@link Intrinsics}, which comes here only where that is faster and safe for other threads.
 *
 * <p>Without the native library every method throws an {@link UnsatisfiedLinkError} that says why.
 */
public final class NativeIntrinsics {
  private NativeIntrinsics() {}

  /** As {@link System#arraycopy}. */
  public static void arraycopy(Object src, int srcPos, Object dest, int destPos, int length) {
    Library.require();
    ArrayNatives.arraycopy(src, srcPos, dest, destPos, length, 0);
  }

  /** As {@link Arrays#copyOf(boolean[], int)}. */
  public static boolean[] copyOf(boolean[] original, int newLength) {
    Library.require();
    return (boolean[]) ArrayNatives.copyOf(Facts.BOOLEAN, original, newLength);
  }

  /** As {@link Arrays#copyOf(byte[], int)}. */
  public static byte[] copyOf(byte[] original, int newLength) {
    Library.require();
    return (byte[]) ArrayNatives.copyOf(Facts.BYTE, original, newLength);
  }

  /** As {@link Arrays#copyOf(char[], int)}. */
  public static char[] copyOf(char[] original, int newLength) {
    Library.require();
    return (char[]) ArrayNatives.copyOf(Facts.CHAR, original, newLength);
  }

  /** As {@link Arrays#copyOf(short[], int)}. */
  public static short[] copyOf(short[] original, int newLength) {
    Library.require();
    return (short[]) ArrayNatives.copyOf(Facts.SHORT, original, newLength);
  }

  /** As {@link Arrays#copyOf(int[], int)}. */
  public static int[] copyOf(int[] original, int newLength) {
    Library.require();
    return (int[]) ArrayNatives.copyOf(Facts.INT, original, newLength);
  }

  /** As {@link Arrays#copyOf(long[], int)}. */
  public static long[] copyOf(long[] original, int newLength) {
    Library.require();
    return (long[]) ArrayNatives.copyOf(Facts.LONG, original, newLength);
  }

  /** As {@link Arrays#copyOf(float[], int)}. */
  public static float[] copyOf(float[] original, int newLength) {
    Library.require();
    return (float[]) ArrayNatives.copyOf(Facts.FLOAT, original, newLength);
  }

  /** As {@link Arrays#copyOf(double[], int)}. */
  public static double[] copyOf(double[] original, int newLength) {
    Library.require();
    return (double[]) ArrayNatives.copyOf(Facts.DOUBLE, original, newLength);
  }

  /** As {@link Arrays#copyOf(Object[], int)}: the copy shares the original's elements. */
  @SuppressWarnings("unchecked")
  public static <T> T[] copyOf(T[] original, int newLength) {
    Library.require();
    return (T[]) ArrayNatives.copy(original, false, 0, newLength);
  }

  /** As {@link Arrays#copyOf(Object[], int, Class)}. */
  @SuppressWarnings("unchecked")
  public static <T, U> T[] copyOf(U[] original, int newLength, Class<? extends T[]> newType) {
    Library.require();
    return (T[]) ArrayNatives.copyAs(original, false, 0, newLength, newType);
  }

  /** As {@link Arrays#copyOfRange(boolean[], int, int)}. */
  public static boolean[] copyOfRange(boolean[] original, int from, int to) {
    Library.require();
    return (boolean[]) ArrayNatives.copyOfRange(Facts.BOOLEAN, original, from, to);
  }

  /** As {@link Arrays#copyOfRange(byte[], int, int)}. */
  public static byte[] copyOfRange(byte[] original, int from, int to) {
    Library.require();
    return (byte[]) ArrayNatives.copyOfRange(Facts.BYTE, original, from, to);
  }

  /** As {@link Arrays#copyOfRange(char[], int, int)}. */
  public static char[] copyOfRange(char[] original, int from, int to) {
    Library.require();
    return (char[]) ArrayNatives.copyOfRange(Facts.CHAR, original, from, to);
  }

  /** As {@link Arrays#copyOfRange(short[], int, int)}. */
  public static short[] copyOfRange(short[] original, int from, int to) {
    Library.require();
    return (short[]) ArrayNatives.copyOfRange(Facts.SHORT, original, from, to);
  }

  /** As {@link Arrays#copyOfRange(int[], int, int)}. */
  public static int[] copyOfRange(int[] original, int from, int to) {
    Library.require();
    return (int[]) ArrayNatives.copyOfRange(Facts.INT, original, from, to);
  }

  /** As {@link Arrays#copyOfRange(long[], int, int)}. */
  public static long[] copyOfRange(long[] original, int from, int to) {
    Library.require();
    return (long[]) ArrayNatives.copyOfRange(Facts.LONG, original, from, to);
  }

  /** As {@link Arrays#copyOfRange(float[], int, int)}. */
  public static float[] copyOfRange(float[] original, int from, int to) {
    Library.require();
    return (float[]) ArrayNatives.copyOfRange(Facts.FLOAT, original, from, to);
  }

  /** As {@link Arrays#copyOfRange(double[], int, int)}. */
  public static double[] copyOfRange(double[] original, int from, int to) {
    Library.require();
    return (double[]) ArrayNatives.copyOfRange(Facts.DOUBLE, original, from, to);
  }

  /** As {@link Arrays#copyOfRange(Object[], int, int)}. */
  @SuppressWarnings("unchecked")
  public static <T> T[] copyOfRange(T[] original, int from, int to) {
    Library.require();
    return (T[]) ArrayNatives.copy(original, true, from, to);
  }

  /** As {@link Arrays#copyOfRange(Object[], int, int, Class)}. */
  @SuppressWarnings("unchecked")
  public static <T, U> T[] copyOfRange(
      U[] original, int from, int to, Class<? extends T[]> newType) {
    Library.require();
    return (T[]) ArrayNatives.copyAs(original, true, from, to, newType);
  }

  /** As {@link String#charAt}, in constant time and with no allocation. */
  public static char charAt(String s, int index) {
    Library.require();
    return StringNatives.charAt(s, index);
  }

  /** As {@link String#codePointAt}. */
  public static int codePointAt(String s, int index) {
    Library.require();
    return StringNatives.codePointAt(s, index);
  }

  /** As {@link String#getChars}. */
  public static void getChars(String s, int begin, int end, char[] dst, int dstBegin) {
    Library.require();
    StringNatives.getChars(s, begin, end, dst, dstBegin, 0);
  }

  /**
   * Returns whether {@code s} is stored as Latin1, one byte a char, rather than as UTF16. Under
   * {@code -XX:-CompactStrings} no string is.
   */
  public static boolean isLatin1(String s) {
    Library.require();
    return StringNatives.isLatin1(s);
  }

  /** As {@link String#charAt} on a Latin1 string stored as {@code value}. */
  public static char latin1CharAt(byte[] value, int index) {
    Library.require();
    return StringNatives.storedCharAt(value, true, index);
  }

  /**
   * As {@link String#charAt} on a UTF16 string stored as {@code value}: in the machine's byte
   * order, with half as many chars as bytes.
   */
  public static char utf16CharAt(byte[] value, int index) {
    Library.require();
    return StringNatives.storedCharAt(value, false, index);
  }
}
