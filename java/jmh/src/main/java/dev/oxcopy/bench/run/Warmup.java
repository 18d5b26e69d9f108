package dev.oxcopy.bench.run;

import dev.oxcopy.bench.report.Result.Timing;
import dev.oxcopy.bench.report.Speed;
import java.io.File;
import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/**
 * Decides, inside a fork, when its scores have levelled off. The last iterations are then the
 * measured ones, and all before them were warm-up. So a peer that needs seconds gets them, and a
 * loop that is compiled at once does not pay for them.
 */
final class Warmup {
  /** A fork gives up after the time of this many iterations. */
  static final int PATIENCE = 200;

  /** The measured iterations may be this much faster than those before them. */
  private static final double GAIN = 1.05;

  /** Or this much slower. Without a limit, forks would tend to stop as a burst of noise begins. */
  private static final double LOSS = 1.1;

  /** The share of the time that the JIT may spend compiling. JMH's own code keeps it from 0. */
  private static final double COMPILING = 0.1;

  /** The end of an iteration: the time since the start, and the JIT's total, in milliseconds. */
  record Tick(double elapsed, double compiling) {}

  private final Timing timing;
  private final CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
  private final long start = System.nanoTime();
  private final List<Tick> ticks = new ArrayList<>();
  private boolean levelled;

  Warmup(Timing timing) {
    this.timing = timing;
    ticks.add(tick());
  }

  /** Call after each iteration, with each column's scores so far. Returns whether to stop. */
  boolean isOver(List<List<Double>> columns) {
    Tick now = tick();
    ticks.add(now);
    levelled =
        columns.stream().allMatch(scores -> isLevel(timing, scores, ticks)) && !compilerIsRunning();
    boolean late = now.elapsed() > (double) PATIENCE * timing.millis();
    return levelled || (late && ticks.size() > timing.iterations() + 1);
  }

  /** False if the fork stopped only because its time was up. */
  boolean levelled() {
    return levelled;
  }

  /**
   * Whether the JIT was quiet, and the score steady, over the last iterations. They are at least a
   * third of all, so that code which was long in compiling must be quiet for long too.
   *
   * @param ticks the start, and then one for each score
   */
  static boolean isLevel(Timing timing, List<Double> scores, List<Tick> ticks) {
    int count = scores.size();
    int span = Math.max(timing.warmups() + timing.iterations(), count / 3);
    // The first iteration loads classes and runs the set-up, so it is never part of the span.
    if (count <= span) {
      return false;
    }
    Tick from = ticks.get(count - span);
    Tick to = ticks.get(count);
    int measured = count - timing.iterations();
    double before = Speed.median(scores.subList(count - span, measured));
    double after = Speed.median(scores.subList(measured, count));
    return to.compiling() - from.compiling() <= COMPILING * (to.elapsed() - from.elapsed())
        && before <= GAIN * after
        && after <= LOSS * before;
  }

  private Tick tick() {
    // There is no compiler, and so no bean, under -Xint.
    double compiling = jit == null ? 0 : (double) jit.getTotalCompilationTime();
    return new Tick((System.nanoTime() - start) / 1e6, compiling);
  }

  /** The JIT's total counts a compilation only once it ends. Linux shows one that is under way. */
  private static boolean compilerIsRunning() {
    File[] threads = new File("/proc/self/task").listFiles();
    for (File thread : threads == null ? new File[0] : threads) {
      try {
        if (Files.readString(thread.toPath().resolve("stat")).contains("(C2 CompilerThre) R")) {
          return true;
        }
      } catch (IOException ended) {
        // A thread that has ended compiles nothing.
      }
    }
    return false;
  }
}
