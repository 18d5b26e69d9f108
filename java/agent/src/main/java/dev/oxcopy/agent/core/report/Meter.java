package dev.oxcopy.agent.core.report;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Counts one hook's calls and bytes exactly, and its time from a sample. It never locks, allocates
 * or loads a class, which {@code LongAdder} does when threads first collide.
 */
public final class Meter {
  /** What {@link #begin} returns for a call that is counted but not timed. */
  public static final long UNTIMED = 0;

  /** Calls on this many bytes or chars are all timed. */
  private static final int LONG_CALL = 16 << 10;

  /** Reading the clock would show in a short call. A prime doesn't fall in step with a loop. */
  private static final int TIME_ONE_IN = 31;

  /** A timed call's token is the clock, with the number of calls that it stands for below it. */
  private static final int WEIGHT_BITS = 5;

  private static final int WEIGHT_MASK = (1 << WEIGHT_BITS) - 1;

  // Each thread adds to one stripe. A stripe fills two cache lines, which CPUs fetch as a pair.
  private static final int STRIPES = 64;
  private static final int STRIDE = 16;

  private static final int OWNER = 0;
  private static final int CALLS = 1;
  private static final int DECLINED = 2;
  private static final int BYTES = 3;
  private static final int NANOS = 4;

  /**
   * The counts of the first thread to use each stripe. It needs no atomic addition, two of which
   * would be a fifth of a call on a few bytes.
   */
  private final long[] owners = new long[STRIPES * STRIDE];

  private final AtomicLongArray others = new AtomicLongArray(STRIPES * STRIDE);

  /** Starts a call on about {@code size} bytes or chars. Pass the result to {@link #end}. */
  public long begin(int size) {
    return begin(size >= LONG_CALL);
  }

  /** Starts a call that is timed, or else one that is timed only if it falls in the sample. */
  public long begin(boolean isLong) {
    int calls = (int) add(CALLS, 1);
    int weight = isLong ? 1 : calls % TIME_ONE_IN == 0 ? TIME_ONE_IN : 0;
    return weight == 0 ? UNTIMED : System.nanoTime() << WEIGHT_BITS | weight;
  }

  /** Ends a call that got through so many bytes. */
  public void end(long begun, long bytes) {
    if (begun != UNTIMED) {
      long nanos = ((System.nanoTime() << WEIGHT_BITS) - (begun & ~WEIGHT_MASK)) >> WEIGHT_BITS;
      add(NANOS, nanos * (begun & WEIGHT_MASK));
    }
    add(BYTES, bytes);
  }

  /** The same for a hook that may decline, and has if it got through no bytes. */
  public void endOrDecline(long begun, long bytes) {
    end(begun, bytes);
    if (bytes == 0) {
      add(DECLINED, 1);
    }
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

  private long add(int field, long amount) {
    long thread;
    try {
      thread = Thread.currentThread().getId();
    } catch (RuntimeException e) {
      // An application can override it, and JDK 17 has no final method to ask instead.
      return others.addAndGet(field, amount);
    }
    int stripe = (int) (thread & (STRIPES - 1)) * STRIDE;
    if (owners[stripe + OWNER] != thread) {
      return addAsOther(thread, stripe, field, amount);
    }
    owners[stripe + field] += amount;
    return owners[stripe + field];
  }

  private long addAsOther(long thread, int stripe, int field, long amount) {
    if (owners[stripe + OWNER] == 0 && others.compareAndSet(stripe + OWNER, 0, thread)) {
      owners[stripe + OWNER] = thread;
    }
    return others.addAndGet(stripe + field, amount);
  }

  private long sum(int field) {
    long sum = 0;
    for (int cell = field; cell < owners.length; cell += STRIDE) {
      sum += others.get(cell) + owners[cell];
    }
    return sum;
  }
}
