package dev.oxcopy.bench.report;

import dev.oxcopy.bench.report.Result.Cell;
import dev.oxcopy.bench.report.Result.Jit;
import dev.oxcopy.bench.report.Result.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table of text, ready for a page or a terminal. */
public record Grid(List<String> headings, List<List<String>> rows) {
  /**
   * A line for each score, with one figure in a cell. Columns that would be empty are left out.
   *
   * @param withRough whether to give a rough figure, with its mark, or only the word
   */
  public static Grid of(List<Result> results, boolean withRough) {
    List<List<String>> lines = new ArrayList<>();
    for (Result result : results) {
      for (Row row : result.rows()) {
        for (int column = 0; column < row.cells().size(); column++) {
          if (row.cells().get(column) != null) {
            lines.add(line(result, row, column, withRough));
          }
        }
      }
    }
    return compact(
        List.of("JDK", "Case", "Code", "Time", "Speed", "95% interval", "Bytes allocated", "JIT"),
        lines);
  }

  /** Without the columns that are empty. */
  static Grid compact(List<String> headings, List<List<String>> rows) {
    List<Integer> used =
        IntStream.range(0, headings.size())
            .filter(i -> rows.stream().anyMatch(row -> !row.get(i).isEmpty()))
            .boxed()
            .toList();
    UnaryOperator<List<String>> pick = row -> used.stream().map(row::get).toList();
    return new Grid(pick.apply(headings), rows.stream().map(pick).toList());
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

  private static List<String> line(Result result, Row row, int column, boolean withRough) {
    Cell cell = row.cells().get(column);
    Speed speed = Speed.of(result, row, column);
    String time = Speed.formatTime(Speed.time(result, cell));
    return List.of(
        "" + result.setup().jdk(),
        Row.label(row.parameters()),
        result.columns().get(column).label(),
        Speed.isSound(result, row, column) ? time : withRough ? time + "?" : "rough",
        column == 0 ? "" : speed.sound() || withRough ? speed.format() : "rough",
        column == 0 ? "" : speed.interval(),
        cell.allocatedBytes() == null ? "" : "" + Math.round(cell.allocatedBytes()),
        cell.jit() == null ? "" : verdict(result, column, cell.jit()));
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
