package dev.oxcopy.agent.core.profile;

import dev.oxcopy.agent.Startup;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** Notes, as the program runs, its CPU time and the totals of each replacement. */
public final class Timeline implements Runnable {
  /** The totals at the moment when the program had used so much CPU time. */
  record Point(long cpuNanos, List<Totals> totals) {}

  /** A package of the module {@code java.management}. */
  public static final String INSIDES = "sun.management";

  private static final long FIRST_MILLIS = 50;
  private static final long LONGEST_MILLIS = 1000;

  /** A point is kept once the CPU time has grown by this much, so years take a thousand. */
  private static final double GROWTH = 1.02;

  private final List<Comparison> comparisons = new ArrayList<>();
  private final List<Point> points = new CopyOnWriteArrayList<>();
  private final ThreadMXBean threads = Stopwatch.THREADS;
  private final Thread thread = Startup.thread(this, "oxcopy-agent-profile");

  private Map<Long, Long> nanosByThread = Map.of();
  private long endedThreads;
  private long processNanos;
  private long cpuNanos;

  /** {@link #INSIDES} and {@code java.lang} must be open to the agent. */
  public Timeline(int replacements) {
    for (int i = 0; i < replacements; i++) {
      comparisons.add(new Comparison(i));
    }
  }

  public Comparison comparison(int index) {
    return comparisons.get(index);
  }

  /** The time so far is not the program's, or has no totals to go with it. */
  public void start() {
    nanosSinceLast();
    points.add(point());
    thread.start();
  }

  List<Point> points() {
    return List.copyOf(points);
  }

  @Override
  public void run() {
    long start = System.nanoTime();
    while (true) {
      try {
        long age = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        Thread.sleep(Math.min(FIRST_MILLIS + age / 200, LONGEST_MILLIS));
        cpuNanos += nanosSinceLast();
        if (cpuNanos > GROWTH * (double) points.get(points.size() - 1).cpuNanos) {
          points.add(point());
        }
      } catch (InterruptedException | OutOfMemoryError e) {
        // The next point takes in this one's span.
      } catch (SecurityException e) {
        // The verdict goes by the run up to here.
        return;
      }
    }
  }

  private Point point() {
    List<Totals> totals = new ArrayList<>();
    for (Comparison comparison : comparisons) {
      totals.add(comparison.totals());
    }
    return new Point(cpuNanos, totals);
  }

  /**
   * The CPU time of the program's threads, without the JIT's and the collector's. A thread that has
   * ended can't be asked, so for a span in which one did, it is that of the whole process.
   */
  private long nanosSinceLast() {
    Map<Long, Long> now = new HashMap<>();
    long sum = 0;
    for (long id : threads.getAllThreadIds()) {
      long nanos = id == thread.getId() ? -1 : threads.getThreadCpuTime(id);
      if (nanos >= 0) {
        now.put(id, nanos);
        sum += nanos - nanosByThread.getOrDefault(id, 0L);
      }
    }
    nanosByThread = now;
    long ended = threads.getTotalStartedThreadCount() - threads.getThreadCount();
    long process =
        ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
    long nanos = ended == endedThreads ? sum : process - processNanos;
    endedThreads = ended;
    processNanos = process;
    return nanos;
  }
}
