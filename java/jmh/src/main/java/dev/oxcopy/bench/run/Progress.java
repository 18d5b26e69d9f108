package dev.oxcopy.bench.run;

import dev.oxcopy.bench.report.Result;
import dev.oxcopy.bench.report.Result.Row;
import dev.oxcopy.bench.report.Result.Setup;
import dev.oxcopy.bench.report.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Stores each row as it is measured, so that a run which was stopped can go on from there. */
final class Progress {
  private final Path finished;
  private final Path unfinished;

  /** A table stays in {@code unfinished} until it is whole, so a report never has half of one. */
  Progress(Path finished, Path unfinished) {
    this.finished = finished;
    this.unfinished = unfinished;
  }

  /**
   * The stored rows, by their parameters, that were measured just as {@code table} would be, and
   * had levelled off.
   */
  Map<Map<String, String>, Row> reusable(Result table) throws IOException {
    Map<Map<String, String>, Row> rows = new HashMap<>();
    for (Path folder : List.of(finished, unfinished)) {
      Path file = Results.file(folder, table);
      if (Files.exists(file)) {
        Result stored = Results.readFile(file);
        if (conditions(stored).equals(conditions(table))) {
          stored.rows().stream()
              .filter(row -> row.cells().stream().allMatch(c -> c == null || c.levelled()))
              .forEach(row -> rows.put(row.parameters(), row));
        }
      }
    }
    return rows;
  }

  void save(Result soFar) throws IOException {
    Results.write(unfinished, soFar);
  }

  void finish(Result whole) throws IOException {
    Results.write(finished, whole);
    Files.deleteIfExists(Results.file(unfinished, whole));
  }

  private static List<Object> conditions(Result result) {
    Setup setup = result.setup();
    return Arrays.asList(
        result.formatVersion(),
        result.columns(),
        setup.machine(),
        setup.vm(),
        setup.build(),
        setup.timing(),
        setup.jvmArgs(),
        setup.texts());
  }
}
