package dev.oxcopy.bench.report;

import dev.oxcopy.bench.report.Result.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The short page, docs/performance.md. Its template holds the prose, and asks for each feature's
 * chart and small table by a pattern of table ids. Only {@linkplain Speed#sound sound} figures get
 * onto it.
 */
final class Headlines {
  private static final int MAX_ROWS = 5;

  private final List<Result> results;
  private final Machines machines;
  private final List<Result> shown = new ArrayList<>();
  private final Map<String, Result> charted = new LinkedHashMap<>();
  private final String markdown;

  Headlines(List<Result> results) {
    this.results = results;
    this.machines = new Machines(results);
    // What a plain Function returns is written as it is, and not read as a template again.
    Function<String, String> feature = ids -> feature(ids, true);
    Function<String, String> table = ids -> feature(ids, false);
    Function<String, String> setups = ignored -> machines.grid(shown).markdown();
    markdown =
        Report.render(
            "performance.md", Map.of("feature", feature, "table", table, "machines", setups));
  }

  String markdown() {
    return markdown;
  }

  /** The SVG of each chart that the page shows, by its file's name. */
  Map<String, String> charts() {
    Map<String, String> charts = new LinkedHashMap<>();
    charted.forEach(
        (file, result) ->
            charts.put(file, Chart.svg(result, machines.name(result), true).orElseThrow()));
    return charts;
  }

  /** The first table whose id matches: by the newest method, then date, then on the most JDKs. */
  private String feature(String ids, boolean withChart) {
    List<Result> sound =
        results.stream()
            .filter(result -> Pattern.matches(ids.strip(), result.id()))
            .map(
                result ->
                    result.withRows(
                        result.rows().stream().filter(row -> isSound(result, row)).toList()))
            .filter(result -> !result.rows().isEmpty())
            .toList();
    if (sound.isEmpty()) {
      return "*No figure of three forks is stored for this yet.*";
    }
    List<Result> table =
        Report.groups(sound).stream()
            .filter(group -> group.get(0).id().equals(sound.get(0).id()))
            .max(
                Comparator.comparingInt((List<Result> group) -> group.get(0).formatVersion())
                    .thenComparing(group -> group.get(0).setup().date())
                    .thenComparingInt(List::size))
            .orElseThrow();
    shown.addAll(table);
    Result newest = table.get(table.size() - 1);
    String file = newest.id().replaceAll("[^\\w-]", "-") + ".svg";
    if (withChart) {
      charted.put(file, newest);
    }
    String jdks = table.stream().map(r -> "" + r.setup().jdk()).collect(Collectors.joining(" / "));
    String caption =
        machines.name(newest)
            + ", JDK "
            + jdks
            + ". "
            + newest.note()
            + (newest.formatVersion() == 1
                ? " Measured on version 0.1.0, after a fixed warm-up."
                : "")
            + (newest.setup().texts() == null ? "" : " Text: " + newest.setup().texts());
    return (withChart ? "![Chart](charts/" + file + ")\n\n" : "")
        + grid(table).markdown()
        + "\n\n"
        + Grid.escape(caption.strip());
  }

  /** Whether the baseline is sound, and so is a column beside it. */
  private static boolean isSound(Result result, Row row) {
    return Speed.isSound(result, row, 0)
        && IntStream.range(1, row.cells().size()).anyMatch(i -> Speed.isSound(result, row, i));
  }

  /** A cell holds a figure for each JDK. */
  private static Grid grid(List<Result> table) {
    Result newest = table.get(table.size() - 1);
    List<String> headings = new ArrayList<>(List.of("Case"));
    newest.columns().forEach(column -> headings.add(column.label()));
    List<List<String>> rows = new ArrayList<>();
    for (Row row : choose(newest)) {
      IntFunction<String> cell =
          column ->
              table.stream()
                  .map(result -> figure(result, row.parameters(), column))
                  .collect(Collectors.joining(" / "))
                  .replaceAll("^-( / -)*$", "");
      List<String> line = new ArrayList<>(List.of(Row.label(row.parameters())));
      IntStream.range(0, newest.columns().size()).mapToObj(cell).forEach(line::add);
      rows.add(line);
    }
    return new Grid(headings, rows);
  }

  private static String figure(Result result, Map<String, String> parameters, int column) {
    for (Row row : result.rows()) {
      if (row.parameters().equals(parameters) && Speed.isSound(result, row, column)) {
        return column == 0
            ? Speed.formatTime(Speed.time(result, row.cells().get(0)))
            : Speed.of(result, row, column).format();
      }
    }
    return "-";
  }

  /** Rows at even steps from oxcopy's worst to its best, in the table's own order. */
  private static List<Row> choose(Result result) {
    List<Row> ranked = new ArrayList<>(result.rows());
    ranked.sort(Comparator.comparingDouble(row -> worst(result, row)));
    int count = Math.min(MAX_ROWS, ranked.size());
    List<Row> chosen =
        IntStream.range(0, count)
            .mapToObj(i -> ranked.get(i * (ranked.size() - 1) / Math.max(1, count - 1)))
            .toList();
    return result.rows().stream().filter(chosen::contains).toList();
  }

  private static double worst(Result result, Row row) {
    return IntStream.range(1, row.cells().size())
        .filter(i -> result.columns().get(i).ours() && Speed.isSound(result, row, i))
        .mapToDouble(i -> Speed.of(result, row, i).ratio())
        .min()
        .orElse(1);
  }
}
