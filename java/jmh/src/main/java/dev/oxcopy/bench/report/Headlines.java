package dev.oxcopy.bench.report;

import dev.oxcopy.bench.report.Result.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The short page, docs/performance.md. Its template holds the prose, and names each chart and each
 * row of a table. Only {@linkplain Speed#sound sound} figures get onto it.
 */
final class Headlines {
  private final List<Result> results;
  private final Machines machines;
  private final Set<String> hardware = new TreeSet<>();
  private final Map<String, Result> charted = new LinkedHashMap<>();
  private final String markdown;

  Headlines(List<Result> results) {
    this.results = results;
    this.machines = new Machines(results);
    // What a plain Function returns is written as it is, and not read as a template again.
    Map<String, Function<String, String>> parts =
        Map.of(
            "chart",
            this::chart,
            "table",
            this::table,
            "machines",
            ignored -> Grid.escape(String.join("; ", hardware)));
    markdown = Report.render("performance.md", Map.copyOf(parts));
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

  /** The table's chart on its newest JDK, if it has a sound figure. */
  private String chart(String id) {
    List<Result> table = stored(id);
    if (table.isEmpty()) {
      return "";
    }
    charted.put(id + ".svg", table.get(table.size() - 1));
    return "![Chart](charts/" + id + ".svg)";
  }

  /**
   * Each line is {@code table id | pattern of the case | label}, and gives a row with the speed of
   * oxcopy's first column on each JDK. A row that has no sound figure is left out.
   */
  private String table(String lines) {
    List<Integer> jdks = results.stream().map(r -> r.setup().jdk()).distinct().sorted().toList();
    List<String> headings = new ArrayList<>(List.of("Case"));
    jdks.forEach(jdk -> headings.add("JDK " + jdk));
    List<List<String>> rows = new ArrayList<>();
    Set<String> names = new TreeSet<>();
    for (String line : lines.strip().lines().toList()) {
      String[] parts = line.split(" \\| ", 3);
      List<String> row = new ArrayList<>(Collections.nCopies(headings.size(), ""));
      for (Result result : stored(parts[0])) {
        for (Row found : result.rows()) {
          if (Pattern.matches(parts[1], Row.label(found.parameters())) && isSound(result, found)) {
            row.set(0, parts[2]);
            row.set(
                1 + jdks.indexOf(result.setup().jdk()),
                Speed.of(result, found, result.firstOfOurs()).format());
            names.add(machines.name(result));
            hardware.add(result.setup().machine());
          }
        }
      }
      if (!row.get(0).isEmpty()) {
        rows.add(row);
      }
    }
    if (rows.isEmpty()) {
      return "*No figure of three forks is stored for this yet.*\n";
    }
    String caption = machines.several() ? "\n" + Grid.escape(String.join("; ", names)) + ".\n" : "";
    return Grid.compact(headings, rows).markdown() + "\n" + caption;
  }

  /** One machine's results for a table: by the newest method, then date, then on the most JDKs. */
  private List<Result> stored(String id) {
    List<Result> sound =
        results.stream()
            .filter(r -> r.id().equals(id) && r.rows().stream().anyMatch(row -> isSound(r, row)))
            .toList();
    return Report.groups(sound).stream()
        .max(
            Comparator.comparingInt((List<Result> group) -> group.get(0).formatVersion())
                .thenComparing(group -> group.get(0).setup().date())
                .thenComparingInt(List::size))
        .orElse(List.of());
  }

  private static boolean isSound(Result result, Row row) {
    return Speed.isSound(result, row, 0) && Speed.isSound(result, row, result.firstOfOurs());
  }
}
