package dev.oxcopy.agent.core.work;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Counts one hook's calls and bytes exactly, and its time from a sample. It never locks, allocates
 * or loads a class, which {@code LongAdder} does when threads first collide.
 */
public final class Meter {
  /** Reading the clock would show in a short call. A prime doesn't fall in step with a loop. */
  private static final int TIME_ONE_IN = 31;

  /** Calls on this many bytes or chars are all timed. */
  private static final int LONG_CALL = 16 << 10;

  private static final long UNTIMED = Long.MIN_VALUE;

  // Each thread adds to one stripe. A stripe fills two cache lines, which CPUs fetch as a pair.
  private static final int STRIPES = 64;
  private static final int STRIDE = 16;

  private static final int CALLS = 0;
  private static final int DECLINED = 1;
  private static final int BYTES = 2;
  private static final int NANOS = 3;

  private final AtomicLongArray cells = new AtomicLongArray(STRIPES * STRIDE);

  /** Starts a call on about {@code size} bytes or chars. Pass the result to {@link #end}. */
  long begin(int size) {
    long calls = cells.incrementAndGet(stripe() + CALLS);
    return size >= LONG_CALL || calls % TIME_ONE_IN == 0 ? System.nanoTime() : UNTIMED;
  }

  /** Ends a call that got through so many bytes, which is none if it declined. */
  void end(long begun, int size, long bytes) {
    int stripe = stripe();
    if (begun != UNTIMED) {
      long nanos = System.nanoTime() - begun;
      cells.getAndAdd(stripe + NANOS, size >= LONG_CALL ? nanos : nanos * TIME_ONE_IN);
    }
    cells.getAndAdd(stripe + (bytes == 0 ? DECLINED : BYTES), Math.max(bytes, 1));
  }

  public long calls() {
    return sum(CALLS);
  }

  public long declined() {
    return sum(DECLINED);
  }

  public long bytes() {
    return sum(BYTES);
  }

  public long nanos() {
    return sum(NANOS);
  }

  private long sum(int field) {
    long sum = 0;
    for (int cell = field; cell < cells.length(); cell += STRIDE) {
      sum += cells.get(cell);
    }
    return sum;
  }

  private static int stripe() {
    return (int) (Thread.currentThread().getId() & (STRIPES - 1)) * STRIDE;
  }
}
