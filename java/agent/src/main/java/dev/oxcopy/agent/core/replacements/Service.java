package dev.oxcopy.agent.core.replacements;

import dev.oxcopy.agent.Loading;
import dev.oxcopy.agent.core.profile.Comparison;
import dev.oxcopy.agent.core.report.Kind;
import dev.oxcopy.agent.core.report.Meter;
import org.jspecify.annotations.Nullable;

/** What a worker needs besides its call: whether to take it, and where to count it. */
public final class Service {
  /** Links an idle replacement for the calling thread, if this is a safe moment. */
  public interface Waker {
    void wake();
  }

  /** The bytes or chars that the JDK does before a replacement is linked. Less could not gain. */
  public static final int IDLE_WORK = 64 << 10;

  /** After a moment that was not safe, the next try comes after twice the work, up to this. */
  private static final int MOST_IDLE_WORK = 16 << 20;

  private static final int CLOSED = 0;
  private static final int IDLE = 1;
  private static final int TESTING = 2;
  private static final int OPEN = 3;

  public final Kind kind;

  /** Null unless this is a profile. */
  public final @Nullable Comparison comparison;

  private final Thread linker;
  private final Waker waker;
  private volatile int state = CLOSED;

  /** Set before the state is. */
  private Meter meter;

  // Threads race for these two. A lost update only moves the linking.
  private long idleWork;
  private int wakeAt = IDLE_WORK;

  public Service(Kind kind, Thread linker, Waker waker, @Nullable Comparison comparison) {
    this.kind = kind;
    this.linker = linker;
    this.waker = waker;
    this.comparison = comparison;
  }

  /**
   * Whether Rust is to take a call on about so many bytes or chars. A worker asks this first, and
   * touches nothing of the library's unless it is true.
   *
   * <p>In a profile it is true for half of the calls, and may start a stopwatch that the return of
   * the JDK's method stops.
   */
  public boolean takes(long size) {
    if (state == IDLE) {
      countIdle(size);
    }
    return isOpen() && (comparison == null || state == TESTING || comparison.choosesRust(size));
  }

  /** The same for a replacement that is never idle, and is timed in a way of its own. */
  public boolean isOpen() {
    int now = state;
    return Thread.currentThread() == linker ? now == TESTING && !Loading.isUnderWay() : now == OPEN;
  }

  public boolean isTesting() {
    return state == TESTING;
  }

  /** Only a worker that has taken a call may ask. */
  public Meter meter() {
    return meter;
  }

  public void close() {
    state = CLOSED;
  }

  /** Declines calls until they add up to enough, and then has the replacement linked. */
  public void idle() {
    state = IDLE;
  }

  /** Serves the linker alone, and not while it is loading a class that the worker needs. */
  public void openForTest(Meter testMeter) {
    meter = testMeter;
    state = TESTING;
  }

  /** Serves every thread but the linker. */
  public void open(Meter liveMeter) {
    meter = liveMeter;
    state = OPEN;
  }

  private void countIdle(long size) {
    if (Thread.currentThread() != linker) {
      idleWork += size;
      if (idleWork >= wakeAt) {
        idleWork = 0;
        wakeAt = Math.min(2 * wakeAt, MOST_IDLE_WORK);
        waker.wake();
      }
    }
  }
}
