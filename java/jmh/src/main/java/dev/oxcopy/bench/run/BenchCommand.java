package dev.oxcopy.bench.run;

import dev.oxcopy.Oxcopy;
import dev.oxcopy.bench.Suites;
import dev.oxcopy.bench.Table;
import dev.oxcopy.bench.TextFolder;
import dev.oxcopy.bench.report.ClosingLines;
import dev.oxcopy.bench.report.Grid;
import dev.oxcopy.bench.report.Report;
import dev.oxcopy.bench.report.Result;
import dev.oxcopy.bench.report.Result.Row;
import dev.oxcopy.bench.report.Result.Timing;
import dev.oxcopy.bench.report.Results;
import dev.oxcopy.bench.report.Speed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;

/** Runs the chosen tables on this JDK, stores each row as it comes, and writes the report. */
public final class BenchCommand {
  private final Path out = Path.of(System.getProperty("bench.out", "build/bench"));
  private final Timing timing =
      new Timing(number("forks", Speed.MIN_FORKS), 4, 5, number("millis", 40));

  public void run() throws IOException, InterruptedException {
    boolean publishing =
        out.toAbsolutePath().normalize().startsWith(Path.of("docs").toAbsolutePath());
    checkOptions(publishing);
    List<Table> tables = choose();
    if (Boolean.getBoolean("bench.list")) {
      tables.forEach(
          t -> System.out.printf("%-20s %2d rows  %s%n", t.id, t.rows().size(), t.title));
      return;
    }
    // Results may go to a folder that is committed; logs and pages never do.
    Path scratch = (publishing ? Path.of("build/bench") : out).toAbsolutePath();
    Path logs = "false".equals(System.getProperty("bench.jit-log")) ? null : scratch.resolve("jit");
    TableRunner runner = new TableRunner(timing, logs);
    Progress progress = new Progress(out, scratch.resolve("unfinished"));
    System.out.println(Oxcopy.status().toString().lines().findFirst().orElseThrow());
    List<Result> results = new ArrayList<>();
    List<String> failed = new ArrayList<>();
    for (Table table : tables) {
      try {
        results.add(run(table, runner, progress));
      } catch (Controls.Failure e) {
        throw e;
      } catch (RunnerException | IOException | IllegalArgumentException e) {
        System.err.println(table.id + " failed: " + e.getMessage());
        failed.add(table.id);
      }
    }
    if (!results.isEmpty()) {
      show(results, logs, scratch);
    }
    String closingLines = System.getProperty("bench.closing-lines");
    if (closingLines != null) {
      List<String> lines = new ArrayList<>(ClosingLines.of(results));
      lines.add(TableRunner.copyPath());
      Files.write(Path.of(closingLines), lines);
    }
    if (!failed.isEmpty()) {
      throw new IllegalArgumentException("These tables failed: " + String.join(", ", failed));
    }
  }

  private static int number(String option, int otherwise) {
    String value = System.getProperty("bench." + option, "" + otherwise);
    if (!value.matches("[1-9]\\d{0,5}")) {
      throw new IllegalArgumentException("--" + option + " must be a number, and at least 1.");
    }
    return Integer.parseInt(value);
  }

  private void checkOptions(boolean publishing) throws IOException {
    String texts = System.getProperty(TextFolder.PROPERTY);
    if (publishing && timing.forks() < Speed.MIN_FORKS) {
      throw new IllegalArgumentException("A published figure needs at least three forks.");
    } else if (publishing && texts != null && System.getProperty("bench.credit") == null) {
      throw new IllegalArgumentException("Say whose the texts are, with --credit.");
    } else if (texts != null) {
      TextFolder.use(Path.of(texts));
    }
  }

  private List<Table> choose() {
    Pattern filter = Pattern.compile(System.getProperty("bench.filter", ""));
    Pattern cases = Pattern.compile(System.getProperty("bench.case", ""));
    List<Table> tables = new ArrayList<>();
    for (Table table : Suites.tables()) {
      if (Boolean.getBoolean("bench.published")) {
        table.keepPublishedRows(Runtime.version().feature());
      }
      table.rows().removeIf(row -> !cases.matcher(table.id + " " + Row.label(row)).find());
      if (!table.rows().isEmpty() && filter.matcher(table.id).find()) {
        tables.add(table);
      }
    }
    if (tables.isEmpty()) {
      throw new IllegalArgumentException("No table matches --filter and --case; try --list.");
    }
    // With fewer forks nothing is called a win, so there is nothing for a control to test.
    return timing.forks() < Speed.MIN_FORKS ? tables : Controls.before(tables);
  }

  private Result run(Table table, TableRunner runner, Progress progress)
      throws IOException, InterruptedException, RunnerException {
    Result result = runner.blank(table);
    Map<Map<String, String>, Row> stored =
        Boolean.getBoolean("bench.resume") ? progress.reusable(result) : Map.of();
    List<Row> rows = new ArrayList<>();
    for (Map<String, String> parameters : table.rows()) {
      if (stored.containsKey(parameters)) {
        rows.add(stored.get(parameters));
      } else {
        Row row = runner.run(table, parameters);
        Controls.check(result, row);
        rows.add(row);
        progress.save(result.withRows(rows));
      }
    }
    progress.finish(result.withRows(rows));
    return result.withRows(rows);
  }

  private void show(List<Result> results, @Nullable Path logs, Path scratch) throws IOException {
    System.out.println(
        "\nA speed is relative to the first line of its case: above 1x is"
            + " faster.\n~ marks a speed that noise could explain, and ? a rough one: from under"
            + " three forks, or still warming up.");
    for (Result result : results) {
      System.out.println("\n" + result.title() + "\n" + Grid.of(List.of(result), true).markdown());
    }
    System.out.println("\nResults:  " + out.toAbsolutePath());
    if (logs != null) {
      System.out.println("JIT logs: " + logs + " (read one with: oxjit report LOG)");
    }
    Report report = new Report(Results.read(out), true);
    Files.writeString(scratch.resolve("report.md"), report.markdown());
    Files.writeString(scratch.resolve("report.html"), report.html());
    System.out.println("Report:   " + scratch.resolve("report.html") + ", and report.md");
  }
}
