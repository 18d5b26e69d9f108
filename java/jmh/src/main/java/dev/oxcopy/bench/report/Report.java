package dev.oxcopy.bench.report;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.oxcopy.bench.report.Result.Timing;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Every figure of some results, as a Markdown page or as one self-contained HTML page. */
public final class Report {
  private final List<Result> results;
  private final Machines machines;
  private final boolean withRough;

  /** Without {@code withRough}, a rough figure is withheld. */
  public Report(List<Result> results, boolean withRough) {
    this.withRough = withRough;
    this.results = results;
    this.machines = new Machines(results);
  }

  public String markdown() {
    return render("report.md", page(Grid::escape, false));
  }

  /** With a chart for each table and JDK. */
  public String html() {
    // The template escapes the text.
    return render("report.html", page(UnaryOperator.identity(), true));
  }

  /** Results that can share a grid: one table's, from one machine, with the same columns. */
  static Collection<List<Result>> groups(List<Result> results) {
    return results.stream()
        .collect(
            Collectors.groupingBy(
                r -> List.of(r.id(), r.setup().machine(), r.formatVersion(), r.columns()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values();
  }

  static String render(String template, Map<String, Object> page) {
    StringWriter text = new StringWriter();
    new DefaultMustacheFactory("dev/oxcopy/bench/report").compile(template).execute(text, page);
    return text.toString();
  }

  private Map<String, Object> page(UnaryOperator<String> escape, boolean withCharts) {
    List<Map<String, Object>> sections = new ArrayList<>();
    for (List<Result> table : groups(results)) {
      Result first = table.get(0);
      String machine = machines.name(first);
      List<String> methods = table.stream().map(Report::method).toList();
      List<String> charts =
          withCharts
              ? table.stream().flatMap(r -> Chart.svg(r, machine, !withRough).stream()).toList()
              : List.of();
      sections.add(
          Map.of(
              "id", escape.apply(first.id()),
              "title",
                  escape.apply(first.title() + (machines.several() ? " (" + machine + ")" : "")),
              "note", escape.apply(table.get(table.size() - 1).note()),
              "methods", methods.stream().map(escape).toList(),
              "grid", Grid.of(table, withRough),
              "charts", charts));
    }
    return Map.of(
        "summary", Summary.of(groups(results), machines),
        "tables", sections,
        "setups", machines.grid(results));
  }

  private static String method(Result result) {
    Timing timing = result.setup().timing();
    DoubleSummaryStatistics warmups =
        result.rows().stream()
            .flatMap(row -> row.cells().stream())
            .filter(cell -> cell != null && cell.forks() != null)
            .flatMap(cell -> cell.forks().stream())
            .mapToDouble(fork -> fork.unrecorded() + fork.warmup().size())
            .summaryStatistics();
    String warmup =
        warmups.getCount() == 0
            ? "a fixed " + timing.warmups()
            : String.format(Locale.ROOT, "%.0f to %.0f", warmups.getMin(), warmups.getMax());
    String flags = String.join(" ", result.setup().jvmArgs());
    return String.format(
            Locale.ROOT,
            "JDK %d: %d%s fork%s, each with %s warm-up and %d measured iterations of %d ms; %s",
            result.setup().jdk(),
            timing.forks(),
            timing.paired() ? " paired" : "",
            timing.forks() == 1 ? "" : "s",
            warmup,
            timing.iterations(),
            timing.millis(),
            flags.replaceAll("( -XX:CompileCommand=\\S+)+", " (compiled early)"))
        + (result.setup().texts() == null ? "" : ". Text: " + result.setup().texts());
  }
}
