package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.config.Headroom;
import java.util.BitSet;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Which of its own keys a hash table can't find, by their places in its order. A table that is
 * copied as it lies has its original's order, so the two can be compared key by key.
 */
final class LostKeys {
  /** The bit for a table that can't be iterated, or miscounts itself. Those of keys follow it. */
  private static final int UNREADABLE = 0;

  private final BitSet places = new BitSet();

  private LostKeys() {}

  /** Of a {@code Map} or {@code Set}, by its own methods. */
  static LostKeys of(Object table) {
    try {
      Set<?> keys = table instanceof Map<?, ?> map ? map.keySet() : (Set<?>) table;
      return among(keys, keys::contains);
    } catch (RuntimeException unreadable) {
      LostKeys lost = new LostKeys();
      lost.places.set(UNREADABLE);
      return lost;
    }
  }

  /** Of one of the JDK's tables. No override of a subclass runs. */
  static LostKeys of(HashTable kind, Object table, int bound) {
    Object plain = kind.plain(table);
    return among(kind.contents(plain, bound).keys(), key -> HashTable.finds(plain, key));
  }

  /**
   * Call it before taking what a key's code threw for a fault of that key. If it was the caller who
   * left too little stack, this overflows in turn.
   */
  static void blameKeyFor(Throwable thrown) {
    if (thrown instanceof StackOverflowError) {
      Headroom.requireStack();
    }
  }

  private static LostKeys among(Collection<?> keys, Predicate<Object> finds) {
    LostKeys lost = new LostKeys();
    int count = 0;
    for (Object key : keys) {
      lost.places.set(++count, !isFound(key, finds));
    }
    lost.places.set(UNREADABLE, count != keys.size());
    return lost;
  }

  private static boolean isFound(Object key, Predicate<Object> finds) {
    try {
      return finds.test(key);
    } catch (RuntimeException | StackOverflowError e) {
      blameKeyFor(e);
      return false;
    }
  }

  boolean isEmpty() {
    return places.isEmpty();
  }

  boolean areAllIn(LostKeys other) {
    return places.stream().allMatch(other.places::get);
  }
}
