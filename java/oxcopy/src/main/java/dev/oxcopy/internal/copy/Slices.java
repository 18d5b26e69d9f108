package dev.oxcopy.internal.copy;

/**
 * Cuts a big copy into slices and puts them in order, whichever side moves them. Other threads then
 * wait at a safepoint for one slice, not for the whole copy.
 */
final class Slices {
  /** Moves one slice, as if through a temporary array. {@code src} is an array or a string. */
  interface Mover {
    void move(Object src, int srcPos, Object dest, int destPos, int count, long wholeBytes);
  }

  private Slices() {}

  /** Carries out a valid copy of elements of {@code width} bytes, {@code slice} bytes at a time. */
  static void copy(
      Object src,
      int srcPos,
      Object dest,
      int destPos,
      int length,
      int width,
      long slice,
      Mover mover) {
    // A shift to the right must start at the back, or it would overwrite what it has yet to read.
    boolean descending = src == dest && destPos > srcPos;
    // The step varies, so the JIT doesn't take this for a counted loop and drop its safepoint.
    for (int left = length; left > 0; ) {
      int count = (int) Math.min(left, slice / width);
      int at = descending ? left - count : length - left;
      mover.move(src, srcPos + at, dest, destPos + at, count, (long) length * width);
      left -= count;
    }
  }
}
