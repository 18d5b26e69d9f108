package dev.oxcopy.agent.core.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A table in plain text, and the forms that its numbers take. */
final class Columns {
  private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  private final List<String[]> rows = new ArrayList<>();
  private final int textColumns;

  /** The first {@code textColumns} are set flush left, and the others flush right. */
  Columns(int textColumns, String... headings) {
    this.textColumns = textColumns;
    add(headings);
  }

  void add(String... cells) {
    rows.add(cells);
  }

  @Override
  public String toString() {
    int[] widths = new int[rows.get(0).length];
    for (String[] row : rows) {
      for (int i = 0; i < row.length; i++) {
        widths[i] = Math.max(widths[i], row[i].length());
      }
    }
    StringBuilder text = new StringBuilder();
    for (String[] row : rows) {
      for (int i = 0; i < row.length; i++) {
        String padding = " ".repeat(widths[i] - row[i].length());
        text.append("  ").append(i < textColumns ? row[i] + padding : padding + row[i]);
      }
      text.append('\n');
    }
    return text.toString();
  }

  static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  static String size(long bytes) {
    int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
    return power == 0
        ? bytes + " B"
        : String.format(
            Locale.ROOT, "%.1f %s", bytes / Math.pow(1024, power), UNITS.get(power - 1));
  }
}
