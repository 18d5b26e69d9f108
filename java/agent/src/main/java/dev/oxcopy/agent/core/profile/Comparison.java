package dev.oxcopy.agent.core.profile;

import org.jspecify.annotations.Nullable;

/**
 * Times the JDK beside Rust for one replacement.
 *
 * <p>Runs of calls go to either side at random, so both meet the same data, the same JIT and the
 * same load. A sample of the calls is timed, from the hook to the return of the JDK's method.
 */
public final class Comparison {
  /**
   * The index of the replacement whose call is being timed, plus one. The JDK's methods test it as
   * they return, so there is only one, and a later sample takes the place of an unfinished one.
   */
  private static int[] timed = new int[1];

  private static volatile @Nullable Sample sample;

  /** Calls of this size are all timed, and shorter ones in proportion. */
  private static final int LONG_CALL = 16 << 10;

  /** What a call's fixed cost counts for, in bytes or chars. */
  private static final int CALL = 256;

  // A longer sample is of a call that threw, and was stopped by the return of a later one.
  private static final long MOST_NANOS = 200_000;
  private static final long MOST_NANOS_EACH = 100;

  private record Sample(
      Comparison owner, Stopwatch watch, int start, boolean rust, long size, double work) {}

  private final int index;
  private Totals totals = Totals.NONE;

  public Comparison(int index) {
    this.index = index;
  }

  /** Takes the cell that the JDK's methods test, and returns what they are to run. */
  public static Runnable connect(int[] cell) {
    // These calls load all that a hook will need.
    Comparison unread = new Comparison(0);
    unread.choosesRust(LONG_CALL);
    returned();
    unread.addJdk(1);
    unread.addTwin(1, 1);
    timed = cell;
    return new Runnable() {
      @Override
      public void run() {
        returned();
      }
    };
  }

  /** What the rewritten methods pass as they return. */
  public int mark() {
    return index + 1;
  }

  /** Picks the side for a call, and may start to time it. */
  public boolean choosesRust(long size) {
    Stopwatch watch = Stopwatch.own();
    boolean rust = (watch.sides >>> index & 1) != 0;
    long chance = Math.min(size + CALL, LONG_CALL);
    if ((watch.random() & (LONG_CALL - 1)) < chance) {
      double work = (double) (size + CALL) * LONG_CALL / (double) chance;
      add(rust, new Totals.Side(work, 0, 0, 0), 0);
      if (size >= LONG_CALL || (watch.random() & 3) == 0) {
        watch.sides = watch.random();
      }
      sample = new Sample(this, watch, watch.starts + 1, rust, size, work);
      timed[0] = mark();
      watch.start();
    }
    return rust;
  }

  /** Ends the call that this thread is timing, if there is one. */
  @SuppressWarnings("ReferenceEquality")
  public static void returned() {
    Sample last = sample;
    if (last == null || last.watch.thread != Thread.currentThread()) {
      return;
    }
    long nanos = last.watch.starts == last.start ? last.watch.stop() : 0;
    sample = null;
    timed[0] = 0;
    if (nanos > 0 && nanos < MOST_NANOS + MOST_NANOS_EACH * last.size) {
      double allNanos = nanos * last.work / (double) (last.size + CALL);
      last.owner.add(last.rust, new Totals.Side(0, 1, last.work, allNanos), 0);
    }
  }

  /** For a replacement that leaves all calls to the JDK: its work is measured by the JDK's time. */
  public void addJdk(long nanos) {
    add(false, new Totals.Side((double) nanos, 0, 0, 0), 0);
  }

  /** For the same: some of that work, which Rust has done a second time. */
  public synchronized void addTwin(long jdkNanos, long rustNanos) {
    add(false, new Totals.Side(0, 1, (double) jdkNanos, (double) jdkNanos), 0);
    add(true, new Totals.Side(0, 1, (double) jdkNanos, (double) rustNanos), rustNanos);
  }

  synchronized Totals totals() {
    return totals;
  }

  private synchronized void add(boolean rust, Totals.Side more, long wastedNanos) {
    totals =
        new Totals(
            rust ? totals.jdk() : totals.jdk().plus(more, 1),
            rust ? totals.rust().plus(more, 1) : totals.rust(),
            totals.wastedNanos() + wastedNanos);
  }
}
