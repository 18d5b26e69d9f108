package dev.oxcopy.bench.report;

import dev.oxcopy.bench.report.Result.Cell;
import dev.oxcopy.bench.report.Result.Row;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * How many times as fast as the baseline a cell is.
 *
 * <p>The iterations of one JVM share its compiled code and its heap's layout, so they say nothing
 * of how a rerun would differ. Each fork therefore gives one sample, its median. The ratio is that
 * of the samples' geometric means, and the interval is Student's at 95%, on their logarithms.
 *
 * @param sound whether it may be published: both sides have enough forks, and had levelled off. If
 *     not, there is no interval, and {@code low} and {@code high} are the ratio.
 */
public record Speed(double ratio, double low, double high, boolean sound) {
  public static final int MIN_FORKS = 3;

  /** A win or a loss must clear 1x by this much, over its whole interval. */
  private static final double MARGIN = 1.03;

  public static Speed of(Result result, Row row, int column) {
    double[] peer = logMedians(result, row.cells().get(0));
    double[] own = logMedians(result, row.cells().get(column));
    double mean = StatUtils.mean(peer) - StatUtils.mean(own);
    boolean sound = isSound(result, row, 0) && isSound(result, row, column);
    double half = sound ? halfWidth(peer, own, result.setup().timing().paired()) : 0;
    return new Speed(Math.exp(mean), Math.exp(mean - half), Math.exp(mean + half), sound);
  }

  /** Whether the cell was run, in enough forks, all of which had levelled off. */
  static boolean isSound(Result result, Row row, int column) {
    Cell cell = row.cells().get(column);
    return cell != null && result.setup().timing().forks() >= MIN_FORKS && cell.levelled();
  }

  /** The nanoseconds of a call: the geometric mean of the forks' medians. */
  static double time(Result result, Cell cell) {
    return Math.exp(StatUtils.mean(logMedians(result, cell)));
  }

  public boolean isWin() {
    return sound && low > MARGIN;
  }

  public boolean isLoss() {
    return sound && high < 1 / MARGIN;
  }

  /**
   * {@code ~} marks a speed that is neither a win nor a loss, and {@code ?} one that is not sound.
   */
  String format() {
    return !sound
        ? formatRatio(ratio) + "?"
        : (isWin() || isLoss() ? "" : "~") + formatRatio(ratio);
  }

  public String withInterval() {
    return sound ? format() + " [" + interval() + "]" : format();
  }

  String interval() {
    return sound ? digits(low) + "-" + digits(high) : "";
  }

  public static double median(Cell cell) {
    return median(cell.nanos());
  }

  public static double median(List<Double> values) {
    // Forks call this between iterations, so it loads no library for the JIT to compile.
    Double[] sorted = values.toArray(new Double[0]);
    Arrays.sort(sorted);
    return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
  }

  static String formatRatio(double ratio) {
    return digits(ratio) + "x";
  }

  static String formatTime(double nanos) {
    int unit = (int) Math.max(0, Math.min(3, Math.log10(nanos) / 3));
    return round(nanos / Math.pow(1000, unit), 3)
        + " "
        + new String[] {"ns", "us", "ms", "s"}[unit];
  }

  private static double halfWidth(double[] peer, double[] own, boolean paired) {
    int forks = peer.length;
    double variance =
        paired
            ? StatUtils.variance(
                IntStream.range(0, forks).mapToDouble(i -> peer[i] - own[i]).toArray())
            : StatUtils.variance(peer) + StatUtils.variance(own);
    int freedom = paired ? forks - 1 : 2 * (forks - 1);
    return new TDistribution(freedom).inverseCumulativeProbability(0.975)
        * Math.sqrt(variance / forks);
  }

  private static double[] logMedians(Result result, Cell cell) {
    return forks(result, cell).stream().mapToDouble(fork -> Math.log(median(fork))).toArray();
  }

  private static List<List<Double>> forks(Result result, Cell cell) {
    int forks = result.setup().timing().forks();
    int each = cell.nanos().size() / forks;
    return IntStream.range(0, forks)
        .mapToObj(fork -> cell.nanos().subList(fork * each, (fork + 1) * each))
        .toList();
  }

  private static String digits(double ratio) {
    return ratio < 0.1
        ? round(ratio, 2)
        : String.format(Locale.ROOT, ratio < 10 ? "%.2f" : "%.0f", ratio);
  }

  private static String round(double value, int digits) {
    return new BigDecimal(String.format(Locale.ROOT, "%." + digits + "g", value)).toPlainString();
  }
}
