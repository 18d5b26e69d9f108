package dev.oxcopy.bench.report;

import dev.oxcopy.bench.report.Result.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * For each of oxcopy's columns, its worst and best sound figure, and how often it wins and loses.
 */
final class Summary {
  private final DoubleSummaryStatistics ratios = new DoubleSummaryStatistics();
  private int faster;
  private int level;
  private int slower;

  private Summary() {}

  static Grid of(Collection<List<Result>> tables, Machines machines) {
    List<List<String>> rows = new ArrayList<>();
    for (List<Result> table : tables) {
      Map<String, Summary> columns = new LinkedHashMap<>();
      for (Result result : table) {
        for (int i = 1; i < result.columns().size(); i++) {
          if (result.columns().get(i).ours()) {
            columns
                .computeIfAbsent(result.columns().get(i).label(), k -> new Summary())
                .add(result, i);
          }
        }
      }
      Result first = table.get(0);
      columns.values().removeIf(summary -> summary.ratios.getCount() == 0);
      columns.forEach(
          (label, summary) ->
              rows.add(
                  List.of(
                      first.title(),
                      machines.name(first),
                      label,
                      first.columns().get(0).label(),
                      Speed.formatRatio(summary.ratios.getMin()),
                      Speed.formatRatio(summary.ratios.getMax()),
                      "" + summary.faster,
                      "" + summary.level,
                      "" + summary.slower)));
    }
    return new Grid(
        List.of(
            "Table",
            "Machine",
            "oxcopy",
            "Beside",
            "Worst",
            "Best",
            "Faster",
            "Within noise",
            "Slower"),
        rows);
  }

  private void add(Result result, int column) {
    for (Row row : result.rows()) {
      Speed speed = row.cells().get(column) == null ? null : Speed.of(result, row, column);
      if (speed != null && speed.sound()) {
        ratios.accept(speed.ratio());
        if (speed.isWin()) {
          faster++;
        } else if (speed.isLoss()) {
          slower++;
        } else {
          level++;
        }
      }
    }
  }
}
