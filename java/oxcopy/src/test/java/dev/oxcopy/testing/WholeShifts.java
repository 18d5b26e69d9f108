package dev.oxcopy.testing;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.Oxcopy;

/**
 * Shifts an array while the {@code heap} fills up, or at each depth back from the end of the {@code
 * stack}. A shift must be whole, or overflow the stack before it has begun. Prints how many were
 * whole.
 */
public final class WholeShifts {
  private static final int BY = 64 << 10;
  private static final int[] DATA = new int[6 << 20];

  private static volatile boolean filling;
  private static Object[] ballast;
  private static int whole;
  private static int broken;

  private WholeShifts() {}

  public static void main(String[] args) throws InterruptedException {
    Oxcopy.status();
    for (int i = 0; i < DATA.length; i++) {
      DATA[i] = i % (2 * BY);
    }
    shift(false);
    shift(true);
    if (args[0].equals("heap")) {
      whileTheHeapFills();
    } else {
      for (int round = 0; round < 4; round++) {
        dive(new int[] {4}, round % 2 == 0);
      }
    }
    System.out.print(whole + " whole, " + broken + " broken");
  }

  private static void whileTheHeapFills() throws InterruptedException {
    for (int round = 0; round < 4; round++) {
      filling = true;
      Thread filler = new Thread(WholeShifts::fill);
      filler.start();
      for (int after = 3; after > 0; after -= filling ? 0 : 1) {
        shift(round % 2 == 0);
      }
      ballast = null;
      filler.join();
      System.gc();
    }
  }

  private static void fill() {
    for (int size = 1 << 18; size > 0; size /= 64) {
      try {
        while (true) {
          Object[] more = new Object[size];
          more[0] = ballast;
          ballast = more;
        }
      } catch (OutOfMemoryError expected) {
        // Full.
      }
    }
    filling = false;
  }

  private static void dive(int[] left, boolean routed) {
    try {
      dive(left, routed);
    } catch (StackOverflowError e) {
      // The end of the stack.
    }
    if (left[0] > 0 && shift(routed)) {
      left[0]--;
    }
  }

  /**
   * The data repeats, so a whole shift flips each block. This calls nothing else that could fail.
   */
  private static boolean shift(boolean routed) {
    int length = DATA.length - BY;
    int before = DATA[0];
    int expected = before;
    try {
      if (routed) {
        Intrinsics.arraycopy(DATA, BY, DATA, 0, length);
      } else {
        NativeIntrinsics.arraycopy(DATA, BY, DATA, 0, length);
      }
      for (int i = length; i < DATA.length; i++) {
        DATA[i] ^= BY;
      }
      expected ^= BY;
      whole++;
    } catch (StackOverflowError notBegun) {
      // Nothing may have moved.
    }
    for (int i = 0; i < DATA.length; i += 255) {
      if (DATA[i] != ((i % (2 * BY)) ^ expected)) {
        broken++;
        break;
      }
    }
    return expected != before;
  }
}
