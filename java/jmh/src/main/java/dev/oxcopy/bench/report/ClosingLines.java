package dev.oxcopy.bench.report;

import dev.oxcopy.bench.report.Result.Row;
import java.util.Comparator;
import java.util.List;

/** A plain sentence for each table: the worst and the best case of its first column of oxcopy's. */
public final class ClosingLines {
  private ClosingLines() {}

  public static List<String> of(List<Result> results) {
    return results.stream().map(ClosingLines::line).toList();
  }

  private static String line(Result result) {
    int column = result.firstOfOurs();
    List<Row> ranked =
        result.rows().stream()
            .sorted(Comparator.comparingDouble(row -> Speed.of(result, row, column).ratio()))
            .toList();
    String range = figure(result, ranked.get(0), column);
    if (ranked.size() > 1) {
      range += " to " + figure(result, ranked.get(ranked.size() - 1), column);
    }
    return result.title() + ": " + range + " the speed of " + result.columns().get(0).label() + ".";
  }

  private static String figure(Result result, Row row, int column) {
    String ratio = Speed.formatRatio(Speed.of(result, row, column).ratio());
    return ratio + " (" + Row.label(row.parameters()) + ")";
  }
}
