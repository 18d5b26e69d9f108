package dev.oxcopy.internal.copy;

import dev.oxcopy.internal.config.Defaults;
import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.config.Threshold;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * Picks the side for each call of {@code Intrinsics} that is not plainly small. A call with a bad
 * argument goes to the JDK whole, which throws before anything is written. So does a call that
 * finds no {@link Headroom} for setting up, which is why this class has no static initializer.
 */
public final class CopyRouter {
  /**
   * Copies of fewer elements go to the JDK, whatever their kind, and load nothing. It is 0 until
   * the properties are read, and negative if they send every call to Rust.
   */
  public static int small;

  /** Null until a big copy has set it up. A stale null here, or 0 above, costs one probe. */
  private static @Nullable LargeCopies large;

  private CopyRouter() {}

  /** Whether every call goes to Rust. */
  public static boolean allInRust() {
    return small <= 0 && (small < 0 || (trySetUp(false) && small < 0));
  }

  /** As {@link System#arraycopy}. */
  public static void arraycopy(Object src, int srcPos, Object dest, int destPos, int length) {
    if (allInRust()) {
      NativeCopies.arraycopy(src, srcPos, dest, destPos, length);
      return;
    }
    LargeCopies copies =
        small > 0 && Facts.isValid(src, srcPos, dest, destPos, length)
            ? ifLarge(length, Facts.width(Facts.of(src)))
            : null;
    if (copies != null) {
      copies.arraycopy(src, srcPos, dest, destPos, length);
    } else {
      System.arraycopy(src, srcPos, dest, destPos, length);
    }
  }

  /** As {@link String#getChars}. */
  public static void getChars(String s, int begin, int end, char[] dst, int dstBegin) {
    if (allInRust()) {
      NativeCopies.getChars(s, begin, end, dst, dstBegin);
      return;
    }
    LargeCopies copies =
        small > 0 && Facts.isValidGetChars(s, begin, end, dst, dstBegin)
            ? ifLarge(end - begin, Character.BYTES)
            : null;
    if (copies != null) {
      copies.getChars(s, begin, dst, dstBegin, end - begin);
    } else {
      s.getChars(begin, end, dst, dstBegin);
    }
  }

  /** Whether the JDK should make this copy of a primitive array. */
  public static boolean staysInJdk(Object original, int from, int to) {
    return to - from < small || !(allInRust() || gainsFromRust(original, from, to));
  }

  /**
   * As {@code Arrays.copyOf}, for a primitive array of {@code type} that does not stay in the JDK.
   */
  public static Object copyOf(Class<?> type, Object original, int newLength) {
    return allInRust()
        ? NativeCopies.copyOf(type, original, false, 0, newLength)
        : copyOfRange(type, original, 0, newLength);
  }

  /** The same for {@code Arrays.copyOfRange}. */
  public static Object copyOfRange(Class<?> type, Object original, int from, int to) {
    return NativeCopies.copyOf(type, original, true, from, to);
  }

  /** Sets up all that a copy can need, or throws. Says where big copies go, for the status. */
  public static String start() {
    return setUpLarge().description;
  }

  private static boolean gainsFromRust(Object original, int from, int to) {
    if (small == 0 || original == null || from < 0 || to < from) {
      return false;
    }
    int count = Math.min(to, Array.getLength(original)) - from;
    int width = Facts.width(Facts.of(original));
    LargeCopies copies = ifLarge(count, width);
    return copies != null && copies.fillsFaster(original, (long) count * width);
  }

  private static @Nullable LargeCopies ifLarge(int length, int width) {
    boolean isLarge = (long) length * width >= (long) small * Long.BYTES;
    LargeCopies copies = isLarge ? large : null;
    return isLarge && (copies == null || copies.isStale()) && trySetUp(true) ? large : copies;
  }

  private static boolean trySetUp(boolean forLarge) {
    try {
      if (!Headroom.isEnough()) {
        return false;
      } else if (forLarge || Settings.current().route() == Settings.Route.NATIVE) {
        setUpLarge();
      } else {
        small = smallBelow(Settings.current());
      }
      return true;
    } catch (RuntimeException | Error e) {
      // The JDK can make this copy, and a later one tries again.
      Headroom.rest();
      return false;
    }
  }

  private static LargeCopies setUpLarge() {
    LargeCopies copies = large;
    if (copies == null || copies.isStale()) {
      copies = new LargeCopies();
      large = copies;
    }
    small = copies.allInRust ? Integer.MIN_VALUE : smallBelow(Settings.current());
    return copies;
  }

  private static int smallBelow(Settings settings) {
    long floor = settings.route() == Settings.Route.JDK ? Threshold.NEVER : Defaults.COPY_FLOOR;
    if (floor != Threshold.NEVER) {
      floor = Math.min(floor, settings.get(Threshold.NATIVE_FROM, floor));
      floor = Math.min(floor, settings.get(Threshold.COPY_OF_FROM, floor));
    }
    return (int) Math.max(1, Math.min(floor / Long.BYTES, Integer.MAX_VALUE));
  }
}
