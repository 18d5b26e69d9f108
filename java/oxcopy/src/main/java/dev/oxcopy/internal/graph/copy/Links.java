package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.walk.Ints;
import java.util.function.IntConsumer;

/** Edges between numbered objects, which may be added in any order. */
final class Links {
  private static final int NONE = -1;

  /** No edge starts at a lower number. */
  private final int least;

  /** A linked list of edges for each object: its first, and each edge's target and successor. */
  private final Ints first = new Ints();

  private final Ints target = new Ints();
  private final Ints next = new Ints();

  Links(int least) {
    this.least = least;
  }

  void add(int from, int to) {
    while (first.size() <= from - least) {
      first.add(NONE);
    }
    next.add(first.get(from - least));
    first.set(from - least, target.size());
    target.add(to);
  }

  void forEach(int from, IntConsumer action) {
    int edge = from - least < first.size() ? first.get(from - least) : NONE;
    for (; edge != NONE; edge = next.get(edge)) {
      action.accept(target.get(edge));
    }
  }
}
