package dev.oxcopy.internal.graph.tables;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** An identity set of copies, whose identity hashes may change while they are in it. */
final class CopySet {
  final List<Object> members = new ArrayList<>();
  private final Set<Object> index = Copy.identitySet();
  private int indexed;

  /** Call it after hashes have been kept. */
  void reindex() {
    if (indexed > 0) {
      index.clear();
      indexed = 0;
    }
  }

  boolean contains(Object copy) {
    for (; indexed < members.size(); indexed++) {
      index.add(members.get(indexed));
    }
    return indexed > 0 && index.contains(copy);
  }
}
