package dev.oxcopy.agent.core.report;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts one hook's calls and bytes exactly. It never locks, allocates or loads a class, which
 * {@code LongAdder} does when threads first collide.
 */
public final class Meter {
  // Each thread adds to one stripe. A stripe fills two cache lines, which CPUs fetch as a pair.
  private static final int STRIPES = 64;
  private static final int STRIDE = 16;

  private static final int OWNER = 0;
  private static final int CALLS = 1;
  private static final int DECLINED = 2;
  private static final int BYTES = 3;
  private static final int FIELDS = 4;

  /**
   * The counts of the first thread to use each stripe. It needs no atomic addition, two of which
   * would be a fifth of a call on a few bytes.
   */
  private final long[] owners = new long[STRIPES * STRIDE];

  /** An {@code AtomicLongArray} would link a {@code VarHandle}, which costs a start-up much. */
  private final AtomicLong[] others = new AtomicLong[STRIPES * FIELDS];

  public Meter() {
    for (int i = 0; i < others.length; i++) {
      others[i] = new AtomicLong();
    }
  }

  /** Counts a call that got through so many bytes. */
  public void count(long bytes) {
    add(CALLS, 1);
    add(BYTES, bytes);
  }

  /** The same for a hook that may decline, and has if it got through no bytes. */
  public void countOrDecline(long bytes) {
    add(CALLS, 1);
    add(bytes == 0 ? DECLINED : BYTES, Math.max(bytes, 1));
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

  private void add(int field, long amount) {
    long thread;
    try {
      thread = Thread.currentThread().getId();
    } catch (RuntimeException e) {
      // An application can override it, and JDK 17 has no final method to ask instead.
      others[field].addAndGet(amount);
      return;
    }
    int stripe = (int) (thread & (STRIPES - 1));
    if (owners[stripe * STRIDE + OWNER] == thread) {
      owners[stripe * STRIDE + field] += amount;
    } else {
      addAsOther(thread, stripe, field, amount);
    }
  }

  private void addAsOther(long thread, int stripe, int field, long amount) {
    if (owners[stripe * STRIDE + OWNER] == 0
        && others[stripe * FIELDS + OWNER].compareAndSet(0, thread)) {
      owners[stripe * STRIDE + OWNER] = thread;
    }
    others[stripe * FIELDS + field].addAndGet(amount);
  }

  private long sum(int field) {
    long sum = 0;
    for (int stripe = 0; stripe < STRIPES; stripe++) {
      sum += others[stripe * FIELDS + field].get() + owners[stripe * STRIDE + field];
    }
    return sum;
  }
}
