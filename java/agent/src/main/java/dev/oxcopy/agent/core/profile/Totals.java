package dev.oxcopy.agent.core.profile;

/**
 * What a {@link Comparison} has seen in some span of the run.
 *
 * @param wastedNanos the time that Rust took to repeat the JDK's work
 */
record Totals(Side jdk, Side rust, long wastedNanos) {
  static final Totals NONE = new Totals(new Side(0, 0, 0, 0), new Side(0, 0, 0, 0), 0);

  /** Each side needs this many timed calls for a comparison. */
  private static final int FEWEST_SAMPLES = 5;

  /**
   * One side's part.
   *
   * @param work all that it did for the program, in a unit of the replacement's own
   * @param timedWork the work that the samples stand for, which took {@code timedNanos}
   */
  record Side(double work, long samples, double timedWork, double timedNanos) {
    Side plus(Side other, int sign) {
      return new Side(
          work + sign * other.work,
          samples + sign * other.samples,
          timedWork + sign * other.timedWork,
          timedNanos + sign * other.timedNanos);
    }

    /** The nanoseconds for a unit of work. */
    double cost() {
      return timedWork > 0 ? timedNanos / timedWork : 0;
    }
  }

  Totals since(Totals earlier) {
    return new Totals(
        jdk.plus(earlier.jdk, -1), rust.plus(earlier.rust, -1), wastedNanos - earlier.wastedNanos);
  }

  double work() {
    return jdk.work + rust.work;
  }

  boolean compares() {
    return Math.min(jdk.samples, rust.samples) >= FEWEST_SAMPLES;
  }
}
