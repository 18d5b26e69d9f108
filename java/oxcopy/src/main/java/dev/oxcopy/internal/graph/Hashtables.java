package dev.oxcopy.internal.graph;

import java.util.Hashtable;

/**
 * Watches the copied {@code Hashtable}s. Their {@code hashCode} negates the load factor while it
 * runs, and leaves it so if an entry throws or the stack overflows. Such a table hashes to 0 and
 * grows with every entry.
 */
final class Hashtables {
  private final CopyWalk walk;
  private final Ints numbers = new Ints();

  Hashtables(CopyWalk walk) {
    this.walk = walk;
  }

  void add(int number) {
    numbers.add(number);
  }

  /** Call it before relying on the hashes of copies, or trying on an original what failed there. */
  void requireWhole() {
    for (int i = 0; i < numbers.size(); i++) {
      int number = numbers.get(i);
      if (loadFactor().bits(walk.copyOf(number)) < 0
          && loadFactor().bits(walk.visited.get(number)) >= 0) {
        throw KeptTables.refusal(walk, number, "a key holds it, and a hashCode fails within it");
      }
    }
  }

  void mend() {
    for (int i = 0; i < numbers.size(); i++) {
      Object copy = walk.copyOf(numbers.get(i));
      loadFactor().setBits(copy, loadFactor().bits(copy) & Integer.MAX_VALUE);
    }
  }

  private static Member loadFactor() {
    return Member.of(Hashtable.class, "loadFactor");
  }
}
