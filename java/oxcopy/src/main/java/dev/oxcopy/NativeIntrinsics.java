package dev.oxcopy;

import dev.oxcopy.internal.copy.NativeCopies;
import dev.oxcopy.internal.utf8.NativeStrings;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * {@code System.arraycopy}, {@code Arrays.copyOf}, {@code String.charAt} and the methods that loop
 * over a string, with every call checked and carried out in Rust. Results, exceptions and their
 * messages are the running JDK's. A null argument throws {@link NullPointerException}.
 *
 * <p>This class is for study and comparison: a small call is several times slower than the JDK's,
 * and a copy of references hundreds of times. In production use {@link Intrinsics}.
 *
 * <p>From JDK 22 a call is a critical downcall. On older JDKs, for {@code boolean[]}, and with
 * {@code -Doxcopy.crossing=jni}, it is a JNI call. That copies in place where it can do so without
 * harm to the collector, and else through a small buffer. {@link Oxcopy#status} says which.
 *
 * <p>The methods on case say which rare texts they leave to the JDK. They, {@code replace} and the
 * searches also leave it a call that finds the heap full, or 256 other threads in such calls.
 *
 * <p>Without the native library every method throws an {@link UnsatisfiedLinkError} that says why.
 */
@SuppressWarnings("exports") // Users need no JSpecify, so the module does not pass it on.
public final class NativeIntrinsics {
  private NativeIntrinsics() {}

  /**
   * Copies a range of one array into another, or within one, as {@link System#arraycopy} does.
   * Ranges that overlap are copied as if through a temporary array.
   *
   * @param src the source array
   * @param srcPos the first index to read
   * @param dest the destination array
   * @param destPos the first index to write
   * @param length the number of elements
   * @throws NullPointerException if either array is null
   * @throws ArrayStoreException if either is no array, if their kinds differ, or if an element
   *     can't be stored; those before it are then copied
   * @throws ArrayIndexOutOfBoundsException if a range is not within its array; nothing is then
   *     copied
   */
  public static void arraycopy(Object src, int srcPos, Object dest, int destPos, int length) {
    NativeCopies.require();
    NativeCopies.arraycopy(src, srcPos, dest, destPos, length);
  }

  /**
   * Copies an array to a new length, as {@link Arrays#copyOf(boolean[], int)} does.
   *
   * @param original the array to copy
   * @param newLength the length of the copy
   * @return a new array, padded with {@code false} past the end of the original
   * @throws NegativeArraySizeException if {@code newLength} is negative
   */
  public static boolean[] copyOf(boolean[] original, int newLength) {
    NativeCopies.require();
    return (boolean[]) NativeCopies.copyOf(boolean[].class, original, false, 0, newLength);
  }

  /**
   * Copies an array to a new length, as {@link Arrays#copyOf(byte[], int)} does.
   *
   * @param original the array to copy
   * @param newLength the length of the copy
   * @return a new array, padded with zeros past the end of the original
   * @throws NegativeArraySizeException if {@code newLength} is negative
   */
  public static byte[] copyOf(byte[] original, int newLength) {
    NativeCopies.require();
    return (byte[]) NativeCopies.copyOf(byte[].class, original, false, 0, newLength);
  }

  /**
   * Copies an array to a new length, as {@link Arrays#copyOf(char[], int)} does.
   *
   * @param original the array to copy
   * @param newLength the length of the copy
   * @return a new array, padded with zeros past the end of the original
   * @throws NegativeArraySizeException if {@code newLength} is negative
   */
  public static char[] copyOf(char[] original, int newLength) {
    NativeCopies.require();
    return (char[]) NativeCopies.copyOf(char[].class, original, false, 0, newLength);
  }

  /**
   * Copies an array to a new length, as {@link Arrays#copyOf(short[], int)} does.
   *
   * @param original the array to copy
   * @param newLength the length of the copy
   * @return a new array, padded with zeros past the end of the original
   * @throws NegativeArraySizeException if {@code newLength} is negative
   */
  public static short[] copyOf(short[] original, int newLength) {
    NativeCopies.require();
    return (short[]) NativeCopies.copyOf(short[].class, original, false, 0, newLength);
  }

  /**
   * Copies an array to a new length, as {@link Arrays#copyOf(int[], int)} does.
   *
   * @param original the array to copy
   * @param newLength the length of the copy
   * @return a new array, padded with zeros past the end of the original
   * @throws NegativeArraySizeException if {@code newLength} is negative
   */
  public static int[] copyOf(int[] original, int newLength) {
    NativeCopies.require();
    return (int[]) NativeCopies.copyOf(int[].class, original, false, 0, newLength);
  }

  /**
   * Copies an array to a new length, as {@link Arrays#copyOf(long[], int)} does.
   *
   * @param original the array to copy
   * @param newLength the length of the copy
   * @return a new array, padded with zeros past the end of the original
   * @throws NegativeArraySizeException if {@code newLength} is negative
   */
  public static long[] copyOf(long[] original, int newLength) {
    NativeCopies.require();
    return (long[]) NativeCopies.copyOf(long[].class, original, false, 0, newLength);
  }

  /**
   * Copies an array to a new length, as {@link Arrays#copyOf(float[], int)} does.
   *
   * @param original the array to copy
   * @param newLength the length of the copy
   * @return a new array, padded with zeros past the end of the original
   * @throws NegativeArraySizeException if {@code newLength} is negative
   */
  public static float[] copyOf(float[] original, int newLength) {
    NativeCopies.require();
    return (float[]) NativeCopies.copyOf(float[].class, original, false, 0, newLength);
  }

  /**
   * Copies an array to a new length, as {@link Arrays#copyOf(double[], int)} does.
   *
   * @param original the array to copy
   * @param newLength the length of the copy
   * @return a new array, padded with zeros past the end of the original
   * @throws NegativeArraySizeException if {@code newLength} is negative
   */
  public static double[] copyOf(double[] original, int newLength) {
    NativeCopies.require();
    return (double[]) NativeCopies.copyOf(double[].class, original, false, 0, newLength);
  }

  /**
   * Copies an array to a new length, as {@link Arrays#copyOf(Object[], int)} does. The copy has the
   * original's class, and shares its elements.
   *
   * @param <T> the type of the elements
   * @param original the array to copy
   * @param newLength the length of the copy
   * @return a new array, padded with nulls past the end of the original
   * @throws NegativeArraySizeException if {@code newLength} is negative
   */
  @SuppressWarnings("unchecked")
  public static <T extends @Nullable Object> T[] copyOf(T[] original, int newLength) {
    NativeCopies.require();
    return (T[]) NativeCopies.copyOf(null, original, false, 0, newLength);
  }

  /**
   * Copies an array to a new length and class, as {@link Arrays#copyOf(Object[], int, Class)} does.
   * The copy shares the original's elements.
   *
   * @param <T> the type of the copy's elements
   * @param <U> the type of the original's elements
   * @param original the array to copy
   * @param newLength the length of the copy
   * @param newType the class of the copy
   * @return a new array, padded with nulls past the end of the original
   * @throws NegativeArraySizeException if {@code newLength} is negative
   * @throws ArrayStoreException if an element can't be stored in the copy
   */
  @SuppressWarnings("unchecked")
  public static <T extends @Nullable Object, U extends @Nullable Object> T[] copyOf(
      U[] original, int newLength, Class<? extends T[]> newType) {
    NativeCopies.require();
    return (T[]) NativeCopies.copyAs(newType, original, false, 0, newLength);
  }

  /**
   * Copies a range of an array, as {@link Arrays#copyOfRange(boolean[], int, int)} does.
   *
   * @param original the array to copy
   * @param from the first index, from 0 to {@code original.length}
   * @param to the index after the last; it may lie past the end
   * @return a new array, padded with {@code false} past the end of the original
   * @throws ArrayIndexOutOfBoundsException if {@code from} is outside the array
   * @throws IllegalArgumentException if {@code from > to}
   */
  public static boolean[] copyOfRange(boolean[] original, int from, int to) {
    NativeCopies.require();
    return (boolean[]) NativeCopies.copyOf(boolean[].class, original, true, from, to);
  }

  /**
   * Copies a range of an array, as {@link Arrays#copyOfRange(byte[], int, int)} does.
   *
   * @param original the array to copy
   * @param from the first index, from 0 to {@code original.length}
   * @param to the index after the last; it may lie past the end
   * @return a new array, padded with zeros past the end of the original
   * @throws ArrayIndexOutOfBoundsException if {@code from} is outside the array
   * @throws IllegalArgumentException if {@code from > to}
   */
  public static byte[] copyOfRange(byte[] original, int from, int to) {
    NativeCopies.require();
    return (byte[]) NativeCopies.copyOf(byte[].class, original, true, from, to);
  }

  /**
   * Copies a range of an array, as {@link Arrays#copyOfRange(char[], int, int)} does.
   *
   * @param original the array to copy
   * @param from the first index, from 0 to {@code original.length}
   * @param to the index after the last; it may lie past the end
   * @return a new array, padded with zeros past the end of the original
   * @throws ArrayIndexOutOfBoundsException if {@code from} is outside the array
   * @throws IllegalArgumentException if {@code from > to}
   */
  public static char[] copyOfRange(char[] original, int from, int to) {
    NativeCopies.require();
    return (char[]) NativeCopies.copyOf(char[].class, original, true, from, to);
  }

  /**
   * Copies a range of an array, as {@link Arrays#copyOfRange(short[], int, int)} does.
   *
   * @param original the array to copy
   * @param from the first index, from 0 to {@code original.length}
   * @param to the index after the last; it may lie past the end
   * @return a new array, padded with zeros past the end of the original
   * @throws ArrayIndexOutOfBoundsException if {@code from} is outside the array
   * @throws IllegalArgumentException if {@code from > to}
   */
  public static short[] copyOfRange(short[] original, int from, int to) {
    NativeCopies.require();
    return (short[]) NativeCopies.copyOf(short[].class, original, true, from, to);
  }

  /**
   * Copies a range of an array, as {@link Arrays#copyOfRange(int[], int, int)} does.
   *
   * @param original the array to copy
   * @param from the first index, from 0 to {@code original.length}
   * @param to the index after the last; it may lie past the end
   * @return a new array, padded with zeros past the end of the original
   * @throws ArrayIndexOutOfBoundsException if {@code from} is outside the array
   * @throws IllegalArgumentException if {@code from > to}
   */
  public static int[] copyOfRange(int[] original, int from, int to) {
    NativeCopies.require();
    return (int[]) NativeCopies.copyOf(int[].class, original, true, from, to);
  }

  /**
   * Copies a range of an array, as {@link Arrays#copyOfRange(long[], int, int)} does.
   *
   * @param original the array to copy
   * @param from the first index, from 0 to {@code original.length}
   * @param to the index after the last; it may lie past the end
   * @return a new array, padded with zeros past the end of the original
   * @throws ArrayIndexOutOfBoundsException if {@code from} is outside the array
   * @throws IllegalArgumentException if {@code from > to}
   */
  public static long[] copyOfRange(long[] original, int from, int to) {
    NativeCopies.require();
    return (long[]) NativeCopies.copyOf(long[].class, original, true, from, to);
  }

  /**
   * Copies a range of an array, as {@link Arrays#copyOfRange(float[], int, int)} does.
   *
   * @param original the array to copy
   * @param from the first index, from 0 to {@code original.length}
   * @param to the index after the last; it may lie past the end
   * @return a new array, padded with zeros past the end of the original
   * @throws ArrayIndexOutOfBoundsException if {@code from} is outside the array
   * @throws IllegalArgumentException if {@code from > to}
   */
  public static float[] copyOfRange(float[] original, int from, int to) {
    NativeCopies.require();
    return (float[]) NativeCopies.copyOf(float[].class, original, true, from, to);
  }

  /**
   * Copies a range of an array, as {@link Arrays#copyOfRange(double[], int, int)} does.
   *
   * @param original the array to copy
   * @param from the first index, from 0 to {@code original.length}
   * @param to the index after the last; it may lie past the end
   * @return a new array, padded with zeros past the end of the original
   * @throws ArrayIndexOutOfBoundsException if {@code from} is outside the array
   * @throws IllegalArgumentException if {@code from > to}
   */
  public static double[] copyOfRange(double[] original, int from, int to) {
    NativeCopies.require();
    return (double[]) NativeCopies.copyOf(double[].class, original, true, from, to);
  }

  /**
   * Copies a range of an array, as {@link Arrays#copyOfRange(Object[], int, int)} does. The copy
   * has the original's class, and shares its elements.
   *
   * @param <T> the type of the elements
   * @param original the array to copy
   * @param from the first index, from 0 to {@code original.length}
   * @param to the index after the last; it may lie past the end
   * @return a new array, padded with nulls past the end of the original
   * @throws ArrayIndexOutOfBoundsException if {@code from} is outside the array
   * @throws IllegalArgumentException if {@code from > to}
   */
  @SuppressWarnings("unchecked")
  public static <T extends @Nullable Object> T[] copyOfRange(T[] original, int from, int to) {
    NativeCopies.require();
    return (T[]) NativeCopies.copyOf(null, original, true, from, to);
  }

  /**
   * Copies a range of an array to another class, as {@link Arrays#copyOfRange(Object[], int, int,
   * Class)} does. The copy shares the original's elements.
   *
   * @param <T> the type of the copy's elements
   * @param <U> the type of the original's elements
   * @param original the array to copy
   * @param from the first index, from 0 to {@code original.length}
   * @param to the index after the last; it may lie past the end
   * @param newType the class of the copy
   * @return a new array, padded with nulls past the end of the original
   * @throws ArrayIndexOutOfBoundsException if {@code from} is outside the array
   * @throws IllegalArgumentException if {@code from > to}
   * @throws ArrayStoreException if an element can't be stored in the copy
   */
  @SuppressWarnings("unchecked")
  public static <T extends @Nullable Object, U extends @Nullable Object> T[] copyOfRange(
      U[] original, int from, int to, Class<? extends T[]> newType) {
    NativeCopies.require();
    return (T[]) NativeCopies.copyAs(newType, original, true, from, to);
  }

  /**
   * Reads a char, as {@link String#charAt} does, in constant time.
   *
   * @param s the string
   * @param index the index of a char
   * @return the char at that index
   * @throws StringIndexOutOfBoundsException if the index is not within the string
   */
  public static char charAt(String s, int index) {
    NativeCopies.require();
    return NativeCopies.charAt(s, index);
  }

  /**
   * Reads a code point, as {@link String#codePointAt} does, in constant time.
   *
   * @param s the string
   * @param index the index of a char
   * @return the code point of a surrogate pair that starts there, and else the char
   * @throws StringIndexOutOfBoundsException if the index is not within the string
   */
  public static int codePointAt(String s, int index) {
    NativeCopies.require();
    return NativeCopies.codePointAt(s, index);
  }

  /**
   * Copies chars of a string into an array, as {@link String#getChars} does.
   *
   * @param s the string
   * @param begin the first index to read
   * @param end the index after the last
   * @param dst the destination
   * @param dstBegin the first index to write
   * @throws StringIndexOutOfBoundsException if either range is not within its string or array
   */
  public static void getChars(String s, int begin, int end, char[] dst, int dstBegin) {
    NativeCopies.require();
    NativeCopies.getChars(s, begin, end, dst, dstBegin);
  }

  /**
   * Tells how a string is stored. Under {@code -XX:-CompactStrings} no string is Latin1.
   *
   * @param s the string
   * @return whether it is stored as Latin1, one byte a char, rather than as UTF16
   */
  public static boolean isLatin1(String s) {
    NativeCopies.require();
    return NativeCopies.isLatin1(s);
  }

  /**
   * Reads a char as {@link String#charAt} does from the storage of a Latin1 string: one byte a
   * char.
   *
   * @param value the bytes
   * @param index the index of a char
   * @return the char at that index
   * @throws StringIndexOutOfBoundsException if the index is not that of a whole char
   */
  public static char latin1CharAt(byte[] value, int index) {
    NativeCopies.require();
    return NativeCopies.storedCharAt(value, true, index);
  }

  /**
   * Reads a char as {@link String#charAt} does from the storage of a UTF16 string: two bytes a
   * char, in the machine's byte order.
   *
   * @param value the bytes
   * @param index the index of a char
   * @return the char at that index
   * @throws StringIndexOutOfBoundsException if the index is not that of a whole char
   */
  public static char utf16CharAt(byte[] value, int index) {
    NativeCopies.require();
    return NativeCopies.storedCharAt(value, false, index);
  }

  /**
   * Converts a string to lower case, as {@link String#toLowerCase(Locale)} does. The JDK does it
   * for Turkish, Azeri and Lithuanian, and for a text with Σ or İ, or with a script beyond U+FFFF
   * that has cases.
   *
   * @param s the string
   * @param locale whose rules to follow
   * @return the string itself if the JDK would return it, and else a new one
   */
  public static String toLowerCase(String s, Locale locale) {
    return NativeStrings.toCase(s, locale, false);
  }

  /**
   * Converts a string to upper case, as {@link String#toUpperCase(Locale)} does. The JDK does it
   * for Turkish, Azeri and Lithuanian; for a text with a letter that becomes several, such as ß, or
   * with a script beyond U+FFFF that has cases; and for Latin1 with µ or ÿ.
   *
   * @param s the string
   * @param locale whose rules to follow
   * @return the string itself if the JDK would return it, and else a new one
   */
  public static String toUpperCase(String s, Locale locale) {
    return NativeStrings.toCase(s, locale, true);
  }

  /**
   * Compares two strings without regard to case, as {@link String#equalsIgnoreCase} does. The JDK
   * does it if their first difference, other than of case, is in a surrogate.
   *
   * @param s the string
   * @param other the string to compare it with, or null
   * @return whether they differ in nothing but case
   */
  public static boolean equalsIgnoreCase(String s, @Nullable String other) {
    return NativeStrings.equalsIgnoreCase(s, other);
  }

  /**
   * Replaces every occurrence of a char, as {@link String#replace(char, char)} does.
   *
   * @param s the string
   * @param from the char to find
   * @param to the char to write in its place
   * @return the string itself if nothing changes, and else a new one
   */
  public static String replace(String s, char from, char to) {
    return NativeStrings.replace(s, from, to);
  }

  /**
   * Finds the first occurrence of a part, as {@link String#indexOf(String, int)} does.
   *
   * @param s the string to search
   * @param part the string to find
   * @param from the first index to try; it may lie outside the string
   * @return the index at which the part starts, or -1
   */
  public static int indexOf(String s, String part, int from) {
    return NativeStrings.indexOf(s, part, from);
  }

  /**
   * Finds the last occurrence of a code point, as {@link String#lastIndexOf(int, int)} does.
   *
   * @param s the string to search
   * @param ch the code point to find
   * @param from the last index to try; it may lie outside the string
   * @return the index at which the code point starts, or -1
   */
  public static int lastIndexOf(String s, int ch, int from) {
    return NativeStrings.lastIndexOf(s, ch, from);
  }
}
