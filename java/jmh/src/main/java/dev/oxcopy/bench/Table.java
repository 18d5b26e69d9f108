package dev.oxcopy.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/**
 * One comparison to run. Its columns are JMH methods of one class, the first being the peer that
 * the others are a ratio to. Its rows are values of that class's parameters.
 */
public final class Table {
  /** A benchmark method. {@code ours} marks those that the report's summary speaks of. */
  public record Column(String method, String label, boolean ours, List<String> jvmArgs) {}

  private static final int NEWEST_JDK = 25;

  public final String id;
  public final String title;
  public final Class<?> benchmark;

  private final List<Column> columns = new ArrayList<>();
  private final List<Map<String, String>> rows = new ArrayList<>();
  private final List<String> jvmArgs = new ArrayList<>();
  private final List<Map<String, String>> extraRows = new ArrayList<>();
  private final Map<String, String> notes = new LinkedHashMap<>();
  private List<Integer> jdks = List.of(NEWEST_JDK);
  private int warmups = 10;
  private String counter;
  private int threads = 1;
  private int timeFactor = 1;
  private boolean allocation;
  private boolean paired;
  private BiPredicate<Column, Map<String, String>> skip = (column, row) -> false;

  public Table(String id, String title, Class<?> benchmark) {
    this.id = id;
    this.title = title;
    this.benchmark = benchmark;
  }

  /** What a reader must know of the method, in plain text and with no measured figure. */
  public Table note(String text) {
    return note("", text);
  }

  /** A note that is given only if a row's case has this text. */
  public Table note(String inCase, String text) {
    notes.put(inCase, text);
    return this;
  }

  public String note() {
    return notes.keySet().stream()
        .filter(key -> rows.stream().anyMatch(row -> String.join(" ", row.values()).contains(key)))
        .map(notes::get)
        .collect(Collectors.joining(" "));
  }

  /** Adds a peer, a rival or a floor. The first one added is the baseline. */
  public Table peer(String method, String label, String... flags) {
    columns.add(new Column(method, label, false, List.of(flags)));
    return this;
  }

  /** Adds a column of oxcopy's. */
  public Table ours(String method, String label, String... flags) {
    columns.add(new Column(method, label, true, List.of(flags)));
    return this;
  }

  /**
   * Adds a row for each combination of values, such as {@code rows("kind=int,long", "size=8,1k")}.
   * A value of the parameter {@code jvm} is a JVM flag instead.
   */
  public Table rows(String... parameters) {
    List<Map<String, String>> product = List.of(Map.of());
    for (String parameter : parameters) {
      String[] nameAndValues = parameter.split("=", 2);
      List<Map<String, String>> next = new ArrayList<>();
      for (Map<String, String> row : product) {
        for (String value : nameAndValues[1].split(",", -1)) {
          Map<String, String> longer = new LinkedHashMap<>(row);
          longer.put(nameAndValues[0], value);
          next.add(longer);
        }
      }
      product = next;
    }
    rows.addAll(product);
    return this;
  }

  public List<Map<String, String>> rows() {
    return rows;
  }

  /** Adds rows that are published for the newest JDK only. */
  public Table extraRows(String... parameters) {
    int first = rows.size();
    rows(parameters);
    extraRows.addAll(rows.subList(first, rows.size()));
    return this;
  }

  /** The JDKs that the table is published for, in place of the newest alone. */
  public Table publishedOn(Integer... releases) {
    jdks = List.of(releases);
    return this;
  }

  /** Whether it is published for more JDKs than the newest. */
  boolean isHeadline() {
    return jdks.size() > 1;
  }

  /** Drops the rows that are not published for this JDK. */
  public void keepPublishedRows(int jdk) {
    rows.removeIf(row -> !jdks.contains(jdk) || (jdk != NEWEST_JDK && extraRows.contains(row)));
  }

  /** The warm-up iterations of a first try. Too few cost time, as the fork is then run again. */
  public Table warmups(int count) {
    warmups = count;
    return this;
  }

  public int warmups() {
    return warmups;
  }

  /** Scores by this JMH auxiliary counter, in nanoseconds, instead of by the time of a call. */
  public Table scoreBy(String auxiliaryCounter) {
    counter = auxiliaryCounter;
    return this;
  }

  /** Flags for every column. */
  public Table jvmArgs(String... flags) {
    jvmArgs.addAll(List.of(flags));
    return this;
  }

  public List<String> jvmArgs() {
    return jvmArgs;
  }

  /**
   * Fixes the heap at a size such as {@code "512m"} and touches it first. A table that allocates
   * would otherwise measure page faults.
   */
  public Table touchedHeap(String size) {
    return jvmArgs("-Xms" + size, "-Xmx" + size, "-XX:+AlwaysPreTouch");
  }

  public Table threads(int count) {
    threads = count;
    return this;
  }

  public int threads() {
    return threads;
  }

  /** Makes each iteration this many times as long. */
  public Table longer(int factor) {
    timeFactor = factor;
    return this;
  }

  /** Also reports the bytes that a call allocates. */
  public Table withAllocation() {
    allocation = true;
    return this;
  }

  /**
   * For calls of a few nanoseconds. One JVM measures all of a row's columns, which take turns every
   * few microseconds at many call sites, each site with a benchmark object of its own. The columns
   * can have no flags of their own, and their methods no arguments.
   */
  public Table paired() {
    paired = true;
    return this;
  }

  public boolean isPaired() {
    return paired;
  }

  /** Leaves out the cells that would mean nothing or take too long. The baseline always runs. */
  public Table skip(BiPredicate<Column, Map<String, String>> cells) {
    skip = cells;
    return this;
  }

  public List<Column> columns() {
    return columns;
  }

  public boolean runs(Column column, Map<String, String> row) {
    return column.equals(columns.get(0)) || !skip.test(column, row);
  }

  /** Null if the score is the time of a call. */
  public String counter() {
    return counter;
  }

  public int timeFactor() {
    return timeFactor;
  }

  public boolean measuresAllocation() {
    return allocation;
  }
}
