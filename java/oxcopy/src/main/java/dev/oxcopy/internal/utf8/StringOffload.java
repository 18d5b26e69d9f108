package dev.oxcopy.internal.utf8;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Rust's string methods for code that has a way of its own: the agent's hooks in the JDK. Each may
 * decline. A {@code value} is a string's own array, which nothing may write, and indexes count
 * chars.
 *
 * <p>{@link #start} must have returned before any other method is called.
 */
public final class StringOffload {
  /** In place of an index or a verdict: the JDK must do this call. */
  public static final int DECLINED = -2;

  /** In place of a new string: the JDK would return the old one. No change makes a string empty. */
  public static final String UNCHANGED = "";

  private StringOffload() {}

  /**
   * Loads the library and tests its string methods.
   *
   * @throws UnsatisfiedLinkError if they can't be used
   */
  public static void start() {
    StringLinks.start();
  }

  /** Null declines. One char is always declined, as that is how Rust learns the JDK's mappings. */
  public static @Nullable String toCase(
      byte[] value, boolean latin1, Locale locale, boolean upper) {
    return value.length <= Character.BYTES ? null : StringJobs.toCase(value, latin1, locale, upper);
  }

  /** The two chars must differ. Null declines. */
  public static @Nullable String replace(byte[] value, boolean latin1, char from, char to) {
    return StringJobs.replace(value, latin1, from, to);
  }

  /** 1 if two ranges of one form are equal but for case, and else 0. */
  public static int equalsIgnoreCase(
      byte[] a, int aFrom, byte[] b, int bFrom, int count, boolean latin1) {
    // The JDK has vectors for chars that are the same, and the first that are not often settle it.
    int shift = latin1 ? 0 : 1;
    int aEnd = (aFrom + count) << shift;
    int same =
        Arrays.mismatch(a, aFrom << shift, aEnd, b, bFrom << shift, (bFrom + count) << shift);
    if (same < 0) {
      return 1;
    }
    int at = same >> shift;
    int verdict =
        StringJobs.equalsIgnoreCase(
            Strings.charAt(a, latin1, aFrom + at), Strings.charAt(b, latin1, bFrom + at));
    return verdict != 1
        ? verdict
        : StringJobs.equalsIgnoreCase(a, aFrom + at, b, bFrom + at, count - at, latin1);
  }
}
