package dev.oxcopy.bench.report;

import dev.oxcopy.bench.Size;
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
 * A result's speeds as an SVG chart, on a logarithmic axis with a line at 1x. A table by size has
 * curves, and any other a line of dots for each case. Lets-Plot draws it.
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
  private final boolean bySize;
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
    String size = result.sizeParameter();
    bySize =
        size != null
            && result.rows().size() > 1
            && result.rows().stream().allMatch(row -> row.parameters().size() == 1);
    int series = result.columns().size() - 1;
    int[] used = new int[2];
    for (int column = 1; column <= series; column++) {
      Result.Heading heading = result.columns().get(column);
      List<String> palette = heading.ours() ? OURS : PEERS;
      String colour = palette.get(used[heading.ours() ? 1 : 0]++ % palette.size());
      // Series are set a little apart, so that their intervals don't hide each other.
      double shift = (column - (series + 1) / 2.0) / series * (bySize ? 0.5 : -0.6);
      for (int i = 0; i < result.rows().size(); i++) {
        Row row = result.rows().get(i);
        Speed speed = row.cells().get(column) == null ? null : Speed.of(result, row, column);
        if (speed != null && (speed.sound() || !soundOnly)) {
          double place = bySize ? log2(Size.parse(row.parameters().get(size))) : -i;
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
    String along = bySize ? "x" : "y";
    String across = bySize ? "y" : "x";
    List<Double> ticks = ticks(lowest, highest);
    double from = log2(ticks.get(0));
    double to = log2(ticks.get(ticks.size() - 1));
    List<Object> layers = new ArrayList<>();
    Map<String, Object> theme =
        map("name", "light", "legend_position", "bottom", "panel_grid_minor", "blank");
    if (!bySize) {
      layers.addAll(caseNames(from, to));
      from -= roomForNames(to - from);
      List.of("axis_y", "panel_grid_major_y", "panel_background", "panel_border")
          .forEach(part -> theme.put(part, "blank"));
    }
    layers.add(
        map("geom", bySize ? "hline" : "vline", across + "intercept", 0.0, "color", "#212529"));
    if (bySize) {
      layers.add(layer("line", "x", "place", "y", "speed"));
    }
    layers.add(
        layer(
            "segment",
            along,
            "place",
            along + "end",
            "place",
            across,
            "low",
            across + "end",
            "high"));
    Map<String, Object> points = layer("point", along, "place", across, "speed");
    points.putAll(map("size", 3.5, "show_legend", true));
    layers.add(points);
    String speedTitle = "speed beside " + result.columns().get(0).label() + " (above 1x is faster)";
    List<Object> scales =
        List.of(
            map(
                "aesthetic", across,
                "name", bySize ? "speed" : speedTitle,
                "breaks", ticks.stream().map(Chart::log2).toList(),
                "labels", ticks.stream().map(Chart::tickLabel).toList(),
                "limits", List.of(from, to)),
            map(
                "aesthetic", along,
                "name", bySize ? result.sizeParameter() : "",
                "breaks", cases.keySet().stream().sorted().toList(),
                "labels", cases.keySet().stream().sorted().map(cases::get).toList(),
                "expand", List.of(0.0, 0.5)),
            map("aesthetic", "color", "name", "", "values", List.copyOf(colours.values())));
    String where = "JDK " + result.setup().jdk() + ", " + machine;
    Map<String, Object> plot =
        map(
            "kind",
            "plot",
            "data",
            data,
            "layers",
            layers,
            "scales",
            scales,
            "ggtitle",
            map("text", result.title(), "subtitle", bySize ? where + "; " + speedTitle : where),
            "theme",
            theme);
    double height = bySize ? 380 : 170 + cases.size() * (16 + 5.0 * colours.size());
    return stable(
        PlotSvgExport.INSTANCE.buildSvgImageFromRawSpecs(
            plot, new DoubleVector(WIDTH, height), false));
  }

  /**
   * Each case's name and its rule. They are layers, as an axis cuts its labels at 20 characters.
   */
  private List<Object> caseNames(double from, double to) {
    List<Double> places = List.copyOf(cases.keySet());
    return List.of(
        map(
            "geom",
            "segment",
            "data",
            map("row", places),
            "mapping",
            map("y", "row", "yend", "row"),
            "x",
            from,
            "xend",
            to,
            "color",
            "#e9e9e9"),
        map(
            "geom",
            "text",
            "data",
            map("row", places, "name", List.copyOf(cases.values())),
            "mapping",
            map("y", "row", "label", "name"),
            "x",
            from - (to - from) / 60,
            "hjust",
            "right",
            "size",
            6.5,
            "color",
            "#474747"));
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

  private static Map<String, Object> layer(String geom, Object... mapping) {
    Map<String, Object> aesthetics = map(mapping);
    aesthetics.put("color", "series");
    return map("geom", geom, "mapping", aesthetics, "size", 0.8, "show_legend", false);
  }

  /** Lets-Plot changes the maps that it is given. */
  private static Map<String, Object> map(Object... keysAndValues) {
    Map<String, Object> map = new HashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return map;
  }

  private static double log2(double value) {
    return Math.log(value) / Math.log(2);
  }
}
