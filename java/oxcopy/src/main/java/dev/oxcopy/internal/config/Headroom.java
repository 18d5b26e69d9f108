package dev.oxcopy.internal.config;

import org.jspecify.annotations.Nullable;

/**
 * Whether there is room to set a part of oxcopy up just now.
 *
 * <p>Setting up initializes classes of the JDK as well as ours, and a class whose initializer runs
 * out of stack or heap is lost to the whole application. So nothing is begun without room, and the
 * classes that a call meets before this check have no static initializer.
 */
public final class Headroom {
  /** Loading and linking need about half of this, and keep a quarter. */
  private static final int MIN_HEAP = 8 << 20;

  /**
   * A full heap still shows up to a twelfth as free: survivor space, or the collector's reserve.
   */
  private static final int HEAP_SHARE = 8;

  /** Frames of {@link #descend}. They take twice the stack that setting up does, or more. */
  private static final int FRAMES = 300;

  /** The same for what one slice of a copy can need beyond another. */
  private static final int SLICE_FRAMES = 32;

  /** A failed attempt takes as long as many calls, so these many skip the next one. */
  private static final int REST = 256;

  /** A lost update only moves the next attempt. */
  private static int resting;

  @SuppressWarnings("unused") // Storing an allocation keeps the JIT from removing it.
  private static volatile @Nullable Object trial;

  private static final class Silence implements Thread.UncaughtExceptionHandler {
    @Override
    public void uncaughtException(Thread thread, Throwable callerMeetsItToo) {}
  }

  private Headroom() {}

  /** For a call that the JDK can serve instead: whether there is room with no collection. */
  public static boolean isEnough() {
    if (resting > 0) {
      resting--;
      return false;
    } else if (hasStack(FRAMES) && hasHeap()) {
      return true;
    }
    rest();
    return false;
  }

  /**
   * The JDK generates classes for method handles at any later call, and again if one overflows the
   * stack in its initializer. But the JVM then makes this error at the same depth, and if that were
   * the first, the error's own class would be lost.
   */
  static void initializeErrors() {
    trial = new ExceptionInInitializerError();
    trial = null;
  }

  /** Makes {@link #isEnough} false for the next few calls. */
  public static void rest() {
    resting = REST;
  }

  /** For a call that has no other way: throws the JVM's own error if there is no room. */
  public static void require() {
    require(MIN_HEAP / 2);
  }

  /**
   * The same before a class's fields, annotations or class file are read. That can run a class
   * loader, and initialize a proxy class or a handler of URLs.
   */
  public static void requireForReflection() {
    require(MIN_HEAP / 16);
  }

  private static void require(int bytes) {
    requireStack();
    if (!hasHeap()) {
      // What fills the heap may be garbage, and only allocating tells.
      trial = new byte[64][bytes / 64];
      trial = null;
    }
  }

  /**
   * If this thread's stack is too short for a set-up, runs that on a thread of its own first. The
   * caller then makes its own attempt, which finds the work done or meets the same error.
   */
  public static void lendStack(Runnable setUp) {
    if (hasStack(FRAMES) || !hasStackForSlices()) {
      return;
    }
    Thread thread = new Thread(null, setUp, "oxcopy-set-up", 1 << 20, false);
    thread.setUncaughtExceptionHandler(new Silence());
    thread.setDaemon(true);
    thread.start();
    try {
      // The wait has a limit, as the caller may hold a lock of the class loader's.
      thread.join(10_000);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Throws {@link StackOverflowError} if this thread is near the end of its stack. */
  public static void requireStack() {
    if (!hasStack(FRAMES)) {
      throw new StackOverflowError();
    }
  }

  /** Whether a copy that gets through its first slice has the stack for the others. */
  public static boolean hasStackForSlices() {
    return hasStack(SLICE_FRAMES);
  }

  /** Whether the heap has room with no collection. */
  public static boolean hasHeap() {
    Runtime runtime = Runtime.getRuntime();
    long max = runtime.maxMemory();
    return max - runtime.totalMemory() + runtime.freeMemory()
        >= Math.max(MIN_HEAP, max / HEAP_SHARE);
  }

  private static boolean hasStack(int frames) {
    try {
      // The result is used, so that the JIT keeps the calls. It is always odd.
      return descend(frames, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12) != 0;
    } catch (VirtualMachineError overflow) {
      return false;
    }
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
