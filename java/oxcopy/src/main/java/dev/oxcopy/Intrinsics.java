package dev.oxcopy;

import dev.oxcopy.internal.copy.CopyRouter;
import dev.oxcopy.internal.utf8.StringRouter;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A drop-in for {@code System.arraycopy}, {@code Arrays.copyOf}, {@code String.charAt} and the
 * methods that loop over a string. It sends each call to the faster side: primitive copies of
 * megabytes and long strings to Rust, and all else to the JDK.
 *
 * <pre>{@code
 * Intrinsics.arraycopy(frame, 0, backup, 0, frame.length);
 * }</pre>
 *
 * <p>Results and exceptions are the running JDK's, on either side and without the native library. A
 * null argument throws {@link NullPointerException}. Each element is written whole, so a racing
 * reader sees its old value or its new one.
 *
 * <p>A small call compiles to one comparison and the JDK's own intrinsic. A big {@code arraycopy}
 * goes in slices, so that it never holds up a collection for long, and worker threads may help with
 * it. Once begun it finishes, whatever happens to the heap or the stack. No array is pinned, except
 * under ZGC, where that fails nobody. {@link Oxcopy#status} shows the thresholds and the choice.
 *
 * <p>To fill a new array, use {@code copyOfRange}. The JIT skips the zeroing of {@code new int[n]}
 * only if {@code System.arraycopy} itself follows in the same method, and not a call to this class.
 */
@SuppressWarnings("exports") // Users need no JSpecify, so the module does not pass it on.
public final class Intrinsics {
  // Each method stays within the 35 bytes of bytecode that both JIT compilers inline anywhere.

  private Intrinsics() {}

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
    if (length < CopyRouter.small) {
      System.arraycopy(src, srcPos, dest, destPos, length);
    } else {
      CopyRouter.arraycopy(src, srcPos, dest, destPos, length);
    }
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
    return CopyRouter.staysInJdk(original, 0, newLength)
        ? Arrays.copyOf(original, newLength)
        : (boolean[]) CopyRouter.copyOf(boolean[].class, original, newLength);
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
    return CopyRouter.staysInJdk(original, 0, newLength)
        ? Arrays.copyOf(original, newLength)
        : (byte[]) CopyRouter.copyOf(byte[].class, original, newLength);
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
    return CopyRouter.staysInJdk(original, 0, newLength)
        ? Arrays.copyOf(original, newLength)
        : (char[]) CopyRouter.copyOf(char[].class, original, newLength);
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
    return CopyRouter.staysInJdk(original, 0, newLength)
        ? Arrays.copyOf(original, newLength)
        : (short[]) CopyRouter.copyOf(short[].class, original, newLength);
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
    return CopyRouter.staysInJdk(original, 0, newLength)
        ? Arrays.copyOf(original, newLength)
        : (int[]) CopyRouter.copyOf(int[].class, original, newLength);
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
    return CopyRouter.staysInJdk(original, 0, newLength)
        ? Arrays.copyOf(original, newLength)
        : (long[]) CopyRouter.copyOf(long[].class, original, newLength);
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
    return CopyRouter.staysInJdk(original, 0, newLength)
        ? Arrays.copyOf(original, newLength)
        : (float[]) CopyRouter.copyOf(float[].class, original, newLength);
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
    return CopyRouter.staysInJdk(original, 0, newLength)
        ? Arrays.copyOf(original, newLength)
        : (double[]) CopyRouter.copyOf(double[].class, original, newLength);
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
  public static <T extends @Nullable Object> T[] copyOf(T[] original, int newLength) {
    return CopyRouter.allInRust()
        ? NativeIntrinsics.copyOf(original, newLength)
        : Arrays.copyOf(original, newLength);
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
  public static <T extends @Nullable Object, U extends @Nullable Object> T[] copyOf(
      U[] original, int newLength, Class<? extends T[]> newType) {
    return CopyRouter.allInRust()
        ? NativeIntrinsics.copyOf(original, newLength, newType)
        : Arrays.copyOf(original, newLength, newType);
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
    return CopyRouter.staysInJdk(original, from, to)
        ? Arrays.copyOfRange(original, from, to)
        : (boolean[]) CopyRouter.copyOfRange(boolean[].class, original, from, to);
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
    return CopyRouter.staysInJdk(original, from, to)
        ? Arrays.copyOfRange(original, from, to)
        : (byte[]) CopyRouter.copyOfRange(byte[].class, original, from, to);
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
    return CopyRouter.staysInJdk(original, from, to)
        ? Arrays.copyOfRange(original, from, to)
        : (char[]) CopyRouter.copyOfRange(char[].class, original, from, to);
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
    return CopyRouter.staysInJdk(original, from, to)
        ? Arrays.copyOfRange(original, from, to)
        : (short[]) CopyRouter.copyOfRange(short[].class, original, from, to);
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
    return CopyRouter.staysInJdk(original, from, to)
        ? Arrays.copyOfRange(original, from, to)
        : (int[]) CopyRouter.copyOfRange(int[].class, original, from, to);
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
    return CopyRouter.staysInJdk(original, from, to)
        ? Arrays.copyOfRange(original, from, to)
        : (long[]) CopyRouter.copyOfRange(long[].class, original, from, to);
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
    return CopyRouter.staysInJdk(original, from, to)
        ? Arrays.copyOfRange(original, from, to)
        : (float[]) CopyRouter.copyOfRange(float[].class, original, from, to);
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
    return CopyRouter.staysInJdk(original, from, to)
        ? Arrays.copyOfRange(original, from, to)
        : (double[]) CopyRouter.copyOfRange(double[].class, original, from, to);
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
  public static <T extends @Nullable Object> T[] copyOfRange(T[] original, int from, int to) {
    return CopyRouter.allInRust()
        ? NativeIntrinsics.copyOfRange(original, from, to)
        : Arrays.copyOfRange(original, from, to);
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
  public static <T extends @Nullable Object, U extends @Nullable Object> T[] copyOfRange(
      U[] original, int from, int to, Class<? extends T[]> newType) {
    return CopyRouter.allInRust()
        ? NativeIntrinsics.copyOfRange(original, from, to, newType)
        : Arrays.copyOfRange(original, from, to, newType);
  }

  /**
   * Reads a char, as {@link String#charAt} does. This is the JDK's own intrinsic, which no native
   * call can match.
   *
   * @param s the string
   * @param index the index of a char
   * @return the char at that index
   * @throws StringIndexOutOfBoundsException if the index is not within the string
   */
  public static char charAt(String s, int index) {
    return CopyRouter.allInRust() ? NativeIntrinsics.charAt(s, index) : s.charAt(index);
  }

  /**
   * Reads a code point, as {@link String#codePointAt} does. This is the JDK's own intrinsic, which
   * no native call can match.
   *
   * @param s the string
   * @param index the index of a char
   * @return the code point of a surrogate pair that starts there, and else the char
   * @throws StringIndexOutOfBoundsException if the index is not within the string
   */
  public static int codePointAt(String s, int index) {
    return CopyRouter.allInRust() ? NativeIntrinsics.codePointAt(s, index) : s.codePointAt(index);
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
    if (end - begin < CopyRouter.small) {
      s.getChars(begin, end, dst, dstBegin);
    } else {
      CopyRouter.getChars(s, begin, end, dst, dstBegin);
    }
  }

  /**
   * Converts a string to lower case, as {@link String#toLowerCase(Locale)} does.
   *
   * @param s the string
   * @param locale whose rules to follow
   * @return the string itself if the JDK would return it, and else a new one
   */
  public static String toLowerCase(String s, Locale locale) {
    return s.length() < StringRouter.changeFrom
        ? s.toLowerCase(locale)
        : StringRouter.toLowerCase(s, locale);
  }

  /**
   * Converts a string to upper case, as {@link String#toUpperCase(Locale)} does.
   *
   * @param s the string
   * @param locale whose rules to follow
   * @return the string itself if the JDK would return it, and else a new one
   */
  public static String toUpperCase(String s, Locale locale) {
    return s.length() < StringRouter.changeFrom
        ? s.toUpperCase(locale)
        : StringRouter.toUpperCase(s, locale);
  }

  /**
   * Compares two strings without regard to case, as {@link String#equalsIgnoreCase} does.
   *
   * @param s the string
   * @param other the string to compare it with, or null
   * @return whether they differ in nothing but case
   */
  public static boolean equalsIgnoreCase(String s, @Nullable String other) {
    return s.length() < StringRouter.changeFrom
        ? s.equalsIgnoreCase(other)
        : StringRouter.equalsIgnoreCase(s, other);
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
    return s.length() < StringRouter.changeFrom
        ? s.replace(from, to)
        : StringRouter.replace(s, from, to);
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
    return s.length() < StringRouter.findFrom
        ? s.indexOf(part, from)
        : StringRouter.indexOf(s, part, from);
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
    return s.length() < StringRouter.findLastFrom
        ? s.lastIndexOf(ch, from)
        : StringRouter.lastIndexOf(s, ch, from);
  }
}
