package dev.oxcopy.bench.run;

import dev.oxcopy.bench.Floors;
import dev.oxcopy.bench.Table;
import dev.oxcopy.bench.Table.Column;
import dev.oxcopy.bench.TextFolder;
import dev.oxcopy.bench.copy.CopyPath;
import dev.oxcopy.bench.report.Result;
import dev.oxcopy.bench.report.Result.Cell;
import dev.oxcopy.bench.report.Result.Fork;
import dev.oxcopy.bench.report.Result.Heading;
import dev.oxcopy.bench.report.Result.Jit;
import dev.oxcopy.bench.report.Result.Row;
import dev.oxcopy.bench.report.Result.Timing;
import dev.oxcopy.bench.report.Speed;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;

/**
 * Runs tables, one fork at a time. A row's columns take turns, so that a noisy minute hurts the
 * peer as much as oxcopy.
 */
public final class TableRunner {
  /**
   * The collector that servers get, whatever the number of cores. A table can override the heap.
   */
  private static final List<String> COMMON_FLAGS = List.of("-XX:+UseG1GC", "-Xms1g", "-Xmx4g");

  private final Timing timing;
  private final @Nullable Path logs;

  /** {@code logs} is the folder for JIT logs, or null. */
  public TableRunner(Timing timing, @Nullable Path logs) {
    this.timing = timing;
    this.logs = logs;
  }

  public Result run(Table table) throws IOException, InterruptedException, RunnerException {
    List<Row> rows = new ArrayList<>();
    for (Map<String, String> row : table.rows()) {
      rows.add(run(table, row));
    }
    return blank(table).withRows(rows);
  }

  /** The table's result before any row has run. */
  Result blank(Table table) throws IOException {
    boolean realText =
        table.rows().stream().flatMap(row -> row.values().stream()).anyMatch(TextFolder::has);
    return new Result(
        Result.FORMAT_VERSION,
        table.id,
        table.title,
        table.note(),
        Host.setup(
            timing(table),
            flags(table),
            realText ? System.getProperty("bench.credit", "a folder with no credit") : null),
        table.columns().stream().map(c -> new Heading(c.label(), c.ours())).toList(),
        List.of());
  }

  /** A sentence on the way that a big copy takes in a fork. */
  static String copyPath() throws IOException {
    List<String> command = new ArrayList<>(COMMON_FLAGS);
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp"));
    command.addAll(List.of(System.getProperty("java.class.path"), CopyPath.class.getName()));
    Process fork = new ProcessBuilder(command).redirectErrorStream(true).start();
    return new String(fork.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
  }

  Row run(Table table, Map<String, String> row)
      throws IOException, InterruptedException, RunnerException {
    System.out.printf("%tT %s %s%n", System.currentTimeMillis(), table.id, Row.label(row));
    List<Column> columns = table.columns().stream().filter(c -> table.runs(c, row)).toList();
    List<List<Column>> turns =
        table.isPaired() ? List.of(columns) : columns.stream().map(List::of).toList();
    Cell[] cells = new Cell[table.columns().size()];
    for (int fork = 0; fork < timing.forks(); fork++) {
      for (List<Column> turn : turns) {
        boolean logged = logs != null && fork == 0;
        fork(table, row, turn, logged ? log(table, row, turn.get(0)) : null, cells);
      }
    }
    return new Row(row, Arrays.asList(cells));
  }

  /** Runs one JVM, and adds what it measured to the cells of its columns. */
  private void fork(
      Table table, Map<String, String> row, List<Column> columns, @Nullable Path log, Cell[] cells)
      throws IOException, InterruptedException, RunnerException {
    long start = System.nanoTime();
    Cell earlier = cells[table.columns().indexOf(columns.get(0))];
    // Code that needed a long warm-up in its first fork is likely to need it in the others.
    int warmups = earlier == null ? table.warmups() : earlier.forks().get(0).unrecorded();
    List<Trace> traces = launch(table, row, columns, log, warmups);
    // JMH can't lengthen a fork that is running, so one that was not level is run again.
    // With too few forks the figure is rough anyway.
    boolean retry = !table.isPaired() && timing.forks() >= Speed.MIN_FORKS;
    while (retry && !traces.get(0).levelled() && warmups < Warmup.LONGEST) {
      warmups = Math.min(warmups * 5 / 2, Warmup.LONGEST);
      traces = launch(table, row, columns, log, warmups);
    }
    JitVerdict verdict = log == null ? null : JitVerdict.of(log);
    double seconds = round((System.nanoTime() - start) / 1e9 / columns.size());
    for (int i = 0; i < columns.size(); i++) {
      Trace trace = traces.get(i);
      int index = table.columns().indexOf(columns.get(i));
      if (cells[index] == null) {
        String method = table.benchmark.getName() + "::" + columns.get(i).method();
        Jit jit = verdict == null ? null : verdict.judge(Stacks.parse(trace.profile()), method);
        Double bytes = table.measuresAllocation() ? round(trace.allocatedBytes()) : null;
        cells[index] = new Cell(new ArrayList<>(), bytes, jit, new ArrayList<>());
      }
      List<Double> scores = trace.scores().stream().map(TableRunner::round).toList();
      cells[index].nanos().addAll(scores.subList(timing.warmups(), scores.size()));
      List<Double> warmup = scores.subList(0, timing.warmups());
      cells[index].forks().add(new Fork(trace.unrecorded(), warmup, trace.levelled(), seconds));
    }
  }

  private List<Trace> launch(
      Table table, Map<String, String> row, List<Column> columns, @Nullable Path log, int warmups)
      throws IOException, InterruptedException, RunnerException {
    List<String> flags = flags(table);
    flags.add("-XX:CompileCommand=quiet");
    // JMH serializes each iteration's result. Compiling that would make a warm fork look cold.
    flags.add("-XX:CompileCommand=exclude,java.io.ObjectOutputStream::*");
    flags.addAll(columns.get(0).jvmArgs());
    Map<String, String> parameters = new LinkedHashMap<>(row);
    if (parameters.containsKey("jvm")) {
      String flag = parameters.remove("jvm");
      // The JVM takes one collector only.
      flags.addAll(
          flag.matches("-XX:\\+Use\\w+GC") ? List.of("-XX:-UseG1GC", flag) : List.of(flag));
    }
    if (log != null) {
      flags.addAll(JitVerdict.flags(log));
    }
    flags.add("--enable-native-access=ALL-UNNAMED");
    for (String name : List.of("java.library.path", Floors.PROPERTY, TextFolder.PROPERTY)) {
      if (System.getProperty(name) != null) {
        flags.add("-D" + name + "=" + System.getProperty(name));
      }
    }
    List<String> methods = columns.stream().map(Column::method).toList();
    Job job = new Job(table.benchmark, methods, parameters, timing(table), warmups, log != null);
    return table.isPaired()
        ? PairedFork.run(table, job, flags)
        : List.of(JmhFork.run(table, job, flags));
  }

  private Path log(Table table, Map<String, String> row, Column column) throws IOException {
    String which =
        table.isPaired() ? "paired" : table.columns().indexOf(column) + " " + column.method();
    String jdk = "jdk" + Runtime.version().feature();
    String name = String.join(" ", table.id, Row.label(row), which, jdk);
    return Files.createDirectories(logs).resolve(name.replaceAll("\\W+", "-") + ".xml");
  }

  private Timing timing(Table table) {
    int millis = timing.millis() * table.timeFactor();
    return new Timing(
        timing.forks(), timing.warmups(), timing.iterations(), millis, table.isPaired());
  }

  private static List<String> flags(Table table) {
    List<String> flags = new ArrayList<>(COMMON_FLAGS);
    flags.addAll(table.jvmArgs());
    return flags;
  }

  private static Double round(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(4)).doubleValue();
  }
}
