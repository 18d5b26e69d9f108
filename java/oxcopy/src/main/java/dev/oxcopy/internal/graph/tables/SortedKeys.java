package dev.oxcopy.internal.graph.tables;

import static java.lang.invoke.MethodType.methodType;

import dev.oxcopy.internal.graph.layout.Handles;
import dev.oxcopy.internal.graph.walk.ConcurrentKind;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one of the JDK's sorted collections, and their order. No override of a subclass runs.
 */
public final class SortedKeys {
  private static final MethodHandle TREE_FOR_EACH =
      Handles.method(TreeMap.class, "forEach", methodType(void.class, BiConsumer.class));

  private SortedKeys() {}

  /** Whether this class of the JDK's keeps its keys in the order of a comparator. */
  public static boolean isSorted(Class<?> base) {
    return base == TreeMap.class
        || base == ConcurrentSkipListMap.class
        || base == PriorityQueue.class
        || base == PriorityBlockingQueue.class
        || base == DelayQueue.class;
  }

  @SuppressWarnings("unchecked") // It has compared these keys, or their originals.
  static Comparator<Object> orNatural(@Nullable Object comparator) {
    return comparator != null
        ? (Comparator<Object>) comparator
        : (a, b) -> ((Comparable<Object>) a).compareTo(b);
  }

  private static Comparator<Object> orderOf(Object collection) {
    return orNatural(
        collection instanceof DelayQueue ? null : Handles.get(collection, "comparator"));
  }

  /**
   * The test of whether the key at a place is in order. A comparison that reads the clock twice
   * leans towards one of its arguments, so a key passes if it does so either way round, unless
   * {@code strict} asks for both.
   */
  static IntPredicate orderTest(Object collection, List<Object> keys, boolean strict) {
    Comparator<Object> order = orderOf(collection);
    int most = collection instanceof Map ? -1 : 0; // Only a heap may have equal keys.
    return place -> {
      if (place == 0) {
        return true;
      }
      Object before = keys.get(most == 0 ? (place - 1) / 2 : place - 1);
      boolean forth = order.compare(before, keys.get(place)) <= most;
      return forth != strict ? forth : order.compare(keys.get(place), before) >= -most;
    };
  }

  /**
   * Sorts an unpublished copy of a concurrent collection anew. Returns false, with nothing changed,
   * if two keys of a map have become equal.
   */
  static boolean sort(Copy copy, Object collection) {
    ConcurrentKind kind = ConcurrentKind.of(collection.getClass());
    Object[] contents = kind.contents(collection);
    List<Object> sorted = new ArrayList<>();
    if (collection instanceof Map) {
      TreeMap<Object, Object> map = new TreeMap<>(orderOf(collection));
      Set<Object> distinct = Copy.identitySet(); // A key that was put back may be there twice.
      for (int i = 0; i < contents.length; i += 2) {
        map.put(contents[i], contents[i + 1]);
        distinct.add(contents[i]);
      }
      if (map.size() != (copy.altered ? contents.length / 2 : distinct.size())) {
        return false;
      }
      map.forEach((key, value) -> Collections.addAll(sorted, key, value));
    } else {
      PriorityQueue<Object> heap = new PriorityQueue<>(orderOf(collection));
      Collections.addAll(heap, contents);
      sorted.addAll(heap);
    }
    kind.transplant(kind.build(collection, sorted.toArray()), collection);
    return true;
  }

  /** A map's keys in their order, or a queue's elements in that of its heap. */
  static List<Object> of(Object collection) {
    List<Object> keys = new ArrayList<>();
    if (collection instanceof TreeMap<?, ?> tree) {
      BiConsumer<Object, Object> add = (key, value) -> keys.add(key);
      try {
        TREE_FOR_EACH.invokeExact(tree, add);
      } catch (Throwable e) {
        throw Handles.unchecked(e);
      }
    } else if (collection instanceof ConcurrentSkipListMap) {
      Object[] contents = ConcurrentKind.SKIP_LIST.contents(collection);
      for (int i = 0; i < contents.length; i += 2) {
        keys.add(contents[i]);
      }
    } else if (collection instanceof DelayQueue) {
      return of(Handles.get(collection, "q"));
    } else {
      Object[] heap = (Object[]) Handles.get(collection, "queue");
      int size = (int) Handles.get(collection, "size");
      keys.addAll(Arrays.asList(heap).subList(0, Math.min(size, heap.length)));
    }
    return keys;
  }
}
