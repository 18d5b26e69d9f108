package dev.oxcopy.internal.graph.size;

import dev.oxcopy.internal.graph.walk.Ints;
import dev.oxcopy.internal.graph.walk.Visited;
import java.util.Arrays;

/**
 * The dominator tree of a graph, by the algorithm of Lengauer and Tarjan with path compression. It
 * takes O(m log n) time and no recursion, and holds eight {@code int}s for each node and one for
 * each edge.
 *
 * <p>A node dominates another if every way from the roots to the other passes through it. Results
 * go by depth-first position: position 0 stands above all the roots, and each node comes after its
 * dominator.
 */
final class Dominators {
  private static final int NONE = -1;

  /** For each position, its node, or {@link Visited#NONE} at position 0. */
  final int[] node;

  /** For each position but 0, that of its immediate dominator. */
  final int[] dominator;

  /** How many positions there are. A node that no edge leads to has none. */
  final int size;

  private final int[] parent;
  private final int[] semi;
  private final int[] label;

  /** First each node's position, and then the links of the forest that {@link #eval} searches. */
  private final int[] ancestor;

  private final Ints path = new Ints();

  Dominators(Edges edges, int nodes) {
    node = new int[nodes + 1];
    dominator = new int[nodes + 1];
    parent = new int[nodes + 1];
    semi = new int[nodes + 1];
    label = new int[nodes + 1];
    ancestor = new int[nodes + 1];
    size = search(edges);
    int[] starts = new int[size + 1];
    solve(starts, predecessors(edges, starts));
  }

  /** Numbers the nodes depth first. {@link #label} holds each position's next edge meanwhile. */
  private int search(Edges edges) {
    int[] position = ancestor;
    int count = 1;
    node[0] = Visited.NONE;
    parent[0] = NONE;
    label[0] = edges.start(Visited.NONE);
    for (int at = 0; at != NONE; ) {
      if (label[at] == edges.end(node[at])) {
        at = parent[at];
        continue;
      }
      int target = edges.target(label[at]++);
      if (position[target] == 0) {
        position[target] = count;
        node[count] = target;
        parent[count] = at;
        label[count] = edges.start(target);
        at = count++;
      }
    }
    return count;
  }

  /** The edges reversed, by position. Those into position p are from {@code starts[p]} on. */
  private int[] predecessors(Edges edges, int[] starts) {
    int[] position = ancestor;
    for (int from = 0; from < size; from++) {
      for (int edge = edges.start(node[from]), end = edges.end(node[from]); edge < end; edge++) {
        starts[position[edges.target(edge)]]++;
      }
    }
    for (int at = 1; at <= size; at++) {
      starts[at] += starts[at - 1];
    }
    int[] sources = new int[starts[size]];
    for (int from = 0; from < size; from++) {
      for (int edge = edges.start(node[from]), end = edges.end(node[from]); edge < end; edge++) {
        sources[--starts[position[edges.target(edge)]]] = from;
      }
    }
    return sources;
  }

  /** Until a position's dominator is known, its place in that array links it into a bucket. */
  private void solve(int[] starts, int[] sources) {
    int[] bucket = new int[size];
    Arrays.fill(bucket, NONE);
    Arrays.fill(ancestor, NONE);
    Arrays.setAll(semi, at -> at);
    Arrays.setAll(label, at -> at);
    for (int at = size - 1; at > 0; at--) {
      for (int i = starts[at]; i < starts[at + 1]; i++) {
        semi[at] = Math.min(semi[at], semi[eval(sources[i])]);
      }
      dominator[at] = bucket[semi[at]];
      bucket[semi[at]] = at;
      int above = parent[at];
      ancestor[at] = above;
      for (int waiting = bucket[above], next; waiting != NONE; waiting = next) {
        next = dominator[waiting];
        int least = eval(waiting);
        dominator[waiting] = semi[least] < semi[waiting] ? least : above;
      }
      bucket[above] = NONE;
    }
    for (int at = 1; at < size; at++) {
      if (dominator[at] != semi[at]) {
        dominator[at] = dominator[dominator[at]];
      }
    }
  }

  /** The position with the least semidominator on the forest's path to this one. */
  private int eval(int start) {
    if (ancestor[start] == NONE) {
      return start;
    }
    for (int at = start; ancestor[ancestor[at]] != NONE; at = ancestor[at]) {
      path.add(at);
    }
    while (path.size() > 0) {
      int at = path.removeLast();
      int above = ancestor[at];
      if (semi[label[above]] < semi[label[at]]) {
        label[at] = label[above];
      }
      ancestor[at] = ancestor[above];
    }
    return label[start];
  }

  /** Hands over an array with an {@code int} for each position, which is no longer needed here. */
  int[] spare(int which) {
    int[] array = new int[][] {parent, semi, label, ancestor}[which];
    Arrays.fill(array, 0);
    return array;
  }
}
