package dev.oxcopy.internal.utf8;

/**
 * How far a job got, in one {@code long}. Rust counts bytes, and {@link #scaled} turns those into
 * the elements of the source and the destination.
 */
final class Step {
  /** That of a job that could not start. */
  static final long NONE = 0;

  private static final long WIDE = 1L << 63;
  private static final long STOPPED = 1L << 31;

  private Step() {}

  /** The input taken. The rest is a character that was cut, had no room, or was refused. */
  static int read(long step) {
    return (int) step & Integer.MAX_VALUE;
  }

  /** The output written, or what a job that only counts has counted. */
  static int made(long step) {
    return (int) (step >>> 32) & Integer.MAX_VALUE;
  }

  /** Whether a decoded char is beyond Latin1. */
  static boolean isWide(long step) {
    return (step & WIDE) != 0;
  }

  /** Whether the job refuses what comes next. */
  static boolean isStopped(long step) {
    return (step & STOPPED) != 0;
  }

  /** Two steps, one after the other. Neither sum may overflow. */
  static long plus(long first, long second) {
    long flags = WIDE | STOPPED;
    return ((first & ~flags) + (second & ~flags)) | ((first | second) & flags);
  }

  static long scaled(long step, int readShift, int madeShift) {
    return (step & (WIDE | STOPPED))
        | (long) (made(step) >> madeShift) << 32
        | read(step) >> readShift;
  }
}
