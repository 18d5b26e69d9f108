package dev.oxcopy.internal.utf8;

import org.jspecify.annotations.Nullable;

/** The claim on one slot of {@link Scratch} memory. */
@SuppressWarnings("unused") // The padding keeps each flag on a pair of cache lines of its own.
final class Slot {
  /**
   * 1 while it is claimed. The claimant stores the 0 itself, in a {@code finally}: any call could
   * overflow the stack, and leave the slot taken for good.
   */
  volatile int taken;

  private final int index;
  private @Nullable Scratch scratch;

  private long p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12;

  Slot(int index) {
    this.index = index;
  }

  /** Only for the thread that has claimed it. */
  Scratch scratch() {
    if (scratch == null) {
      scratch = new Scratch(index);
    }
    return scratch;
  }
}
