package dev.oxcopy.bench.report;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The raw result of one table on one JDK. It holds all that a report needs.
 *
 * <p>It is stored as JSON in {@code <id>.jdk<release>.json}, with these records' components as its
 * fields. Each format only adds fields, which are null, 0 or false in an older result. Format 1 has
 * no record of its warm-up. Format 2 has every warm-up score, and format 3 the last few.
 */
public record Result(
    int formatVersion,
    String id,
    String title,
    String note,
    Setup setup,
    List<Heading> columns,
    List<Row> rows) {
  public static final int FORMAT_VERSION = 3;

  /** The index of oxcopy's first column. */
  int firstOfOurs() {
    return columns.stream().map(Heading::ours).toList().indexOf(true);
  }

  public Result withRows(List<Row> others) {
    return new Result(formatVersion, id, title, note, setup, columns, List.copyOf(others));
  }

  /**
   * Where and how the table was measured.
   *
   * @param machine the hardware and the system
   * @param build a checksum of the library's jar
   * @param texts the credit for the real text that the table used, if it used any
   */
  public record Setup(
      String date,
      int jdk,
      String vm,
      String machine,
      String oxcopy,
      Timing timing,
      List<String> jvmArgs,
      @Nullable String build,
      @Nullable String texts) {}

  /**
   * For each score: how many JVMs, and in each how many iterations of how long.
   *
   * @param warmups in format 1 all of them; since then, the fewest that must be level with the
   *     measured ones
   * @param paired whether each JVM measured all of a row's columns
   */
  public record Timing(int forks, int warmups, int iterations, int millis, boolean paired)
      implements Serializable {
    public Timing(int forks, int warmups, int iterations, int millis) {
      this(forks, warmups, iterations, millis, false);
    }
  }

  /** The first column is the baseline. */
  public record Heading(String label, boolean ours) {}

  /** A cell that was not run is null. */
  public record Row(Map<String, String> parameters, List<@Nullable Cell> cells) {
    /** The case, as reports show it. */
    public static String label(Map<String, String> parameters) {
      return String.join(" ", parameters.values());
    }
  }

  /**
   * One benchmark at one set of parameters.
   *
   * @param nanos the score of each measured iteration, fork after fork; less is better
   * @param allocatedBytes for each call, or null if not measured
   * @param jit null if no log was kept
   */
  public record Cell(
      List<Double> nanos,
      @Nullable Double allocatedBytes,
      @Nullable Jit jit,
      @Nullable List<Fork> forks) {
    /** False if a fork is known not to have levelled off. Format 1 kept no record of that. */
    public boolean levelled() {
      return forks == null || forks.stream().allMatch(Fork::levelled);
    }
  }

  /**
   * How one JVM warmed up.
   *
   * @param unrecorded the number of iterations before those in {@code warmup}
   * @param warmup the scores of the iterations just before the measured ones
   * @param levelled false if the scores were still changing, or the JIT busy, when time ran out
   * @param seconds the JVM's whole life, with that of any earlier try, or this cell's share of it
   */
  public record Fork(int unrecorded, List<Double> warmup, boolean levelled, double seconds) {}

  /**
   * What the JIT log says of the code that was measured. In format 1, the tier is that of the
   * benchmark's own method alone, and the wrappers are those of the whole JVM.
   *
   * @param tier 0 if it was never compiled
   * @param intrinsics the JDK's copy and string intrinsics that were compiled into it
   * @param wrappers oxcopy's native methods that it calls, and {@link #DOWNCALL} if it makes one
   */
  public record Jit(int tier, List<String> intrinsics, List<String> wrappers) {
    /** The method by which compiled code calls a foreign function. */
    public static final String DOWNCALL = "MethodHandle::linkToNative";
  }
}
