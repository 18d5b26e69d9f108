package dev.oxcopy.internal.graph;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Which of its own keys a copied hash table can't find, by their places in its order. A table that
 * is copied as it lies has its original's order, so the two can be compared key by key. A key whose
 * look-up fails counts as lost.
 */
final class LostKeys {
  private final CopyWalk walk;
  private final BitSet places = new BitSet();
  private final boolean readable;

  /**
   * A table's keys, and its way to find one.
   *
   * @param readable whether it can be iterated, and counts itself rightly
   */
  record Lookups(List<Object> keys, Predicate<Object> finds, boolean readable) {
    /** Of a {@code Map} or {@code Set}, by its own methods. */
    static Lookups of(Object table) {
      try {
        Set<?> set = table instanceof Map<?, ?> map ? map.keySet() : (Set<?>) table;
        List<Object> keys = new ArrayList<>();
        set.iterator().forEachRemaining(keys::add);
        return new Lookups(keys, set::contains, keys.size() == set.size());
      } catch (RuntimeException unreadable) {
        return new Lookups(List.of(), key -> false, false);
      }
    }

    /** Of one of the JDK's tables. No override of a subclass runs. */
    static Lookups of(HashTable kind, Object table, int bound) {
      Object plain = kind.plain(table);
      return new Lookups(
          kind.contents(plain, bound).keys(), key -> HashTable.finds(plain, key), true);
    }
  }

  LostKeys(CopyWalk walk, Lookups copy) {
    this.walk = walk;
    readable = copy.readable();
    for (int place = 0; place < copy.keys().size(); place++) {
      places.set(place, loses(copy, place));
    }
  }

  private boolean loses(Lookups table, int place) {
    try {
      return !table.finds().test(table.keys().get(place));
    } catch (RuntimeException | StackOverflowError failing) {
      walk.repairs().blameKeyFor(failing);
      return true;
    }
  }

  boolean isEmpty() {
    return readable && places.isEmpty();
  }

  boolean areLostIn(Lookups original) {
    return (readable || !original.readable())
        && places.length() <= original.keys().size()
        && places.stream().allMatch(place -> loses(original, place));
  }
}
