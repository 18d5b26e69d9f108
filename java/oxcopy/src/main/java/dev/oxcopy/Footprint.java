package dev.oxcopy;

import static dev.oxcopy.internal.graph.size.Figures.grouped;
import static dev.oxcopy.internal.graph.size.Figures.padded;

import dev.oxcopy.internal.graph.size.Json;
import dev.oxcopy.internal.graph.size.SizeWalk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The count and bytes of a graph's objects, by class. It is immutable, and holds none of the
 * objects. {@link #toString} gives it as a table.
 *
 * <pre>{@code
 * Footprint before = Sizes.footprint(server);
 * handleRequests();
 * Footprint.Difference growth = Sizes.footprint(server).minus(before);
 * assertTrue(growth.rows().isEmpty(), growth::toString);
 * }</pre>
 */
public final class Footprint {
  private static final int LARGEST = 5;

  private final long count;
  private final long bytes;
  private final long offHeapBytes;
  private final long mappedBytes;
  private final List<Row> rows;
  private final List<Item> largest;
  private final @Nullable Cutoff cutoff;

  /**
   * The objects of exactly one class.
   *
   * @param type their class
   * @param count how many there are
   * @param bytes the sum of their shallow sizes, with what a sizer or their buffers add
   */
  public record Row(Class<?> type, long count, long bytes) {}

  /**
   * One object.
   *
   * @param type its class
   * @param bytes its shallow size, with what a sizer or its buffer adds
   * @param path a way to it, such as {@code root.table[3].value}
   */
  public record Item(Class<?> type, long bytes, String path) {}

  /**
   * Why and where a walk ended early.
   *
   * @param limit such as {@code maxObjects(10)}, or the words for a writer that it could not catch
   * @param path the way to where it ended
   */
  public record Cutoff(String limit, String path) {
    @Override
    public String toString() {
      return "cut short by " + limit + " at " + path;
    }
  }

  /**
   * How one footprint exceeds another. Each figure is negative where it has fallen.
   *
   * @param count the change in the number of objects
   * @param bytes the change in their bytes
   * @param rows the change for each class that has one, the greatest growth first
   */
  public record Difference(long count, long bytes, List<Row> rows) {
    /**
     * Makes a difference, with its own copy of the rows.
     *
     * @param count the change in the number of objects
     * @param bytes the change in their bytes
     * @param rows the change for each class
     */
    public Difference {
      rows = List.copyOf(rows);
    }

    /**
     * {@return the difference as one line of JSON} It has {@code format} (1), {@code kind} ({@code
     * "difference"}), {@code count}, {@code bytes}, and {@code rows} as in {@link
     * Footprint#toJson()}.
     */
    public String toJson() {
      return Json.report("difference")
          .put("count", count)
          .put("bytes", bytes)
          .put("rows", rows, Footprint::toJson)
          .toString();
    }

    @Override
    public String toString() {
      StringBuilder text = new StringBuilder(line("count", "bytes", "class"));
      for (Row row : rows) {
        text.append(line(signed(row.count()), signed(row.bytes()), row.type().getTypeName()));
      }
      return text.append(line(signed(count), signed(bytes), "in all")).toString().stripTrailing();
    }

    private static String signed(long number) {
      return (number < 0 ? "" : "+") + grouped(number);
    }
  }

  private record Ranked(int number, long bytes) {}

  Footprint(SizeWalk walk) {
    count = walk.count();
    bytes = walk.bytes();
    offHeapBytes = walk.offHeapBytes();
    mappedBytes = walk.mappedBytes();
    cutoff = cutoffOf(walk);

    PriorityQueue<Ranked> top =
        new PriorityQueue<>(
            (a, b) -> a.bytes != b.bytes ? Long.compare(a.bytes, b.bytes) : b.number - a.number);
    Map<Class<?>, long[]> sums = new HashMap<>();
    for (int number = 0; number < count; number++) {
      Object object = walk.counted(number);
      long size = walk.bytesOf(number);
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
    rows = rowsOf(sums);
    List<Item> items = new ArrayList<>();
    while (!top.isEmpty()) {
      items.add(0, item(walk, top.remove()));
    }
    largest = List.copyOf(items);
  }

  /** Each sum is a count and its bytes. */
  private static List<Row> rowsOf(Map<Class<?>, long[]> sums) {
    List<Row> rows = new ArrayList<>();
    sums.forEach((type, sum) -> rows.add(new Row(type, sum[0], sum[1])));
    rows.removeIf(row -> row.count == 0 && row.bytes == 0);
    rows.sort((a, b) -> a.type.getName().compareTo(b.type.getName()));
    rows.sort((a, b) -> Long.compare(b.bytes, a.bytes));
    return List.copyOf(rows);
  }

  private Row row(Class<?> type) {
    for (Row row : rows) {
      if (row.type == type) {
        return row;
      }
    }
    return new Row(type, 0, 0);
  }

  static @Nullable Cutoff cutoffOf(SizeWalk walk) {
    return walk.stop() == null ? null : new Cutoff(walk.stop().limit, walk.stop().path);
  }

  private static Item item(SizeWalk walk, Ranked ranked) {
    int number = ranked.number();
    return new Item(walk.counted(number).getClass(), ranked.bytes(), walk.path(number));
  }

  /** {@return the number of objects} */
  public long count() {
    return count;
  }

  /**
   * {@return the number of objects of exactly one class}
   *
   * @param type the class
   */
  public long count(Class<?> type) {
    return row(type).count;
  }

  /** {@return the bytes of all the objects} */
  public long bytes() {
    return bytes;
  }

  /**
   * {@return the bytes of the objects of exactly one class}
   *
   * @param type the class
   */
  public long bytes(Class<?> type) {
    return row(type).bytes;
  }

  /**
   * {@return the part of {@link #bytes()} that lies outside the heap} It is 0 unless the meter has
   * {@link Sizes.Builder#countBuffers}.
   */
  public long offHeapBytes() {
    return offHeapBytes;
  }

  /**
   * {@return the bytes of the mapped files that buffers cover} They are no part of {@link
   * #bytes()}. It is 0 unless the meter has {@link Sizes.Builder#countBuffers}.
   */
  public long mappedBytes() {
    return mappedBytes;
  }

  /** {@return one row for each class, the most bytes first} */
  public List<Row> rows() {
    return rows;
  }

  /** {@return the five objects with the most bytes of their own, the largest first} */
  public List<Item> largest() {
    return largest;
  }

  /** {@return where the walk was cut short, if it was} The figures then cover what came before. */
  public Optional<Cutoff> cutoff() {
    return Optional.ofNullable(cutoff);
  }

  /**
   * Tells what has changed since an earlier footprint, to find a leak.
   *
   * @param earlier the footprint to take away from this one
   * @return the change by class
   * @throws IllegalArgumentException if either was cut short, so that the result would mislead
   */
  public Difference minus(Footprint earlier) {
    if (cutoff != null || earlier.cutoff != null) {
      throw new IllegalArgumentException(
          "a footprint was " + (cutoff != null ? cutoff : earlier.cutoff));
    }
    Map<Class<?>, long[]> sums = new HashMap<>();
    for (Row row : rows) {
      sums.put(row.type(), new long[] {row.count(), row.bytes()});
    }
    for (Row row : earlier.rows) {
      long[] sum = sums.computeIfAbsent(row.type(), type -> new long[2]);
      sum[0] -= row.count();
      sum[1] -= row.bytes();
    }
    return new Difference(count - earlier.count, bytes - earlier.bytes, rowsOf(sums));
  }

  /**
   * {@return the footprint as one line of JSON} It has {@code format} (1), {@code kind} ({@code
   * "footprint"}), {@code count}, {@code bytes}, {@code offHeapBytes}, {@code mappedBytes}, {@code
   * cutoff} (null, or its {@code limit} and {@code path}), {@code rows} (each with {@code class},
   * {@code count} and {@code bytes}) and {@code largest} (each with {@code class}, {@code bytes}
   * and {@code path}).
   */
  public String toJson() {
    return Json.report("footprint")
        .put("count", count)
        .put("bytes", bytes)
        .put("offHeapBytes", offHeapBytes)
        .put("mappedBytes", mappedBytes)
        .put("cutoff", toJson(cutoff))
        .put("rows", rows, Footprint::toJson)
        .put("largest", largest, Footprint::toJson)
        .toString();
  }

  static @Nullable Json toJson(@Nullable Cutoff cutoff) {
    return cutoff == null
        ? null
        : new Json().put("limit", cutoff.limit()).put("path", cutoff.path());
  }

  private static Json toJson(Row row) {
    return new Json()
        .put("class", row.type().getTypeName())
        .put("count", row.count())
        .put("bytes", row.bytes());
  }

  private static Json toJson(Item item) {
    return new Json()
        .put("class", item.type().getTypeName())
        .put("bytes", item.bytes())
        .put("path", item.path());
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(line("count", "bytes", "class"));
    for (Row row : rows) {
      text.append(line(grouped(row.count()), grouped(row.bytes()), row.type().getTypeName()));
    }
    text.append(line(grouped(count), grouped(bytes), cutoff == null ? "in all" : cutoff));
    text.append(offHeapBytes == 0 ? "" : line("", grouped(offHeapBytes), "of that, off the heap"));
    text.append(mappedBytes == 0 ? "" : line("", grouped(mappedBytes), "besides, in mapped files"));
    String label = "largest";
    for (Item item : largest) {
      text.append(
          line(label, grouped(item.bytes()), item.type().getTypeName() + " at " + item.path()));
      label = "";
    }
    return text.toString().stripTrailing();
  }

  private static String line(String count, String bytes, Object what) {
    return padded(count, 11) + " " + padded(bytes, 15) + "  " + what + "\n";
  }
}
