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
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the chosen tables on this JDK, stores each row as it comes, and writes the report. */
@Command(name = "bench")
public final class BenchCommand implements Callable<Integer> {
  private static final Path SCRATCH = Path.of("build/bench");
  private static final Path PUBLISHED = Path.of("docs/results");

  /** How long to measure. */
  enum Mode {
    QUICK(1, 50),
    STANDARD(3, 50),
    FULL(5, 200);

    private final int forks;
    private final int millis;

    Mode(int forks, int millis) {
      this.forks = forks;
      this.millis = millis;
    }
  }

  @Option(names = "--filter", defaultValue = "")
  private Pattern filter;

  @Option(names = "--case", defaultValue = "")
  private Pattern cases;

  @Option(names = "--mode", defaultValue = "standard")
  private Mode mode;

  @Option(names = "--forks")
  private @Nullable Integer forks;

  @Option(names = "--out", defaultValue = "build/bench")
  private Path out;

  @Option(names = "--texts")
  private @Nullable Path texts;

  @Option(names = "--credit")
  private @Nullable String credit;

  @Option(names = "--resume", arity = "1")
  private boolean resume;

  @Option(names = "--list", arity = "1")
  private boolean list;

  @Option(names = "--jit-log", arity = "1", defaultValue = "true")
  private boolean jitLog;

  @Option(names = "--closing-lines")
  private @Nullable Path closingLines;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Timing timing = new Timing(forks != null ? forks : mode.forks, 4, 5, mode.millis);
    boolean publishing =
        out.toAbsolutePath().normalize().startsWith(Path.of("docs").toAbsolutePath());
    checkOptions(timing, publishing);
    List<Table> tables = choose(timing);
    // Results may go to a folder that is committed; logs and pages never do.
    Path scratch = (publishing ? SCRATCH : out).toAbsolutePath();
    Path logs = jitLog ? scratch.resolve("jit") : null;
    TableRunner runner = new TableRunner(timing, logs, tables);
    Progress progress = new Progress(out, scratch.resolve("unfinished"));
    if (list) {
      list(tables, runner, progress);
      return 0;
    }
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
    if (closingLines != null) {
      List<String> lines = new ArrayList<>(ClosingLines.of(results));
      lines.add(TableRunner.copyPath());
      Files.write(closingLines, lines);
    }
    if (!failed.isEmpty()) {
      throw new IllegalArgumentException("These tables failed: " + String.join(", ", failed));
    }
    return 0;
  }

  private void checkOptions(Timing timing, boolean publishing) throws IOException {
    if (timing.forks() < 1) {
      throw new IllegalArgumentException("--forks must be at least 1.");
    } else if (publishing && timing.forks() < Speed.MIN_FORKS) {
      throw new IllegalArgumentException("A published figure needs at least three forks.");
    } else if (publishing && !list && texts != null && credit == null) {
      throw new IllegalArgumentException("Say whose the texts are, with --credit.");
    }
    if (texts != null) {
      TextFolder.use(texts);
      System.setProperty(TableRunner.CREDIT, credit != null ? credit : "a folder with no credit");
    }
  }

  private List<Table> choose(Timing timing) {
    List<Table> tables = new ArrayList<>();
    for (Table table : Suites.tables()) {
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
    Map<Map<String, String>, Row> stored = resume ? progress.reusable(result) : Map.of();
    List<Row> rows = new ArrayList<>();
    for (Map<String, String> parameters : table.rows()) {
      if (stored.containsKey(parameters)) {
        runner.skip();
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

  private void list(List<Table> tables, TableRunner runner, Progress progress) throws IOException {
    List<Result> earlier = new ArrayList<>();
    for (Path folder : List.of(out, SCRATCH, PUBLISHED)) {
      earlier.addAll(Files.isDirectory(folder) ? Results.readAny(folder) : List.of());
    }
    Estimate estimate = new Estimate(earlier);
    double total = 0;
    for (Table table : tables) {
      List<Map<String, String>> rows = new ArrayList<>(table.rows());
      if (resume) {
        rows.removeAll(progress.reusable(runner.blank(table)).keySet());
      }
      double seconds =
          rows.stream()
              .mapToDouble(row -> estimate.seconds(table, row, runner.timing(table)))
              .sum();
      total += seconds;
      System.out.printf(
          "%-22s %3d rows %5.0f s  %s%n", table.id, rows.size(), seconds, table.title);
    }
    System.out.printf("About %.1f minutes on JDK %d.%n", total / 60, Runtime.version().feature());
  }

  private void show(List<Result> results, @Nullable Path logs, Path scratch) throws IOException {
    System.out.println(
        "\nThe first score in a row is a time. The others are speeds relative to it: above 1x is"
            + " faster.\n~ marks a speed that noise could explain, and ? a rough one: from under"
            + " three forks, or still warming up.");
    for (Result result : results) {
      System.out.println("\n" + result.title() + "\n" + Grid.of(List.of(result)).markdown());
    }
    System.out.println("\nResults:  " + out.toAbsolutePath());
    if (logs != null) {
      System.out.println("JIT logs: " + logs + " (read one with: oxjit report LOG)");
    }
    Report report = new Report(Results.read(out));
    Files.writeString(scratch.resolve("report.md"), report.markdown());
    Files.writeString(scratch.resolve("report.html"), report.html());
    System.out.println("Report:   " + scratch.resolve("report.html") + ", and report.md");
  }
}
