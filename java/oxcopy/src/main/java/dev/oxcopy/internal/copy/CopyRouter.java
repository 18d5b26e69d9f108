package dev.oxcopy.internal.copy;

import dev.oxcopy.internal.config.Defaults;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.config.Threshold;
import dev.oxcopy.internal.load.Library;
import java.lang.reflect.Array;

/**
 * Picks the side for each call of {@link Intrinsics} that is not plainly small. A call with a bad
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

  private CopyRouter() {}

  public static void arraycopy(Object src, int srcPos, Object dest, int destPos, int length) {
    if (ALL_IN_RUST) {
      ArrayNatives.arraycopy(src, srcPos, dest, destPos, length, 0);
      return;
    }
    long source = Facts.of(src);
    long destination = Facts.of(dest);
    int kind = Facts.kind(source);
    if (kind == Facts.kind(destination)
        && kind != Facts.NO_ARRAY
        && isLarge(length, Facts.width(kind))
        && fits(srcPos, length, Facts.length(source))
        && fits(destPos, length, Facts.length(destination))) {
      LargeCopies.arraycopy(kind, src, srcPos, dest, destPos, length);
    } else {
      System.arraycopy(src, srcPos, dest, destPos, length);
    }
  }

  public static void getChars(String s, int begin, int end, char[] dst, int dstBegin) {
    int length = end - begin;
    if (ALL_IN_RUST) {
      StringNatives.getChars(s, begin, end, dst, dstBegin, 0);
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

  public static Object copyOf(int kind, Object original, int newLength) {
    return ALL_IN_RUST
        ? ArrayNatives.copyOf(kind, original, newLength)
        : copyOfRange(kind, original, 0, newLength);
  }

  public static Object copyOfRange(int kind, Object original, int from, int to) {
    if (ALL_IN_RUST) {
      return ArrayNatives.copyOfRange(kind, original, from, to);
    }
    Object copy = Array.newInstance(original.getClass().getComponentType(), to - from);
    LargeCopies.fill(kind, original, from, copy, Math.min(to, Array.getLength(original)) - from);
    return copy;
  }

  private static boolean gainsFromRust(Object original, int from, int to) {
    if (original == null || from < 0 || to < from) {
      return false;
    }
    long facts = Facts.of(original);
    int count = Math.min(to, Facts.length(facts)) - from;
    int width = Facts.width(Facts.kind(facts));
    return isLarge(count, width) && LargeCopies.fillsFaster((long) count * width);
  }

  private static boolean isLarge(int length, int width) {
    return length > 0 && (long) length * width >= FLOOR && hasStarted();
  }

  /**
   * The first big copy may come with the heap or the stack nearly full, and a class whose
   * initializer fails is lost for good. The JDK can still make the copy, and all later ones.
   */
  private static boolean hasStarted() {
    try {
      return LargeCopies.pinning() != null;
    } catch (Error e) {
      // The JDK wraps the cause in errors of many kinds.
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
