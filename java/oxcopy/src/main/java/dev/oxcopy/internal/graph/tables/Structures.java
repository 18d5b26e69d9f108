package dev.oxcopy.internal.graph.tables;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks the structures that place objects by hash or by order but have no interface to ask, such
 * as a heap or a trie. Their keys must hash and compare as they do in the {@link Copy#reference}.
 */
final class Structures {
  private final Copy copy;
  private final KeyGuard guard;
  private final Map<Integer, KeySearch> hashed = new LinkedHashMap<>();
  private final Map<Integer, KeySearch> ordered = new LinkedHashMap<>();
  private final Set<Object> orderedNodes = Copy.identitySet();

  Structures(Copy copy, KeyGuard guard) {
    this.copy = copy;
    this.guard = guard;
  }

  /** Takes a structure whose keys have kept their identity hashes. Only a rule can change those. */
  void addHashed(int number, KeySearch search) {
    if (copy.altered && !search.stored.isEmpty()) {
      hashed.put(number, search);
    }
  }

  void addOrdered(int number) {
    KeySearch search = new KeySearch(copy, copy.original(number), orderedNodes);
    for (Object key : search.stored.size() < 2 ? List.of() : search.stored) {
      if (copy.isEntered(key) || copy.isChangedByRule(key)) {
        ordered.put(number, search);
        return;
      }
    }
  }

  /** The originals that the reference must have. */
  void addOriginalsTo(List<Object> originals) {
    hashed.keySet().forEach(number -> originals.add(copy.original(number)));
    ordered.keySet().forEach(number -> originals.add(copy.original(number)));
  }

  /** The structures whose keys compare differently in the copy, with the originals of those. */
  Map<Integer, List<Object>> reordered(Copy reference) {
    Map<Integer, List<Object>> reordered = new LinkedHashMap<>();
    ordered.forEach(
        (number, search) -> {
          List<Object> keys = comparableKeys(search, reference);
          if (!keepsOrder(search, keys, reference)) {
            reordered.put(number, keys);
          }
        });
    return reordered;
  }

  /**
   * Whether a structure relies on the order of its keys. Any class may compare what it holds, so it
   * must be a collection other than a list, or be seen to store its keys sorted or as a heap.
   */
  boolean reliesOnOrder(int number, List<Object> keys, Copy reference) {
    Object structure = copy.original(number);
    Comparator<Object> order = orderIn(reference, ordered.get(number));
    boolean rising = true;
    boolean falling = true;
    for (int i = 1; i < keys.size(); i++) {
      Integer sign = compare(order, keys.get((i - 1) / 2), keys.get(i));
      rising &= sign != null && sign <= 0;
      falling &= sign != null && sign >= 0;
    }
    return structure instanceof Collection ? !(structure instanceof List) : rising || falling;
  }

  /** The search can't tell keys from values, but only keys compare with each other. */
  private List<Object> comparableKeys(KeySearch search, Copy reference) {
    Comparator<Object> order = orderIn(reference, search);
    Map<Class<?>, Boolean> comparable = new HashMap<>();
    List<Object> keys = new ArrayList<>();
    for (Object key : search.stored) {
      Object other = keys.isEmpty() ? key : keys.get(0);
      if (comparable.computeIfAbsent(key.getClass(), type -> compare(order, other, key) != null)) {
        keys.add(key);
      }
    }
    return keys;
  }

  private boolean keepsOrder(KeySearch search, List<Object> keys, Copy reference) {
    Comparator<Object> before = orderIn(reference, search);
    Comparator<Object> now = orderIn(copy, search);
    List<Object> sorted = new ArrayList<>(keys);
    if (!guard.passes(
        () -> {
          sorted.sort(before);
          return true;
        })) {
      return true; // They had no order to keep.
    }
    for (int i = 1; i < sorted.size(); i++) {
      Object a = sorted.get(i - 1);
      Object b = sorted.get(i);
      // It must show both ways round, as a comparison that reads the clock leans to one side.
      Integer forth = compare(now, a, b);
      Integer back = compare(now, b, a);
      if (forth == null
          || back == null
          || (forth > 0 && back < 0)
          || (forth < 0 && back > 0 && Objects.equals(compare(before, a, b), 0))) {
        return false;
      }
    }
    return true;
  }

  /** Compares originals by what stands for them in one of the two copies. */
  private static Comparator<Object> orderIn(Copy side, KeySearch search) {
    Comparator<Object> order =
        SortedKeys.orNatural(
            search.comparator == null ? null : side.counterpart(search.comparator));
    return (a, b) -> order.compare(side.counterpart(a), side.counterpart(b));
  }

  private @Nullable Integer compare(Comparator<Object> order, Object a, Object b) {
    return guard.attempt(() -> order.compare(a, b));
  }

  /** The number of a structure with a key whose hash a rule has changed, or -1. */
  int withChangedHash(Copy reference, KeyGuard referenceGuard) {
    for (int number : hashed.keySet()) {
      for (Object key : hashed.get(number).stored) {
        Object now = copy.counterpart(key);
        if (now == key) {
          continue;
        }
        Integer before = hashOf(reference.counterpart(key), referenceGuard);
        if (before != null && !before.equals(hashOf(now, guard))) {
          return number;
        }
      }
    }
    return -1;
  }

  /** Null for an object that can't be hashed, and so is no key. */
  private static @Nullable Integer hashOf(@Nullable Object key, KeyGuard guard) {
    return key == null || guard.areExposedBy(List.of(key)) ? null : guard.attempt(key::hashCode);
  }
}
