package dev.oxcopy.internal.copy;

import dev.oxcopy.internal.config.Headroom;

/**
 * Cuts a big copy into slices and puts them in order, whichever side moves them. Other threads then
 * wait at a safepoint for one slice, not for the whole copy.
 */
final class Slices {
  /** Moves elements of an array or a string. It must succeed with no heap left. */
  interface Mover {
    /**
     * Moves {@code count} elements, of a copy of {@code whole}, as if through a temporary array.
     */
    void move(Object src, int srcPos, Object dest, int destPos, int count, int whole);
  }

  private Slices() {}

  /** Carries out a valid copy, {@code slice} elements at a time. */
  static void copy(
      Object src, int srcPos, Object dest, int destPos, int length, int slice, Mover mover) {
    // A later slice can need more stack than the first, if the JIT drops its code in between. Only
    // a single step is whole or not begun when there is none to spare.
    int step = length <= slice || Headroom.hasStackForSlices() ? slice : length;
    // A shift to the right must start at the back, or it would overwrite what it has yet to read.
    boolean descending = src == dest && destPos > srcPos;
    // The step varies, so the JIT doesn't take this for a counted loop and drop its safepoint.
    for (int left = length; left > 0; ) {
      int count = Math.min(left, step);
      int at = descending ? left - count : length - left;
      mover.move(src, srcPos + at, dest, destPos + at, count, length);
      left -= count;
    }
  }
}
