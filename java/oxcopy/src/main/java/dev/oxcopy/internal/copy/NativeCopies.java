package dev.oxcopy.internal.copy;

import dev.oxcopy.internal.access.StringStorage;
import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.load.Library;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * Takes each call to Rust, which checks it and carries it out: by downcalls if it can, and else in
 * one JNI call, which needs no heap and is the only way to throw.
 *
 * <p>A downcall can fail for want of heap or stack even after it has copied. So it gets only work
 * that JNI can then do again: never a range that overlaps itself.
 *
 * <p>{@link #require} must come first.
 */
public final class NativeCopies {
  /** A shift by fewer elements would take too many downcalls. */
  private static final int MIN_DISTANCE = 32 << 10;

  private record Links(StringStorage strings, int slice, Slices.Mover mover) {}

  private static @Nullable Links staged;
  private static volatile boolean ready;

  /** A constant for the JIT. Its initializer only takes what is ready, so it can't fail. */
  private static final class Fixed {
    static final Links LINKS = staged;
  }

  private NativeCopies() {}

  /**
   * Loads the library and links what copies use, unless that is done. After an error, try again.
   */
  public static void require() {
    if (!ready) {
      Headroom.lendStack(new SetUp());
      setUp();
    }
  }

  /** Why the downcalls that this JDK should have could not be linked, or null. */
  public static @Nullable String linkFailure() {
    return CopyDowncalls.failure();
  }

  /** As {@link System#arraycopy}. */
  public static void arraycopy(Object src, int srcPos, Object dest, int destPos, int length) {
    // A downcall that ends in an error is repeated, so its ranges must not overlap.
    if (length <= Fixed.LINKS.slice / Long.BYTES
        && (src != dest || Math.abs(destPos - srcPos) >= length)) {
      if (!CopyDowncalls.arraycopy(src, srcPos, dest, destPos, length, 0)) {
        ArrayNatives.arraycopy(src, srcPos, dest, destPos, length);
      }
    } else {
      arraycopyInSlices(src, srcPos, dest, destPos, length);
    }
  }

  /**
   * As {@code Arrays.copyOf(original, to)} or {@code Arrays.copyOfRange(original, from, to)}.
   *
   * @param type that of the new array; null for that of the original
   */
  public static Object copyOf(
      @Nullable Class<?> type, Object original, boolean isRange, int from, int to) {
    int length = ArrayNatives.newLength(original, type, false, isRange, from, to);
    return fill(original, from, allocate(type != null ? type : original.getClass(), length));
  }

  /** The same for the overloads whose caller gives the type, which may be null or no array's. */
  public static Object copyAs(Class<?> type, Object original, boolean isRange, int from, int to) {
    int length = ArrayNatives.newLength(original, type, true, isRange, from, to);
    // As in the JDK, the cast is what refuses a primitive type.
    return fill(original, from, (Object[]) allocate(type, length));
  }

  /** As {@link String#charAt}. */
  public static char charAt(String s, int index) {
    return storedCharAt(value(s), isStoredAsLatin1(s), index);
  }

  /** As {@link String#charAt} on a string that is stored as {@code value}. */
  public static char storedCharAt(byte @Nullable [] value, boolean latin1, int index) {
    int found = CopyDowncalls.character(value, latin1, index, false);
    return found >= 0 ? (char) found : StringNatives.charAt(value, latin1, index);
  }

  /** As {@link String#codePointAt}. */
  public static int codePointAt(String s, int index) {
    byte[] value = value(s);
    boolean latin1 = isStoredAsLatin1(s);
    int found = CopyDowncalls.character(value, latin1, index, true);
    return found >= 0 ? found : StringNatives.codePointAt(value, latin1, index);
  }

  /** As {@link String#getChars}. */
  public static void getChars(String s, int begin, int end, char[] dst, int dstBegin) {
    int slice = Fixed.LINKS.slice / Character.BYTES;
    byte[] value = value(s);
    boolean latin1 = isStoredAsLatin1(s);
    boolean isShort = end - begin <= slice / 4;
    if (!isShort
        && CopyDowncalls.takes(dst)
        && Facts.isValidGetChars(s, begin, end, dst, dstBegin)) {
      Slices.copy(s, begin, dst, dstBegin, end - begin, slice, Fixed.LINKS.mover);
    } else if (!(isShort && CopyDowncalls.getChars(value, latin1, begin, end, dst, dstBegin, 0))) {
      StringNatives.getChars(value, latin1, begin, end, dst, dstBegin);
    }
  }

  /** Whether the string takes one byte a char, as Rust reads it. */
  public static boolean isLatin1(String s) {
    return StringNatives.isLatin1(s);
  }

  /** Whether Rust copies this many bytes between arrays like this one with no buffer. */
  static boolean isInPlace(Object primitiveArray, long bytes) {
    return CopyDowncalls.takes(primitiveArray)
        || (bytes >= ArrayNatives.inPlaceFrom() && !CopyDowncalls.lacksTrivial());
  }

  /** How big copies reach their arrays, for the status. */
  static String describe() {
    if (CopyDowncalls.takes(new byte[0])) {
      return "in place with no pin, a slice at a time in critical downcalls";
    }
    return CopyDowncalls.lacksTrivial() ? "through a buffer" : ArrayNatives.describeReach();
  }

  private static synchronized void setUp() {
    Library.require();
    if (!ready) {
      Headroom.require();
      StringStorage strings = StringStorage.access(MethodHandles.lookup());
      staged = new Links(strings, (int) Library.tuning().slice, new InRust());
      CopyDowncalls.link();
      // One call of each kind leaves nothing to be loaded or linked at a worse time.
      char[] trial = (char[]) copyOf(null, new char[1], false, 0, 2);
      Slices.copy("ab", 0, trial, 0, 2, 1, Fixed.LINKS.mover);
      Slices.copy(trial, 0, trial, 1, 1, 1, Fixed.LINKS.mover);
      ready = true;
    }
  }

  private static void arraycopyInSlices(
      Object src, int srcPos, Object dest, int destPos, int length) {
    int distance = src == dest ? Math.abs(destPos - srcPos) : Integer.MAX_VALUE;
    if (CopyDowncalls.takes(src)
        && distance >= Math.min(length, MIN_DISTANCE)
        && Facts.isValid(src, srcPos, dest, destPos, length)) {
      int slice = Math.min(Fixed.LINKS.slice / Facts.width(Facts.of(src)), distance);
      Slices.copy(src, srcPos, dest, destPos, length, slice, Fixed.LINKS.mover);
    } else {
      ArrayNatives.arraycopy(src, srcPos, dest, destPos, length);
    }
  }

  /** Allocates here, as JNI would run the element class's static initializer. */
  private static Object allocate(Class<?> type, int length) {
    return Array.newInstance(type.getComponentType(), length);
  }

  private static Object fill(Object original, int from, Object copy) {
    arraycopy(original, from, copy, 0, ArrayNatives.fillCount(original, from, copy));
    return copy;
  }

  private static byte @Nullable [] value(@Nullable String s) {
    return s == null ? null : Fixed.LINKS.strings.value(s);
  }

  private static boolean isStoredAsLatin1(@Nullable String s) {
    return s != null && Fixed.LINKS.strings.isLatin1(s);
  }

  private static final class SetUp implements Runnable {
    @Override
    public void run() {
      setUp();
    }
  }

  private static final class InRust implements Slices.Mover {
    @Override
    public void move(Object src, int from, Object dest, int to, int count, int whole) {
      int width = Facts.width(Facts.of(dest));
      long apart = (long) width * (src == dest ? Math.min(whole, Math.abs(to - from)) : whole);
      long bytes = (long) width * count;
      boolean downcall = bytes <= Math.min(apart, Fixed.LINKS.slice) && Headroom.hasHeap();
      if (downcall) {
        ArrayNatives.wakeWorkers(apart);
      }
      if (src instanceof String s) {
        byte[] value = value(s);
        boolean latin1 = isStoredAsLatin1(s);
        char[] dst = (char[]) dest;
        if (!(downcall
            && CopyDowncalls.getChars(value, latin1, from, from + count, dst, to, apart))) {
          StringNatives.getChars(value, latin1, from, from + count, dst, to);
        }
      } else if (!(downcall
          && CopyDowncalls.arraycopy(src, from, dest, to, count, (long) width * whole))) {
        ArrayNatives.arraycopy(src, from, dest, to, count);
      }
    }
  }
}
