package dev.oxcopy.internal.graph.tables;

import dev.oxcopy.internal.graph.layout.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Where a collection misbehaves: the places, in its own order, of the keys that it can't find or
 * has out of order. A key whose look-up or comparison fails counts as one of those.
 */
final class Faults {
  /** How many values of each class a map is asked for. It may have a table of those too. */
  private static final int VALUES_PER_CLASS = 8;

  final List<Object> keys = new ArrayList<>();

  /** Another library's map has its values here, beside its keys. */
  final List<Object> values = new ArrayList<>();

  /** Whether it was not asked, because that could have damaged a shared object. */
  boolean unasked;

  private final Copy copy;
  private final KeyGuard guard;
  private final BitSet places = new BitSet();

  /** Whether it can't be iterated, or is wrong about its size, its hash or its values. */
  private boolean unsound;

  /** How far to look. */
  enum Extent {
    FIRST,
    ALL,
    /** Also a pair of keys that is out of order only one way round. */
    POSSIBLE
  }

  /** Asks a collection of {@code copy}, which is never an original. */
  Faults(Copy copy, KeyGuard guard, Object collection, Extent extent) {
    this.copy = copy;
    this.guard = guard;
    unsound = !guard.passes(() -> ask(collection, extent)) || unsound;
  }

  private boolean ask(Object collection, Extent extent) {
    IntPredicate works = read(collection, extent);
    for (int at = 0; at < keys.size() && !unasked && (extent != Extent.FIRST || isEmpty()); at++) {
      int place = at;
      places.set(place, !guard.passes(() -> works.test(place)));
    }
    if (!isEmpty() || unasked || !KeyUse.of(collection.getClass()).askable) {
      return true;
    }
    return collection instanceof Map<?, ?> map ? findsValues(map) : hashesRightly(collection);
  }

  boolean isEmpty() {
    return !unsound && places.isEmpty();
  }

  /** Whether another collection has all of these faults. */
  boolean areAmong(Faults others) {
    BitSet fresh = (BitSet) places.clone();
    fresh.andNot(others.places);
    return fresh.isEmpty() && (!unsound || !others.isEmpty());
  }

  /** Reads the keys, and returns the test for the key at one place. */
  private IntPredicate read(Object collection, Extent extent) {
    JdkTable kind = JdkTable.of(collection);
    if (SortedKeys.isSorted(Types.base(collection.getClass()))) {
      keys.addAll(SortedKeys.of(collection));
      IntPredicate inOrder = SortedKeys.orderTest(collection, keys, extent == Extent.POSSIBLE);
      boolean same = !copy.altered;
      for (int i = 0; same && i < keys.size(); i++) {
        same = copy.isValue(keys.get(i));
      }
      return same ? place -> true : inOrder;
    } else if (kind != null) {
      Object plain = kind.plain(collection);
      keys.addAll(kind.contents(plain, copy.count).keys());
      unsound = keys.size() != JdkTable.size(plain) || keys.indexOf(null) != keys.lastIndexOf(null);
      unasked = guard.areExposedBy(keys);
      return place -> JdkTable.finds(plain, keys.get(place));
    }
    readForeign(collection);
    unasked = guard.areExposedBy(keys) || guard.areExposedBy(values);
    return place ->
        (!copy.altered && copy.isValue(keys.get(place)))
            || JdkTable.finds(collection, keys.get(place));
  }

  /** A collection that computes its elements may have no end to speak of, hence the bound. */
  private void readForeign(Object collection) {
    long left = copy.count + (1 << 16);
    Iterator<?> each =
        (collection instanceof Map<?, ?> map ? map.entrySet() : (Set<?>) collection).iterator();
    while (each.hasNext() && left > 0) {
      Object key = each.next();
      if (collection instanceof Map && key instanceof Map.Entry<?, ?> entry) {
        key = entry.getKey();
        values.add(entry.getValue());
      }
      keys.add(key);
      left -= copy.isValue(key) ? 0 : 1;
    }
    // An iterator may look each key up and leave out those that it can't find. A cache with expired
    // entries miscounts too, but then so does its original, and the copy stands with hashes kept.
    unsound = left > 0 && keys.size() != JdkTable.size(collection);
  }

  private boolean findsValues(Map<?, ?> map) {
    Map<Class<?>, Integer> asked = new HashMap<>();
    for (Object value : values) {
      if (value != null && (copy.altered || !copy.isValue(value))) {
        if (asked.merge(value.getClass(), 1, Integer::sum) <= VALUES_PER_CLASS
            && !map.containsValue(value)) {
          return false;
        }
      }
    }
    return true;
  }

  /** A small set may find its keys by chance, and still have stored the sum of their old hashes. */
  private boolean hashesRightly(Object set) {
    KeyUse use = KeyUse.of(set.getClass());
    if (!use.hashes || !use.overridesHashCode || use.byIdentity) {
      return true;
    }
    int sum = 0;
    for (Object key : keys) {
      sum += Objects.hashCode(key);
    }
    return sum == set.hashCode();
  }
}
