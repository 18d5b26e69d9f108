package dev.oxcopy.bench.report;

import dev.oxcopy.bench.report.Result.Cell;
import dev.oxcopy.bench.report.Result.Heading;
import dev.oxcopy.bench.report.Result.Jit;
import dev.oxcopy.bench.report.Result.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** A table of text, ready for a page or a terminal. */
public record Grid(List<String> headings, List<List<String>> rows) {
  /** The baseline's time, and each other cell's speed relative to it, with the JIT's verdict. */
  public static Grid of(List<Result> results) {
    List<String> labels =
        results.stream().flatMap(r -> r.columns().stream()).map(Heading::label).distinct().toList();
    List<String> headings = new ArrayList<>(List.of("JDK", "Case"));
    headings.addAll(labels);
    List<List<String>> rows = new ArrayList<>();
    for (Result result : results) {
      List<String> own = result.columns().stream().map(Heading::label).toList();
      for (Row row : result.rows()) {
        List<String> texts =
            new ArrayList<>(List.of("" + result.setup().jdk(), Row.label(row.parameters())));
        labels.forEach(label -> texts.add(text(result, row, own.indexOf(label))));
        rows.add(texts);
      }
    }
    return new Grid(headings, rows);
  }

  /** With padded columns, so that it reads as well in a terminal. */
  public String markdown() {
    List<List<String>> lines = new ArrayList<>();
    lines.add(headings);
    lines.addAll(rows);
    lines.replaceAll(line -> line.stream().map(Grid::escape).toList());
    int[] widths = new int[headings.size()];
    for (List<String> line : lines) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], line.get(i).length());
      }
    }
    lines.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
    return lines.stream().map(line -> pad(line, widths)).collect(Collectors.joining("\n"));
  }

  /** Keeps text from being read as Markdown or as HTML. */
  static String escape(String text) {
    return text.replaceAll("[\\\\|<*`]|\\](?=\\()", "\\\\$0").replaceAll("\\p{Cntrl}", " ");
  }

  private static String pad(List<String> line, int[] widths) {
    StringBuilder text = new StringBuilder("|");
    for (int i = 0; i < widths.length; i++) {
      text.append(' ').append(line.get(i)).append(" ".repeat(widths[i] - line.get(i).length()));
      text.append(" |");
    }
    return text.toString();
  }

  private static String text(Result result, Row row, int column) {
    Cell cell = column < 0 ? null : row.cells().get(column);
    if (cell == null) {
      return "";
    }
    String text =
        column == 0
            ? Speed.formatTime(Speed.time(result, cell))
                + (Speed.isSound(result, row, 0) ? "" : "?")
            : Speed.of(result, row, column).withInterval();
    if (cell.allocatedBytes() != null) {
      text += ", " + Math.round(cell.allocatedBytes()) + " B";
    }
    return cell.jit() == null ? text : text + " (" + verdict(result, column, cell.jit()) + ")";
  }

  private static String verdict(Result result, int column, Jit jit) {
    String tier = jit.tier() == 0 ? "interpreted" : jit.tier() == 4 ? "C2" : "C1";
    List<String> natives = jit.wrappers();
    // Format 1 knew only the tier of the benchmark's own method, and counted the natives that
    // checked a peer's result. The only natives that a peer calls are the benchmarks' floors.
    if (result.formatVersion() == 1) {
      tier = jit.tier() == 4 ? tier : "caller " + tier;
      if (!result.columns().get(column).ours()) {
        natives = natives.stream().filter(name -> name.contains(".Floors::")).toList();
      }
    }
    return tier
        + (jit.intrinsics().isEmpty() ? "" : ", intrinsic")
        + (natives.stream().allMatch(name -> name.endsWith(Jit.DOWNCALL)) ? "" : ", JNI")
        + (natives.stream().anyMatch(name -> name.endsWith(Jit.DOWNCALL)) ? ", downcall" : "");
  }
}
