package dev.oxcopy.bench.report;

import com.google.gson.Gson;
import com.google.gson.reflect.TypeToken;
import dev.oxcopy.bench.report.Result.Row;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jetbrains.letsPlot.awt.plot.PlotSvgExport;
import org.jetbrains.letsPlot.commons.geometry.DoubleVector;

/**
 * A result's speeds as an SVG chart, on a logarithmic axis with a line at 1x. Each case has a line
 * of dots. Lets-Plot draws it, from the template chart.json.
 */
final class Chart {
  private static final List<String> OURS = List.of("#d9480f", "#f59f00", "#c2255c", "#862e9c");
  private static final List<String> PEERS =
      List.of("#1c7ed6", "#0ca678", "#495057", "#7048e8", "#74b816", "#15aabf");

  /** Lets-Plot's random ids, which would change a committed chart each time that it is drawn. */
  private static final Pattern ID = Pattern.compile("id=\"(\\w+)\"");

  private static final int WIDTH = 760;

  /** A generous width for one character of a case's name, in pixels. */
  private static final double CHAR_WIDTH = 6.8;

  private final Result result;
  private final Map<String, List<Object>> data = new LinkedHashMap<>();
  private final Map<String, String> colours = new LinkedHashMap<>();
  private final Map<Double, String> cases = new LinkedHashMap<>();
  private double lowest = 1;
  private double highest = 1;

  /** Empty if there is nothing to draw. With {@code soundOnly}, rough speeds are left out. */
  static Optional<String> svg(Result result, String machine, boolean soundOnly) {
    Chart chart = new Chart(result, soundOnly);
    return chart.data.isEmpty() ? Optional.empty() : Optional.of(chart.draw(machine));
  }

  private Chart(Result result, boolean soundOnly) {
    this.result = result;
    int series = result.columns().size() - 1;
    int[] used = new int[2];
    for (int column = 1; column <= series; column++) {
      Result.Heading heading = result.columns().get(column);
      List<String> palette = heading.ours() ? OURS : PEERS;
      String colour = palette.get(used[heading.ours() ? 1 : 0]++ % palette.size());
      // Series are set a little apart, so that their intervals don't hide each other.
      double shift = (column - (series + 1) / 2.0) / series * -0.6;
      for (int i = 0; i < result.rows().size(); i++) {
        Row row = result.rows().get(i);
        Speed speed = row.cells().get(column) == null ? null : Speed.of(result, row, column);
        if (speed != null && (speed.sound() || !soundOnly)) {
          double place = -i;
          cases.put(place, Row.label(row.parameters()));
          colours.put(heading.label(), colour);
          add(heading.label(), place + shift, speed);
        }
      }
    }
  }

  private void add(String series, double place, Speed speed) {
    Map.<String, Object>of(
            "series", series,
            "place", place,
            "speed", log2(speed.ratio()),
            "low", log2(speed.low()),
            "high", log2(speed.high()))
        .forEach((key, value) -> data.computeIfAbsent(key, k -> new ArrayList<>()).add(value));
    lowest = Math.min(lowest, speed.low());
    highest = Math.max(highest, speed.high());
  }

  private String draw(String machine) {
    List<Double> ticks = ticks(lowest, highest);
    double from = log2(ticks.get(0));
    double to = log2(ticks.get(ticks.size() - 1));
    Map<String, Object> values = new HashMap<>(Map.of("data", data, "from", from, "to", to));
    values.put("title", result.title());
    values.put("subtitle", "JDK " + result.setup().jdk() + ", " + machine);
    values.put("axis", "speed beside " + result.columns().get(0).label() + " (above 1x is faster)");
    values.put("breaks", ticks.stream().map(Chart::log2).toList());
    values.put("labels", ticks.stream().map(Chart::tickLabel).toList());
    values.put("colours", List.copyOf(colours.values()));
    // The cases' names are a layer left of the dots, as an axis cuts its labels at 20 characters.
    values.put("places", List.copyOf(cases.keySet()));
    values.put("names", List.copyOf(cases.values()));
    values.put("namesEnd", from - (to - from) / 60);
    values.put("left", from - roomForNames(to - from));
    Gson json = new Gson();
    values.replaceAll((name, value) -> json.toJson(value));
    Map<String, Object> plot =
        json.fromJson(Report.render("chart.json", values), new TypeToken<>() {});
    DoubleVector size = new DoubleVector(WIDTH, 170 + cases.size() * (16 + 5.0 * colours.size()));
    return stable(PlotSvgExport.INSTANCE.buildSvgImageFromRawSpecs(plot, size, false));
  }

  /** How far the axis must reach to the left of a range of this length. */
  private double roomForNames(double range) {
    int longest = cases.values().stream().mapToInt(String::length).max().orElse(0);
    double share = Math.min(0.5, longest * CHAR_WIDTH / WIDTH);
    return range * share / (1 - share);
  }

  /** Round ratios that take in 1x and the whole range, in the finest steps that leave room. */
  static List<Double> ticks(double lowest, double highest) {
    List<Double> ticks = List.of();
    double[][] ladders = {{1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6.5, 8}, {1, 2, 3, 5}, {1, 3}, {1}};
    for (double[] ladder : ladders) {
      List<Double> all = new ArrayList<>();
      for (int power = -12; power <= 12; power++) {
        for (double step : ladder) {
          all.add(BigDecimal.valueOf(step).scaleByPowerOfTen(power).doubleValue());
        }
      }
      double from = all.stream().filter(t -> t < lowest).reduce(all.get(0), Math::max);
      double to = all.stream().filter(t -> t > highest).findFirst().orElse(highest);
      ticks = all.stream().filter(tick -> from <= tick && tick <= to).toList();
      if (ticks.size() <= 9) {
        break;
      }
    }
    return ticks;
  }

  private static String tickLabel(double ratio) {
    return BigDecimal.valueOf(ratio).stripTrailingZeros().toPlainString() + "x";
  }

  /**
   * Names the ids after the table and its set-up, so that charts on one page still differ in them.
   */
  private String stable(String svg) {
    String prefix = "c" + Integer.toHexString((result.id() + result.setup()).hashCode()) + "-";
    List<String> ids = ID.matcher(svg).results().map(match -> match.group(1)).toList();
    for (int i = 0; i < ids.size(); i++) {
      svg = svg.replace(ids.get(i), prefix + i);
    }
    // Without its indentation the file is half the size.
    return svg.replaceAll("\\s*\\n\\s*", "").replace("><g", ">\n<g") + "\n";
  }

  private static double log2(double value) {
    return Math.log(value) / Math.log(2);
  }
}
