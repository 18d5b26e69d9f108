package dev.oxcopy.programs;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The speed that the agent's profile predicts for a program.
 *
 * @param verdict the profile's own words, such as {@code No gain}
 */
record Prediction(String verdict, double low, double likely, double high) {
  private static final String PROMISE = "Expected gain";
  private static final String RANGE =
      "([^:\\n]+): ([\\d.]+)x to ([\\d.]+)x, most likely ([\\d.]+)x";
  private static final Pattern ADVISED = Pattern.compile("\\A" + RANGE);
  private static final Pattern PLAIN = Pattern.compile("With no option\\. " + RANGE);

  /**
   * Reads a profile.
   *
   * @param counted the share of the profiled CPU time that a measurement counts. The rest is a
   *     client's, and saves nothing.
   */
  static Prediction of(String profile, Side side, double counted) {
    Matcher line = PLAIN.matcher(profile);
    if (side != Side.AGENT || !line.find()) {
      line = ADVISED.matcher(profile);
      if (!line.find()) {
        throw new IllegalStateException("The profile predicts nothing:\n" + profile);
      }
    }
    return new Prediction(
        line.group(1),
        speed(line.group(2), counted),
        speed(line.group(4), counted),
        speed(line.group(3), counted));
  }

  private static double speed(String ofAll, double counted) {
    double saved = (1 - 1 / Double.parseDouble(ofAll)) / counted;
    return Math.round(100 / (1 - saved)) / 100.0;
  }

  /** Whether it is within 0.1x or a fifth of the gain, and promises no gain that is not there. */
  boolean agreesWith(double measured) {
    return Math.abs(likely - measured) <= Math.max(0.1, (measured - 1) / 5)
        && (measured >= 1.02 || !verdict.equals(PROMISE));
  }

  @Override
  public String toString() {
    String words = verdict.equals(PROMISE) ? "" : ", " + verdict.split(",", -1)[0];
    return String.format(Locale.ROOT, "%.2fx (%.2f to %.2f)", likely, low, high)
        + words.toLowerCase(Locale.ROOT);
  }
}
