package dev.oxcopy.agent.core.profile;

import dev.oxcopy.internal.access.Unlocked;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ThreadMXBean;

/**
 * Times one thread's calls in CPU time.
 *
 * <p>Reading the CPU clock takes longer than most calls do. A call that was short by the wall clock
 * was not kept waiting, so only a long one is checked against the CPU clock.
 */
public final class Stopwatch {
  static final ThreadMXBean THREADS = threads();

  /** Gives the thread whose CPU clock runs for this one. A virtual thread has none of its own. */
  private static final MethodHandle CARRIER = carrierGetter();

  private static final ThreadLocal<Stopwatch> OWN = new ThreadLocal<>();
  private static final long SHORT_NANOS = 50_000;

  /** A start reads the CPU clock if the last reading is older than this. */
  private static final long FRESH_NANOS = 100_000;

  final Thread thread = Thread.currentThread();

  /** For each replacement, a bit that says which side this thread's calls now go to. */
  long sides;

  /** Counts the starts, so that a caller can tell whether another has used the watch since. */
  int starts;

  private long seed = System.nanoTime() | 1;
  private boolean running;
  private long startedAt;
  private long readAt = System.nanoTime() - 2 * FRESH_NANOS;

  /** The CPU clock of {@link #readOn} at {@link #readAt}. */
  private long reading;

  private Thread readOn = thread;

  private Stopwatch() {
    sides = random();
  }

  /**
   * {@code ManagementFactory} would search for providers. Before JDK 24 that reads the security
   * properties, ahead of the application's choice of them.
   */
  private static ThreadMXBean threads() {
    try {
      Class<?> helper = Class.forName(Timeline.INSIDES + ".ManagementFactoryHelper");
      return (ThreadMXBean) helper.getMethod("getThreadMXBean").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JDK's threads can't be timed", e);
    }
  }

  private static MethodHandle carrierGetter() {
    String name = Runtime.version().feature() < 19 ? "currentThread" : "currentCarrierThread";
    try {
      return MethodHandles.privateLookupIn(Thread.class, MethodHandles.lookup())
          .findStatic(Thread.class, name, MethodType.methodType(Thread.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JDK's threads can't be timed", e);
    }
  }

  private static Thread carrier() {
    try {
      return (Thread) CARRIER.invokeExact();
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
  }

  /** The current thread's. */
  public static Stopwatch own() {
    Stopwatch own = OWN.get();
    if (own == null) {
      own = new Stopwatch();
      OWN.set(own);
    }
    return own;
  }

  @SuppressWarnings("ReferenceEquality")
  public void start() {
    starts++;
    Thread carrier = carrier();
    startedAt = System.nanoTime();
    if (startedAt - readAt > FRESH_NANOS || carrier != readOn) {
      readOn = carrier;
      reading = cpuNanos();
      readAt = System.nanoTime();
      startedAt = readAt;
    }
    running = true;
  }

  /** The nanoseconds since the start, or 0 if there was none, or the thread changed its carrier. */
  @SuppressWarnings("ReferenceEquality")
  public long stop() {
    long elapsed = running ? System.nanoTime() - startedAt : 0;
    running = false;
    if (elapsed < SHORT_NANOS) {
      return elapsed;
    }
    long used = carrier() == readOn ? cpuNanos() - reading - (startedAt - readAt) : 0;
    return Math.max(0, Math.min(used, elapsed));
  }

  @SuppressWarnings("ReferenceEquality")
  private long cpuNanos() {
    return readOn == thread
        ? THREADS.getCurrentThreadCpuTime()
        : THREADS.getThreadCpuTime(readOn.getId());
  }

  /** Marsaglia's xorshift. The JDK's generators would share state with the application. */
  long random() {
    seed ^= seed << 13;
    seed ^= seed >>> 7;
    seed ^= seed << 17;
    return seed;
  }
}
