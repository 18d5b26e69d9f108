package dev.oxcopy.internal.graph.size;

import dev.oxcopy.internal.graph.walk.Ints;

/** Which of a walk's objects holds which. Holders must be added in the order of their numbers. */
final class Edges {
  /** Where the edges of each holder start. The first entry is for the roots. */
  private final Ints starts = new Ints();

  private final Ints targets = new Ints();

  /** The holder of a root is {@link Visited#NONE}. */
  void add(int holder, int held) {
    if (targets.size() == Integer.MAX_VALUE - 8) {
      throw new OutOfMemoryError("the graph has too many references for retained sizes");
    }
    while (starts.size() <= holder + 1) {
      starts.add(targets.size());
    }
    targets.add(held);
  }

  int start(int holder) {
    return holder + 1 < starts.size() ? starts.get(holder + 1) : targets.size();
  }

  int end(int holder) {
    return start(holder + 1);
  }

  int target(int edge) {
    return targets.get(edge);
  }
}
