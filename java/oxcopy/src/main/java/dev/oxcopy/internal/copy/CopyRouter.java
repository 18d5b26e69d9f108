package dev.oxcopy.internal.copy;

import dev.oxcopy.internal.config.Defaults;
import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.config.Threshold;
import dev.oxcopy.internal.load.Library;
import java.lang.reflect.Array;

/**
 * Picks the side for each call of {@code Intrinsics} that is not plainly small. A call with a bad
 * argument goes to the JDK whole, which throws before anything is written.
 */
public final class CopyRouter {
  /** Whether every call goes to Rust. */
  public static final boolean ALL_IN_RUST =
      Settings.CURRENT.route() == Settings.Route.NATIVE && Library.AVAILABLE;

  /** Copies of fewer bytes go to the JDK, and load nothing. */
  private static final long FLOOR = floor(Settings.CURRENT);

  /** Copies of fewer elements are below the floor, whatever their kind. */
  public static final int SMALL =
      ALL_IN_RUST ? Integer.MIN_VALUE : (int) Math.min(FLOOR / Long.BYTES, Integer.MAX_VALUE);

  /** Whether the library has been loaded, or has failed to be. A stale false costs one probe. */
  private static boolean started;

  private CopyRouter() {}

  /** As {@link System#arraycopy}. */
  public static void arraycopy(Object src, int srcPos, Object dest, int destPos, int length) {
    if (ALL_IN_RUST) {
      NativeCopies.arraycopy(src, srcPos, dest, destPos, length);
      return;
    }
    long source = Facts.of(src);
    long destination = Facts.of(dest);
    if (Facts.isSameKind(source, destination)
        && isLarge(length, Facts.width(source))
        && fits(srcPos, length, Facts.length(source))
        && fits(destPos, length, Facts.length(destination))) {
      LargeCopies.arraycopy(source, src, srcPos, dest, destPos, length);
    } else {
      System.arraycopy(src, srcPos, dest, destPos, length);
    }
  }

  /** As {@link String#getChars}. */
  public static void getChars(String s, int begin, int end, char[] dst, int dstBegin) {
    int length = end - begin;
    if (ALL_IN_RUST) {
      NativeCopies.getChars(s, begin, end, dst, dstBegin);
    } else if (s != null
        && dst != null
        && isLarge(length, Character.BYTES)
        && fits(begin, length, s.length())
        && fits(dstBegin, length, dst.length)) {
      LargeCopies.getChars(s, begin, dst, dstBegin, length);
    } else {
      s.getChars(begin, end, dst, dstBegin);
    }
  }

  /** Whether the JDK should make this copy of a primitive array. */
  public static boolean staysInJdk(Object original, int from, int to) {
    return to - from < SMALL || !(ALL_IN_RUST || gainsFromRust(original, from, to));
  }

  /**
   * As {@code Arrays.copyOf}, for a primitive array of {@code type} that does not stay in the JDK.
   */
  public static Object copyOf(Class<?> type, Object original, int newLength) {
    return ALL_IN_RUST
        ? NativeCopies.copyOf(type, original, false, 0, newLength)
        : copyOfRange(type, original, 0, newLength);
  }

  /** The same for {@code Arrays.copyOfRange}. */
  public static Object copyOfRange(Class<?> type, Object original, int from, int to) {
    if (ALL_IN_RUST) {
      return NativeCopies.copyOf(type, original, true, from, to);
    }
    Object copy = Array.newInstance(type.getComponentType(), to - from);
    LargeCopies.fill(original, from, copy, Math.min(to, Array.getLength(original)) - from);
    return copy;
  }

  /** Loads the library if nothing has yet, however little stack or heap is left. */
  public static void start() {
    LargeCopies.start();
    started = true;
  }

  private static boolean gainsFromRust(Object original, int from, int to) {
    if (original == null || from < 0 || to < from) {
      return false;
    }
    long facts = Facts.of(original);
    int count = Math.min(to, Facts.length(facts)) - from;
    int width = Facts.width(facts);
    return isLarge(count, width) && LargeCopies.fillsFaster(original, (long) count * width);
  }

  private static boolean isLarge(int length, int width) {
    return length > 0 && (long) length * width >= FLOOR && hasStarted();
  }

  /** Loads the library if there is room. The JDK can make this copy, and all later ones, if not. */
  private static boolean hasStarted() {
    try {
      if (!started && Headroom.isEnough()) {
        start();
      }
      return started;
    } catch (Error e) {
      // The JDK wraps a failed initializer's cause in errors of many kinds.
      return false;
    }
  }

  private static boolean fits(int position, int length, int arrayLength) {
    return position >= 0 && position <= arrayLength - length;
  }

  private static long floor(Settings settings) {
    if (settings.route() == Settings.Route.JDK) {
      return Threshold.NEVER;
    }
    long floor = Defaults.COPY_FLOOR;
    floor = Math.min(floor, settings.get(Threshold.NATIVE_FROM, floor));
    return Math.min(floor, settings.get(Threshold.COPY_OF_FROM, floor));
  }
}
