package dev.oxcopy.bench.copy;

import dev.oxcopy.bench.Table;
import dev.oxcopy.bench.report.Grid;
import dev.oxcopy.bench.report.Result;
import dev.oxcopy.bench.report.Result.Row;
import dev.oxcopy.bench.report.Result.Timing;
import dev.oxcopy.bench.report.Speed;
import dev.oxcopy.bench.run.TableRunner;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.openjdk.jmh.runner.RunnerException;

/** Measures where each way of copying starts to win here, and prints the properties that say so. */
public final class CalibrateCommand {
  /** A smaller gain may be noise, and is not worth a change of route. */
  private static final double MARGIN = 1.05;

  private static final String NO_SHARING = "-Doxcopy.copy.shareFrom=never";
  private static final String SHARING = "-Doxcopy.copy.shareFrom=0";
  private static final String NO_STREAMING = "-Doxcopy.copy.streamFrom=never";
  private static final String STREAMING = "-Doxcopy.copy.streamFrom=0";
  private static final String SIZES = "size=512k,1m,2m,4m,8m,16m,32m,128m";

  private CalibrateCommand() {}

  public static void run() throws IOException, InterruptedException, RunnerException {
    Result ways =
        measure(
            RoutedSuite.compiledEarly("ways", "Ways to copy", ArrayCopyBench.class)
                .peer("jdk", "System.arraycopy")
                .ours("rust", "cached", NO_SHARING, NO_STREAMING)
                .ours("rust", "streaming", NO_SHARING, STREAMING)
                .ours("rust", "cached, shared", SHARING, NO_STREAMING)
                .ours("rust", "streaming, shared", SHARING, STREAMING));
    String share =
        "-Doxcopy.copy.shareFrom=" + crossover(ways, row -> best(row, 1, 2) / best(row, 3, 4));
    String stream =
        "-Doxcopy.copy.streamFrom=" + crossover(ways, row -> best(row, 1, 3) / best(row, 2, 4));
    String route =
        "-Doxcopy.copy.nativeFrom=" + crossover(ways, row -> best(row, 0) / best(row, 1, 2, 3, 4));
    Result copyOf =
        measure(
            RoutedSuite.compiledEarly("copyOf", "copyOf", CopyOfBench.class)
                .peer("jdk", "Arrays.copyOf")
                .ours("routed", "Rust", share, stream, "-Doxcopy.copy.copyOfFrom=0")
                .touchedHeap("1g"));
    String fill =
        "-Doxcopy.copy.copyOfFrom=" + crossover(copyOf, row -> best(row, 0) / best(row, 1));
    System.out.println(
        "Set these on this machine, for JDK " + Runtime.version().feature() + " with G1:\n");
    System.out.println(String.join(" ", route, fill, stream, share));
  }

  /** The smallest size from which the gain never turns into a loss again, or {@code never}. */
  static String crossover(Result result, ToDoubleFunction<Row> gain) {
    String size = "never";
    for (int i = result.rows().size() - 1; i >= 0; i--) {
      Row row = result.rows().get(i);
      if (gain.applyAsDouble(row) < 1 / MARGIN) {
        break;
      } else if (gain.applyAsDouble(row) >= MARGIN) {
        size = row.parameters().get("size");
      }
    }
    return size;
  }

  private static double best(Row row, int... columns) {
    return Arrays.stream(columns)
        .mapToDouble(i -> Speed.median(row.cells().get(i)))
        .min()
        .orElseThrow();
  }

  private static Result measure(Table table)
      throws IOException, InterruptedException, RunnerException {
    table.rows(SIZES);
    Result result = new TableRunner(new Timing(1, 4, 5, 50), null).run(table);
    System.out.println("\n" + Grid.of(List.of(result), true).markdown() + "\n");
    return result;
  }
}
