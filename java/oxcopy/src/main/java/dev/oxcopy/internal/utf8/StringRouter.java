package dev.oxcopy.internal.utf8;

import static dev.oxcopy.internal.utf8.StringOffload.DECLINED;

import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.config.StringDefaults;
import dev.oxcopy.internal.load.Library;
import java.nio.ByteOrder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Picks the side for each string method of {@code Intrinsics} that is not plainly short. The JDK
 * gets a call that finds no {@link Headroom} for setting up, or that runs out of heap or stack on
 * the way to Rust, as it may need less. So this class has no static initializer.
 */
public final class StringRouter {
  /**
   * Fewer chars go to the JDK, and load nothing. It is 0 until the properties are read, and stays
   * so if they send every call to Rust.
   */
  public static int changeFrom;

  /** The same for {@code lastIndexOf}. */
  public static int findLastFrom;

  /** The same for {@code indexOf}. */
  public static int findFrom;

  private static boolean allInRust;

  /** Why Rust is not in use, or null. It may be stale. */
  private static @Nullable String problem;

  private static boolean lacksLibrary;

  private StringRouter() {}

  public static String toLowerCase(String s, Locale locale) {
    String result = toCase(s, locale, false);
    return result != null ? result : s.toLowerCase(locale);
  }

  public static String toUpperCase(String s, Locale locale) {
    String result = toCase(s, locale, true);
    return result != null ? result : s.toUpperCase(locale);
  }

  public static String replace(String s, char from, char to) {
    if (goesToRust(s.length(), changeFrom) && from != to && (allInRust || !mayNarrow(from, to))) {
      try {
        String result = StringJobs.replace(Strings.STORAGE.value(s), isLatin1(s), from, to);
        if (result != null) {
          return result.isEmpty() ? s : result;
        }
      } catch (VirtualMachineError e) {
        // The JDK tries next.
      }
    }
    return s.replace(from, to);
  }

  @SuppressWarnings("ReferenceEquality")
  public static boolean equalsIgnoreCase(String s, @Nullable String other) {
    int length = s.length();
    if (other == null || other.length() != length) {
      return false;
    } else if (goesToRust(length, changeFrom) && s != other) {
      try {
        int verdict = compare(s, other, length);
        if (verdict != DECLINED) {
          return verdict == 1;
        }
      } catch (VirtualMachineError e) {
        // The JDK tries next.
      }
    }
    return s.equalsIgnoreCase(other);
  }

  public static int indexOf(String s, String part, int from) {
    int start = Math.max(from, 0);
    if (part != null && goesToRust(s.length() - start, findFrom) && !part.isEmpty()) {
      try {
        int found = find(s, part, start);
        if (found != DECLINED) {
          return found;
        }
      } catch (VirtualMachineError e) {
        // The JDK tries next.
      }
    }
    return s.indexOf(part, from);
  }

  public static int lastIndexOf(String s, int ch, int from) {
    int i = Math.min(from, s.length() - 1);
    if (i >= 0 && Character.isBmpCodePoint(ch)) {
      for (int stop = Math.max(i - findLastFrom, -1); i > stop; i--) {
        if (s.charAt(i) == ch) {
          return i;
        }
      }
    }
    return lastIndexOfFar(s, ch, i);
  }

  private static int lastIndexOfFar(String s, int ch, int start) {
    if (goesToRust(start + 1, findLastFrom)) {
      try {
        int found = findLast(s, ch, start);
        if (found != DECLINED) {
          return found;
        }
      } catch (VirtualMachineError e) {
        // The JDK tries next.
      }
    }
    return s.lastIndexOf(ch, start);
  }

  /** Sets up all that a call can need, or throws. Says where long strings go, for the status. */
  public static String describe() {
    configure();
    if (Library.isAvailable()) {
      start();
    }
    if (Settings.current().route() == Settings.Route.JDK) {
      return "in the JDK, as oxcopy.route says";
    }
    return StringLinks.ready
        ? "in Rust; bytes given to it: " + bytesRead()
        : "in the JDK, as " + (problem != null ? problem : "there is no native library");
  }

  /** How many bytes Rust was given. The library must be available. */
  public static long bytesRead() {
    return Utf8Natives.stringBytesRead();
  }

  private static @Nullable String toCase(String s, Locale locale, boolean upper) {
    if (locale == null || !goesToRust(s.length(), changeFrom)) {
      return null;
    }
    try {
      String result = StringJobs.toCase(Strings.STORAGE.value(s), isLatin1(s), locale, upper);
      return result != null && result.isEmpty() ? s : result;
    } catch (VirtualMachineError e) {
      return null;
    }
  }

  private static int compare(String s, String other, int length) {
    if (allInRust) {
      return NativeStrings.equalsIgnoreCase(s, other) ? 1 : 0;
    }
    int near = StringDefaults.NEAR_COMPARE;
    if (isLatin1(s) != isLatin1(other)
        || Character.isSurrogate(s.charAt(near - 1))
        || Character.isSurrogate(other.charAt(near - 1))) {
      return DECLINED;
    }
    return s.regionMatches(true, 0, other, 0, near)
        ? StringOffload.equalsIgnoreCase(
            Strings.STORAGE.value(s), 0, Strings.STORAGE.value(other), 0, length, isLatin1(s))
        : 0;
  }

  private static int find(String s, String part, int from) {
    int near = allInRust ? 0 : StringDefaults.NEAR_FIND;
    if (near > 0) {
      if (part.length() > StringDefaults.LONGEST_PART) {
        return DECLINED;
      }
      int found = NearSearch.indexOf(s, from + near + part.length(), part, from);
      if (found >= 0) {
        return found;
      }
    }
    return StringJobs.indexOf(Strings.STORAGE.value(s), isLatin1(s), part, from + near);
  }

  private static int findLast(String s, int ch, int from) {
    boolean latin1 = isLatin1(s);
    if (allInRust) {
      return NativeStrings.lastIndexOf(s, ch, from);
    } else if (ch >>> (latin1 ? Byte.SIZE : Character.SIZE) != 0
        || ByteOrder.nativeOrder() != ByteOrder.LITTLE_ENDIAN) {
      return DECLINED;
    }
    byte[] value = Strings.STORAGE.value(s);
    int near = StringDefaults.nearFindLast(Steps.DOWNCALLS) >> (latin1 ? 0 : 1);
    int most = from < 2 * near ? from : near;
    int at = NearSearch.lastIndexOf(value, latin1, (char) ch, from, most);
    return at < 0 || s.charAt(at) == ch ? at : StringJobs.lastIndexOf(value, latin1, (char) ch, at);
  }

  /** Rust's result would then be copied again, which costs more than Rust gains. */
  private static boolean mayNarrow(char from, char to) {
    return from > 0xFF && to <= 0xFF;
  }

  private static boolean isLatin1(String s) {
    return Strings.STORAGE.isLatin1(s);
  }

  /**
   * Reads the properties on the first call, and loads the library on the first long one.
   *
   * @param from one of the three thresholds
   */
  private static boolean goesToRust(int length, int from) {
    if (from == 0 && !allInRust && !(trySetUp(false) && allInRust)) {
      return false;
    }
    return length >= from
        && (StringLinks.ready || (isWorthStarting() && trySetUp(true) && StringLinks.ready));
  }

  private static boolean isWorthStarting() {
    return problem == null || (lacksLibrary && Library.mayBeAvailable());
  }

  private static boolean trySetUp(boolean withRust) {
    try {
      if (!Headroom.isEnough()) {
        return false;
      } else if (withRust) {
        start();
      } else {
        configure();
      }
      return true;
    } catch (RuntimeException | Error e) {
      // The JDK can serve this call, and a later one tries again.
      Headroom.rest();
      return false;
    }
  }

  private static void start() {
    try {
      StringLinks.start();
    } catch (UnsatisfiedLinkError e) {
      lacksLibrary = !Library.isAvailable();
      problem = e.getMessage();
    }
  }

  private static void configure() {
    Settings.Route route = Settings.current().route();
    boolean downcalls = Settings.current().textUsesDowncalls();
    allInRust = route == Settings.Route.NATIVE;
    if (!allInRust) {
      boolean auto = route == Settings.Route.AUTO;
      changeFrom = auto ? StringDefaults.changeFrom(downcalls) : Integer.MAX_VALUE;
      findLastFrom = auto ? StringDefaults.FIND_LAST_FROM : Integer.MAX_VALUE;
      findFrom = auto ? StringDefaults.FIND_FROM : Integer.MAX_VALUE;
    }
  }
}
