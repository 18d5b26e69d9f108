package dev.oxcopy.programs;

import dev.oxcopy.programs.apps.Catalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/**
 * Rewrites the parts of a page that stand between {@code <!-- name -->} and {@code <!-- end -->}.
 */
final class Page {
  private static final List<Integer> RELEASES = List.of(17, 21, 25);

  private final Path results;
  private final Path page;
  private final Set<String> machines = new LinkedHashSet<>();
  private final Set<String> jvms = new LinkedHashSet<>();

  Page(Path results, Path page) {
    this.results = results;
    this.page = page;
  }

  void rewrite() throws IOException {
    String text = fill(Files.readString(page), "speeds", speeds());
    text = fill(text, "predictions", predictions());
    text = fill(text, StartUp.ID, startUp());
    String setup = "Measured on %s.\nThe JDKs: %s.\n";
    Files.writeString(
        page,
        fill(text, "setup", setup.formatted(String.join("; ", machines), String.join("; ", jvms))));
  }

  private String fill(String text, String name, String part) {
    String mark = "<!-- " + name + " -->\n";
    int start = text.indexOf(mark);
    int end = text.indexOf("<!-- end -->", start);
    if (start < 0 || end < 0) {
      throw new IllegalArgumentException(page + " has no place marked " + mark);
    }
    return text.substring(0, start) + mark + "\n" + part + "\n" + text.substring(end);
  }

  private String speeds() throws IOException {
    StringBuilder table = new StringBuilder("| Program | Option | JDK 17 | JDK 21 | JDK 25 |");
    table.append(" Worst pair | Best pair |\n|---|---|--:|--:|--:|--:|--:|\n");
    for (Side side : List.of(Side.DEFLATE, Side.AGENT)) {
      for (Catalog.Entry program : Catalog.ALL) {
        if (side == Side.AGENT || program.compresses()) {
          table.append(speeds(program, side));
        }
      }
    }
    return table.toString();
  }

  private String speeds(Catalog.Entry program, Side side) throws IOException {
    List<String> cells = new ArrayList<>();
    cells.add(program.title());
    cells.add(side == Side.DEFLATE ? "`deflate`" : "none");
    DoubleSummaryStatistics range = new DoubleSummaryStatistics();
    for (int release : RELEASES) {
      if (!Files.exists(Result.file(results, program.id(), release))) {
        cells.add("not run");
        continue;
      }
      Result result = read(program.id(), release);
      if (!result.sound()) {
        throw new IllegalArgumentException(
            program.id() + " needs three warm pairs on JDK " + release + ".");
      }
      DescriptiveStatistics speeds = result.speeds(side);
      cells.add(times(speeds.getPercentile(50)));
      range.accept(speeds.getMin());
      range.accept(speeds.getMax());
    }
    if (range.getCount() == 0) {
      throw new IllegalArgumentException(results + " has no result of " + program.id() + ".");
    }
    cells.addAll(List.of(times(range.getMin()), times(range.getMax())));
    return row(cells);
  }

  private String predictions() throws IOException {
    StringBuilder table = new StringBuilder("| Program | Option | JDK 17 | JDK 21 | JDK 25 |\n");
    table.append("|---|---|--:|--:|--:|\n");
    for (Side side : List.of(Side.DEFLATE, Side.AGENT)) {
      for (Catalog.Entry program : Catalog.ALL) {
        if (side == Side.AGENT || program.compresses()) {
          List<String> cells = new ArrayList<>();
          cells.add(program.title());
          cells.add(side == Side.DEFLATE ? "`deflate`" : "none");
          for (int release : RELEASES) {
            Optional<Result> result = Result.read(Result.file(results, program.id(), release));
            cells.add(result.flatMap(found -> prediction(found, side)).orElse("not run"));
          }
          table.append(row(cells));
        }
      }
    }
    return table.toString();
  }

  private static Optional<String> prediction(Result result, Side side) {
    double measured = result.speeds(side).getPercentile(50);
    return Optional.ofNullable(result.predictions().get(side))
        .map(said -> (said.agreesWith(measured) ? "%s" : "**%s**").formatted(times(said.likely())));
  }

  private String startUp() throws IOException {
    StringBuilder table = new StringBuilder();
    for (int release : RELEASES) {
      Map<String, List<Long>> columns = read(StartUp.ID, release).startUpMicros();
      if (table.isEmpty()) {
        table.append("| JDK ").append(row(columns.keySet()));
        table.append("|---|").append("--:|".repeat(columns.size())).append('\n');
      }
      table.append("| ").append(release).append(' ');
      table.append(
          row(columns.values().stream().map(c -> Long.toString(StartUp.medianMillis(c))).toList()));
    }
    return table.toString();
  }

  private Result read(String id, int release) throws IOException {
    Path file = Result.file(results, id, release);
    Result result =
        Result.read(file).orElseThrow(() -> new IllegalArgumentException(file + " is missing."));
    machines.add(result.setup().machine());
    jvms.add(result.setup().jvm());
    return result;
  }

  private static String times(double speed) {
    return String.format(Locale.ROOT, "%.2fx", speed);
  }

  private static String row(Iterable<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
