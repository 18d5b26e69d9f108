package dev.oxcopy;

import dev.oxcopy.internal.graph.Shape;
import dev.oxcopy.internal.graph.SizeWalk;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;

/**
 * The count and bytes of a graph's objects, by class. It is immutable, and holds none of the
 * objects. {@link #toString} gives it as a table.
 */
public final class Footprint {
  private static final int LARGEST = 5;

  private final long count;
  private final long bytes;
  private final List<Row> rows;
  private final List<Item> largest;
  private final Cutoff cutoff;

  /** The objects of exactly one class, and the sum of their shallow sizes. */
  public record Row(Class<?> type, long count, long bytes) {}

  /** One object: its shallow size, and a way to it such as {@code root.table[3].value}. */
  public record Item(Class<?> type, long bytes, String path) {}

  /** The limit that ended a walk, such as {@code maxObjects(10)}, and the way to where it did. */
  public record Cutoff(String limit, String path) {
    @Override
    public String toString() {
      return "cut short by " + limit + " at " + path;
    }
  }

  private record Ranked(int number, long bytes) {}

  Footprint(SizeWalk walk) {
    count = walk.count();
    bytes = walk.bytes();
    cutoff = walk.stop() == null ? null : new Cutoff(walk.stop().limit, walk.stop().path);

    Comparator<Ranked> largestFirst =
        Comparator.comparingLong(Ranked::bytes).reversed().thenComparingInt(Ranked::number);
    PriorityQueue<Ranked> top = new PriorityQueue<>(largestFirst.reversed());
    Map<Class<?>, long[]> sums = new HashMap<>();
    for (int number = 0; number < count; number++) {
      Object object = walk.counted(number);
      long size = Shape.of(object).sizeOf(object);
      long[] sum = sums.computeIfAbsent(object.getClass(), type -> new long[2]);
      sum[0]++;
      sum[1] += size;
      if (top.size() == LARGEST && size > top.element().bytes()) {
        top.remove();
      }
      if (top.size() < LARGEST) {
        top.add(new Ranked(number, size));
      }
    }
    rows =
        sums.entrySet().stream()
            .map(sum -> new Row(sum.getKey(), sum.getValue()[0], sum.getValue()[1]))
            .sorted(
                Comparator.comparingLong(Row::bytes)
                    .reversed()
                    .thenComparing(row -> row.type().getName()))
            .toList();
    largest = top.stream().sorted(largestFirst).map(ranked -> item(walk, ranked)).toList();
  }

  private static Item item(SizeWalk walk, Ranked ranked) {
    int number = ranked.number();
    return new Item(walk.counted(number).getClass(), ranked.bytes(), walk.pathTo(number));
  }

  /** Returns the number of objects. */
  public long count() {
    return count;
  }

  /** Returns the number of objects of exactly this class. */
  public long count(Class<?> type) {
    return rows.stream().filter(row -> row.type() == type).mapToLong(Row::count).sum();
  }

  /** Returns the bytes of all the objects. */
  public long bytes() {
    return bytes;
  }

  /** Returns the bytes of the objects of exactly this class. */
  public long bytes(Class<?> type) {
    return rows.stream().filter(row -> row.type() == type).mapToLong(Row::bytes).sum();
  }

  /** Returns one row for each class, the most bytes first. */
  public List<Row> rows() {
    return rows;
  }

  /** Returns the five objects of the largest shallow size, the largest first. */
  public List<Item> largest() {
    return largest;
  }

  /** Returns where a limit ended the walk, if one did. The figures then cover what came before. */
  public Optional<Cutoff> cutoff() {
    return Optional.ofNullable(cutoff);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(line("count", "bytes", "class"));
    for (Row row : rows) {
      text.append(line(grouped(row.count()), grouped(row.bytes()), row.type().getTypeName()));
    }
    text.append(line(grouped(count), grouped(bytes), cutoff == null ? "in all" : cutoff));
    String label = "largest";
    for (Item item : largest) {
      text.append(
          line(label, grouped(item.bytes()), item.type().getTypeName() + " at " + item.path()));
      label = "";
    }
    return text.toString().stripTrailing();
  }

  private static String line(String count, String bytes, Object what) {
    return String.format("%11s %15s  %s", count, bytes, what) + "\n";
  }

  private static String grouped(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }
}
