package dev.oxcopy.internal.graph.size;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/** Picks the objects of a walk that retain the most, from its {@link Dominators}. */
public final class Retention {
  /** Of a chain or a tree of like nodes, this many levels are shown. */
  private static final int MAX_RUN = 3;

  /**
   * One of the biggest retainers.
   *
   * @param above the index in the list of its nearest dominator there, or -1
   */
  public record Entry(
      int above, Class<?> type, String path, long ownBytes, long bytes, long count) {}

  private final SizeWalk walk;
  private final Dominators tree;

  /** By depth-first position: what each object retains, itself included. */
  private final long[] bytes;

  private final int[] counts;

  /** How many like nodes come directly above each object. */
  private final int[] runs;

  /** Each object's nearest dominator that is not hidden in such a run. */
  private final int[] shownAbove;

  private Retention(SizeWalk walk) {
    this.walk = walk;
    tree = new Dominators(walk.edges, walk.count());
    bytes = new long[tree.size];
    counts = tree.spare(0);
    runs = tree.spare(1);
    shownAbove = tree.spare(2);
    for (int at = tree.size - 1; at > 0; at--) {
      int above = tree.dominator[at];
      bytes[at] = Regions.sum(bytes[at], walk.bytesOf(tree.node[at]));
      bytes[above] = Regions.sum(bytes[above], bytes[at]);
      counts[at]++;
      counts[above] += counts[at];
    }
    for (int at = 1; at < tree.size; at++) {
      int above = tree.dominator[at];
      // A chain may alternate between two classes, as a node and the holder of its link do.
      int like = isLike(at, above) ? above : above != 0 ? tree.dominator[above] : 0;
      runs[at] = isLike(at, like) ? runs[like] + 1 : 0;
      shownAbove[at] = runs[above] < MAX_RUN ? above : shownAbove[above];
    }
  }

  /** At most {@code limit} retainers, the biggest first. Each comes after those that hold it. */
  public static List<Entry> biggest(SizeWalk walk, int limit) {
    return new Retention(walk).pick(limit);
  }

  private boolean isLike(int at, int other) {
    return other != 0 && classAt(at) == classAt(other);
  }

  private Class<?> classAt(int at) {
    return walk.counted(tree.node[at]).getClass();
  }

  private List<Entry> pick(int limit) {
    Comparator<Integer> biggestFirst =
        (a, b) -> bytes[a] != bytes[b] ? Long.compare(bytes[b], bytes[a]) : a - b;
    PriorityQueue<Integer> top = new PriorityQueue<>((a, b) -> biggestFirst.compare(b, a));
    for (int at = 1; at < tree.size; at++) {
      if (runs[at] < MAX_RUN && (top.size() < limit || bytes[at] > bytes[top.element()])) {
        top.add(at);
        if (top.size() > limit) {
          top.remove();
        }
      }
    }
    List<Entry> entries = new ArrayList<>();
    Map<Integer, Integer> indexes = new HashMap<>();
    List<Integer> inOrder = new ArrayList<>(top);
    inOrder.sort(biggestFirst);
    for (int at : inOrder) {
      int number = tree.node[at];
      int above = indexes.getOrDefault(shownAbove[at], -1);
      indexes.put(at, entries.size());
      entries.add(
          new Entry(
              above, classAt(at), walk.path(number), walk.bytesOf(number), bytes[at], counts[at]));
    }
    return entries;
  }
}
