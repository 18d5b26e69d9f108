package dev.oxcopy.internal.config;

/**
 * Whether there is room to load the library just now.
 *
 * <p>Loading initializes classes of the JDK as well as ours, and a class whose initializer runs out
 * of stack or heap is lost to the whole application. So a call that comes at such a time stays in
 * the JDK, and leaves the loading to a later one.
 */
public final class Headroom {
  /** Loading and linking keep about a quarter of this. */
  private static final long MIN_HEAP = 8 << 20;

  /**
   * A full heap still shows up to a twelfth as free: survivor space, or the collector's reserve.
   */
  private static final int HEAP_SHARE = 8;

  /** Frames of {@link #descend}. They take twice the stack that loading does, or more. */
  private static final int FRAMES = 300;

  /** A probe that overflows takes as long as many calls, so these many skip the next one. */
  private static final int REST = 256;

  /** A lost update only moves the next probe. */
  private static int resting;

  private Headroom() {}

  /** Whether this thread has the stack, and the heap has the room. */
  public static boolean isEnough() {
    if (resting > 0) {
      resting--;
      return false;
    }
    if (!hasHeap()) {
      return false;
    }
    try {
      requireStack();
      return true;
    } catch (StackOverflowError e) {
      resting = REST;
      return false;
    }
  }

  /** Throws what the JVM would, if this thread lacks the stack or the heap lacks the room. */
  public static void require() {
    requireStack();
    if (!hasHeap()) {
      throw new OutOfMemoryError("Java heap space: too little is free to set oxcopy up");
    }
  }

  /** Throws {@link StackOverflowError} if this thread is near the end of its stack. */
  public static void requireStack() {
    // The result is used, so that the JIT keeps the calls. It is always odd.
    if (descend(FRAMES, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12) == 0) {
      throw new AssertionError();
    }
  }

  /** Whether the heap has room with no collection. */
  public static boolean hasHeap() {
    Runtime runtime = Runtime.getRuntime();
    long max = runtime.maxMemory();
    return max - runtime.totalMemory() + runtime.freeMemory()
        >= Math.max(MIN_HEAP, max / HEAP_SHARE);
  }

  /** Its arguments outlive the inner call, so that a compiled frame is large too. */
  private static long descend(
      int frames,
      long a,
      long b,
      long c,
      long d,
      long e,
      long f,
      long g,
      long h,
      long i,
      long j,
      long k,
      long l) {
    long below = frames == 0 ? 0 : descend(frames - 1, b, c, d, e, f, g, h, i, j, k, l, a + 1);
    return 1 | ((((((((((((below ^ a) * b) ^ c) * d) ^ e) * f) ^ g) * h) ^ i) * j) ^ k) * l);
  }
}
