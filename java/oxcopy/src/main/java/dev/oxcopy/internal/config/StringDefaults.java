package dev.oxcopy.internal.config;

/**
 * The lengths in chars at which a string method changes sides. Reading them loads nothing.
 *
 * <p>A search may end at once, however long its string. So Java does its start, for about as long
 * as a call into Rust would take, and Rust the rest.
 */
public final class StringDefaults {
  /** {@code lastIndexOf} reads so many chars one by one, and then words. */
  public static final int FIND_LAST_FROM = 48;

  /** From here {@code indexOf} makes up for the call. The JDK's own has vectors of 16 bytes. */
  public static final int FIND_FROM = 8 << 10;

  /** The JDK searches so many chars first. */
  public static final int NEAR_FIND = 2 << 10;

  /** A longer part is left to the JDK. */
  public static final int LONGEST_PART = 256;

  /** The JDK compares so many chars first. */
  public static final int NEAR_COMPARE = 8;

  private StringDefaults() {}

  /**
   * For case, {@code replace} and {@code equalsIgnoreCase}. A text in which nothing changes is the
   * last to draw level.
   */
  public static int changeFrom(boolean downcalls) {
    return downcalls ? 48 : 96;
  }

  /** {@code lastIndexOf} reads words for so many bytes, and then leaves Rust no fewer. */
  public static int nearFindLast(boolean downcalls) {
    return downcalls ? 96 : 160;
  }
}
