package dev.oxcopy.bench.run;

import dev.oxcopy.bench.Table;
import dev.oxcopy.bench.Table.Column;
import dev.oxcopy.bench.report.Result;
import dev.oxcopy.bench.report.Result.Cell;
import dev.oxcopy.bench.report.Result.Fork;
import dev.oxcopy.bench.report.Result.Heading;
import dev.oxcopy.bench.report.Result.Row;
import dev.oxcopy.bench.report.Result.Timing;
import dev.oxcopy.bench.report.Speed;
import java.util.List;
import java.util.Map;

/** How long a table will take, judged by earlier results where there are any. */
final class Estimate {
  /** Starting and ending a fork, in seconds. */
  private static final double OVERHEAD = 0.6;

  /** A table that sets its own heap fills it, which is slow on a virtual machine. */
  private static final double SECONDS_PER_GIB = 1.5;

  /** The iterations of a typical fork, on a machine with some noise. */
  private static final int ITERATIONS = 22;

  private final List<Result> earlier;

  /** The first of {@code earlier} that has a cell speaks for it. */
  Estimate(List<Result> earlier) {
    this.earlier = earlier;
  }

  double seconds(Table table, Map<String, String> row, Timing timing) {
    List<Column> columns = table.columns().stream().filter(c -> table.runs(c, row)).toList();
    double fork = 0;
    for (Column column : columns) {
      fork += seconds(table, row, column, timing, table.isPaired() ? columns.size() : 1);
    }
    return fork * timing.forks();
  }

  private double seconds(
      Table table, Map<String, String> row, Column column, Timing timing, int sharing) {
    double iteration = timing.millis() / 1e3;
    for (Result result : earlier) {
      int index = result.columns().indexOf(new Heading(column.label(), column.ours()));
      if (!result.id().equals(table.id) || index < 0) {
        continue;
      }
      for (Row stored : result.rows()) {
        Cell cell = stored.parameters().equals(row) ? stored.cells().get(index) : null;
        Timing then = result.setup().timing();
        if (cell != null
            && cell.forks() != null
            && then.millis() == timing.millis()
            && then.paired() == timing.paired()) {
          return cell.forks().stream().mapToDouble(Fork::seconds).average().orElseThrow();
        } else if (cell != null && table.counter() == null) {
          // An iteration is never shorter than one call.
          iteration = Math.max(iteration, Speed.median(cell) / 1e9);
        }
      }
    }
    double patience = Warmup.PATIENCE * timing.millis() / 1e3;
    double least = (timing.iterations() + 2) * iteration;
    return (OVERHEAD
            + SECONDS_PER_GIB * heapGib(table)
            + Math.max(least, Math.min(ITERATIONS * iteration, patience)))
        / sharing;
  }

  private static double heapGib(Table table) {
    return table.jvmArgs().stream()
        .filter(flag -> flag.matches("-Xms\\d+[mg]"))
        .mapToDouble(
            flag ->
                Double.parseDouble(flag.substring(4, flag.length() - 1))
                    / (flag.endsWith("m") ? 1024 : 1))
        .max()
        .orElse(0);
  }
}
