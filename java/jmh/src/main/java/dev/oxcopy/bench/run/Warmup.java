package dev.oxcopy.bench.run;

import dev.oxcopy.bench.report.Result.Timing;
import dev.oxcopy.bench.report.Speed;
import java.util.Collections;
import java.util.List;

/** Decides from a fork's recorded scores whether its warm-up was long enough. */
final class Warmup {
  /** No fork warms up for more iterations than this. */
  static final int LONGEST = 120;

  /** The measured iterations may be this much faster than the best of those before them. */
  private static final double GAIN = 1.03;

  /** Or this much slower than the worst. More is a burst of noise. */
  private static final double LOSS = 1.1;

  /** The share of the time that the JIT may spend compiling. JMH's own code keeps it from 0. */
  private static final double COMPILING = 0.1;

  private Warmup() {}

  /**
   * Whether the JIT was quiet, and the score steady.
   *
   * @param scores of the last warm-up iterations, and then of the measured ones
   * @param compiling the share of those iterations' time for which the JIT compiled
   */
  static boolean isLevel(Timing timing, List<Double> scores, double compiling) {
    List<Double> before = scores.subList(0, timing.warmups());
    double after = Speed.median(scores.subList(timing.warmups(), scores.size()));
    return compiling <= COMPILING
        && Collections.min(before) <= GAIN * after
        && after <= LOSS * Collections.max(before);
  }
}
