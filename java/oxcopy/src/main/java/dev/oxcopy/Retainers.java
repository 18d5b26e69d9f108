package dev.oxcopy;

import static dev.oxcopy.internal.graph.size.Figures.grouped;
import static dev.oxcopy.internal.graph.size.Figures.padded;
import static dev.oxcopy.internal.graph.size.Figures.percent;

import dev.oxcopy.internal.graph.size.Json;
import dev.oxcopy.internal.graph.size.Retention;
import dev.oxcopy.internal.graph.size.SizeWalk;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The objects that keep the most of a graph alive, as a tree like a heap analyser's dominator tree.
 * It is immutable, and holds none of the objects. {@link #toString} gives it as text.
 *
 * <pre>{@code
 * Retainers.Node biggestPart = Sizes.retainers(server).top().get(0).children().get(0);
 * System.out.println(biggestPart.path() + " holds " + biggestPart.bytes());
 * }</pre>
 *
 * <p>An object retains itself and all that the roots reach only through it. What two parts share is
 * retained by the nearest object that holds both. References from outside the walk are not seen, so
 * dropping an object may free less than it retains here.
 *
 * <p>Of a chain or a tree of nodes of one class, three levels are shown. What lies below them
 * appears under the third.
 */
public final class Retainers {
  private final long count;
  private final long bytes;
  private final List<Node> top = new ArrayList<>();
  private final List<Node> all = new ArrayList<>();
  private final Footprint.@Nullable Cutoff cutoff;

  /** One object, and what it retains. */
  public static final class Node {
    private final Retention.Entry entry;
    private final int depth;
    private final List<Node> children = new ArrayList<>();

    private Node(Retention.Entry entry, int depth) {
      this.entry = entry;
      this.depth = depth;
    }

    /** {@return the object's class} */
    public Class<?> type() {
      return entry.type();
    }

    /** {@return a shortest way to the object, such as {@code root.sessions.table[3].value}} */
    public String path() {
      return entry.path();
    }

    /** {@return the bytes that it retains, its own included} */
    public long bytes() {
      return entry.bytes();
    }

    /** {@return the number of objects that it retains, itself included} */
    public long count() {
      return entry.count();
    }

    /** {@return its own bytes: its shallow size, with what a sizer or its buffer adds} */
    public long ownBytes() {
      return entry.ownBytes();
    }

    /** {@return how many nodes are above it in the tree} */
    public int depth() {
      return depth;
    }

    /** {@return the biggest retainers among the objects that it retains, the biggest first} */
    public List<Node> children() {
      return Collections.unmodifiableList(children);
    }

    @Override
    public String toString() {
      return type().getTypeName() + " at " + path();
    }
  }

  Retainers(SizeWalk walk, int limit) {
    count = walk.count();
    bytes = walk.bytes();
    cutoff = Footprint.cutoffOf(walk);
    List<Node> bySize = new ArrayList<>();
    for (Retention.Entry entry : Retention.biggest(walk, limit)) {
      Node above = entry.above() < 0 ? null : bySize.get(entry.above());
      Node node = new Node(entry, above == null ? 0 : above.depth + 1);
      (above == null ? top : above.children).add(node);
      bySize.add(node);
    }
    Deque<Node> coming = new ArrayDeque<>(top);
    while (!coming.isEmpty()) {
      Node node = coming.pop();
      all.add(node);
      for (int i = node.children.size() - 1; i >= 0; i--) {
        coming.push(node.children.get(i));
      }
    }
  }

  /** {@return the number of objects that the walk counted} */
  public long count() {
    return count;
  }

  /** {@return the bytes of all those objects} */
  public long bytes() {
    return bytes;
  }

  /**
   * {@return the top of the tree, the biggest first} It has the roots, and what several of them
   * share.
   */
  public List<Node> top() {
    return Collections.unmodifiableList(top);
  }

  /** {@return every node of the tree, each followed by those below it} */
  public List<Node> nodes() {
    return Collections.unmodifiableList(all);
  }

  /** {@return where the walk was cut short, if it was} The tree then covers what came before. */
  public Optional<Footprint.Cutoff> cutoff() {
    return Optional.ofNullable(cutoff);
  }

  /**
   * {@return the tree as one line of JSON} It has {@code format} (1), {@code kind} ({@code
   * "retainers"}), {@code count}, {@code bytes}, {@code cutoff} and {@code nodes}. The nodes come
   * as in {@link #nodes}, each with {@code depth}, {@code class}, {@code path}, {@code count},
   * {@code bytes} and {@code ownBytes}.
   */
  public String toJson() {
    return Json.report("retainers")
        .put("count", count)
        .put("bytes", bytes)
        .put("cutoff", Footprint.toJson(cutoff))
        .put("nodes", all, Retainers::toJson)
        .toString();
  }

  private static Json toJson(Node node) {
    return new Json()
        .put("depth", node.depth())
        .put("class", node.type().getTypeName())
        .put("path", node.path())
        .put("count", node.count())
        .put("bytes", node.bytes())
        .put("ownBytes", node.ownBytes());
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("       retained  share     objects\n");
    for (Node node : all) {
      text.append(line(node.bytes(), node.count(), "  ".repeat(node.depth()) + node)).append('\n');
    }
    return text.append(line(bytes, count, cutoff == null ? "in all" : cutoff)).toString();
  }

  private String line(long retained, long objects, Object what) {
    return padded(grouped(retained), 15)
        + (" " + padded(percent(retained, bytes), 6))
        + (" " + padded(grouped(objects), 11) + "  " + what);
  }
}
