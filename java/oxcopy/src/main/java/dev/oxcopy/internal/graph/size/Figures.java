package dev.oxcopy.internal.graph.size;

/**
 * Writes the figures of a report. A report is often wanted when the heap is nearly full, and the
 * first {@code String.format} would then initialize dozens of the JDK's classes, or lose them.
 */
public final class Figures {
  private Figures() {}

  /** With commas between the thousands. */
  public static String grouped(long number) {
    StringBuilder text = new StringBuilder().append(number);
    for (int at = text.length() - 3; at > (number < 0 ? 1 : 0); at -= 3) {
      text.insert(at, ',');
    }
    return text.toString();
  }

  /** To a tenth of a percent. All of nothing is 100%. */
  public static String percent(long part, long whole) {
    long tenths = whole == 0 ? 1000 : Math.round(1000.0 * part / whole);
    return tenths / 10 + "." + tenths % 10 + "%";
  }

  /** At the right of a column. */
  public static String padded(Object figure, int width) {
    String text = figure.toString();
    return " ".repeat(Math.max(0, width - text.length())) + text;
  }
}
