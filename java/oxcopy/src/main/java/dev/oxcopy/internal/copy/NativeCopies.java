package dev.oxcopy.internal.copy;

import dev.oxcopy.internal.access.StringStorage;
import dev.oxcopy.internal.config.Crossing;
import dev.oxcopy.internal.load.ControlNatives;
import dev.oxcopy.internal.load.Library;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * Takes each call to Rust, which checks it and carries it out: by a downcall if it can, and else
 * through JNI. A call that Rust refuses goes through JNI too, as only that can throw.
 *
 * <p>{@link Library#require} must come first.
 */
public final class NativeCopies {
  /** Why downcalls are not in use though {@link Crossing} chose them, or null. */
  static final @Nullable String LINK_FAILURE = Crossing.CURRENT.isDowncall() ? link() : null;

  static final boolean DOWNCALLS = Crossing.CURRENT.isDowncall() && LINK_FAILURE == null;

  /** Moves a slice of a valid copy in Rust, with no regard for the collector. */
  static final Slices.Mover MOVER = new InRust();

  /** Under {@code -Xcheck:jni} a slice goes through a native buffer, which this bounds. */
  private static final long BUFFERED_SLICE = 64 << 10;

  static final long SLICE =
      ControlNatives.pinsArrays()
          ? Library.TUNING.slice
          : Math.min(Library.TUNING.slice, BUFFERED_SLICE);

  /** This many elements are one slice, whatever their kind. */
  private static final int ONE_SLICE = (int) (SLICE / Long.BYTES);

  private static final StringStorage STRINGS = StringStorage.access(MethodHandles.lookup());

  private NativeCopies() {}

  /** As {@link System#arraycopy}. */
  public static void arraycopy(Object src, int srcPos, Object dest, int destPos, int length) {
    if (length <= ONE_SLICE) {
      slice(src, srcPos, dest, destPos, length, 0);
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
    int found =
        DOWNCALLS && value != null
            ? CopyDowncalls.charAt(value, latin1, index)
            : CopyDowncalls.DECLINED;
    return found != CopyDowncalls.DECLINED
        ? (char) found
        : StringNatives.charAt(value, latin1, index);
  }

  /** As {@link String#codePointAt}. */
  public static int codePointAt(String s, int index) {
    byte[] value = value(s);
    boolean latin1 = isStoredAsLatin1(s);
    int found =
        DOWNCALLS && value != null
            ? CopyDowncalls.codePointAt(value, latin1, index)
            : CopyDowncalls.DECLINED;
    return found != CopyDowncalls.DECLINED
        ? found
        : StringNatives.codePointAt(value, latin1, index);
  }

  /** As {@link String#getChars}. */
  public static void getChars(String s, int begin, int end, char[] dst, int dstBegin) {
    if (end - begin <= ONE_SLICE) {
      sliceOfString(s, begin, end, dst, dstBegin, 0L);
    } else {
      StringNatives.checkGetChars(value(s), isStoredAsLatin1(s), begin, end, dst, dstBegin);
      Slices.copy(s, begin, dst, dstBegin, end - begin, Character.BYTES, SLICE, MOVER);
    }
  }

  /** Whether the string takes one byte a char, as Rust reads it. */
  public static boolean isLatin1(String s) {
    return StringNatives.isLatin1(s);
  }

  private static void arraycopyInSlices(
      Object src, int srcPos, Object dest, int destPos, int length) {
    long facts = Facts.of(src);
    if (Facts.isPrimitive(facts)) {
      ArrayNatives.check(src, srcPos, dest, destPos, length);
      Slices.copy(src, srcPos, dest, destPos, length, Facts.width(facts), SLICE, MOVER);
    } else {
      // References are never pinned, and each JNI call on one lets a safepoint happen.
      ArrayNatives.arraycopy(src, srcPos, dest, destPos, length, 0);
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

  private static void slice(
      Object src, int srcPos, Object dest, int destPos, int length, long whole) {
    if (!(DOWNCALLS && CopyDowncalls.arraycopy(src, srcPos, dest, destPos, length, whole))) {
      ArrayNatives.arraycopy(src, srcPos, dest, destPos, length, whole);
    }
  }

  private static void sliceOfString(
      String s, int begin, int end, char[] dst, int dstBegin, long whole) {
    byte[] value = value(s);
    boolean latin1 = isStoredAsLatin1(s);
    if (!(DOWNCALLS
        && value != null
        && dst != null
        && CopyDowncalls.getChars(value, latin1, begin, end, dst, dstBegin, whole))) {
      StringNatives.getChars(value, latin1, begin, end, dst, dstBegin, whole);
    }
  }

  private static byte @Nullable [] value(@Nullable String s) {
    return s == null ? null : STRINGS.value(s);
  }

  private static boolean isStoredAsLatin1(@Nullable String s) {
    return s != null && STRINGS.isLatin1(s);
  }

  /** Links the downcalls and tries one. Returns what went wrong, or null. */
  private static @Nullable String link() {
    try {
      int[] shifted = {1, 2, 3};
      boolean right = CopyDowncalls.arraycopy(shifted, 0, shifted, 1, 2, 0) && shifted[2] == 2;
      return right ? null : "they failed their self-test";
    } catch (LinkageError e) {
      return e.toString();
    }
  }

  private static final class InRust implements Slices.Mover {
    @Override
    public void move(Object src, int srcPos, Object dest, int destPos, int count, long wholeBytes) {
      if (src instanceof String s) {
        sliceOfString(s, srcPos, srcPos + count, (char[]) dest, destPos, wholeBytes);
      } else {
        slice(src, srcPos, dest, destPos, count, wholeBytes);
      }
    }
  }
}
