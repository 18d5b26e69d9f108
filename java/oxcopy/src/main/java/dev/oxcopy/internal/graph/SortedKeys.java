package dev.oxcopy.internal.graph;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.BiConsumer;

/**
 * Checks the JDK's sorted collections, whose comparators may break ties by identity hash. No
 * override of a subclass runs.
 */
final class SortedKeys {
  private SortedKeys() {}

  /** Whether this class of the JDK's keeps its keys in the order of a comparator. */
  static boolean isSorted(Class<?> base) {
    return base == TreeMap.class
        || base == ConcurrentSkipListMap.class
        || base == PriorityQueue.class
        || base == PriorityBlockingQueue.class;
  }

  /** Whether the comparator, if there is one, agrees with where the keys are. */
  static boolean areInOrder(CopyWalk walk, Object collection) {
    if (Member.named(collection, "comparator").get(collection) == null) {
      return true;
    }
    List<Object> keys;
    try {
      keys = of(collection);
    } catch (RuntimeException unreadable) {
      return false;
    }
    return keys.stream().allMatch(key -> key == null || walk.shares(key))
        || faults(collection, keys, 1).isEmpty();
  }

  /** The first {@code most} places at which the keys are out of the collection's order. */
  @SuppressWarnings("unchecked") // It compared the originals of these keys.
  static BitSet faults(Object collection, List<Object> keys, int most) {
    Object given = Member.named(collection, "comparator").get(collection);
    Comparator<Object> comparator =
        given != null
            ? (Comparator<Object>) given
            : (a, b) -> ((Comparable<Object>) a).compareTo(b);
    BitSet faults = new BitSet();
    boolean heap = !(collection instanceof Map);
    for (int i = 1, found = 0; i < keys.size() && found < most; i++) {
      if (!precedes(comparator, keys.get(heap ? (i - 1) / 2 : i - 1), keys.get(i), heap)) {
        faults.set(i);
        found++;
      }
    }
    return faults;
  }

  private static boolean precedes(Comparator<Object> comparator, Object a, Object b, boolean ties) {
    try {
      int order = comparator.compare(a, b);
      return order < 0 || (order == 0 && ties);
    } catch (RuntimeException | StackOverflowError broken) {
      LostKeys.blameKeyFor(broken);
      return false;
    }
  }

  /** A map's keys in their order, or a queue's elements in that of its heap. */
  static List<Object> of(Object collection) {
    List<Object> keys = new ArrayList<>();
    if (collection instanceof TreeMap<?, ?> tree) {
      BiConsumer<Object, Object> add = (key, value) -> keys.add(key);
      try {
        Trees.FOR_EACH.invokeExact(tree, add);
      } catch (Throwable e) {
        throw Unlocked.unchecked(e);
      }
    } else if (collection instanceof ConcurrentSkipListMap) {
      Object[] contents = Live.SKIP_LIST.contents(collection);
      for (int i = 0; i < contents.length; i += 2) {
        keys.add(contents[i]);
      }
    } else {
      Object[] heap = (Object[]) Member.named(collection, "queue").get(collection);
      long size = Member.named(collection, "size").bits(collection);
      keys.addAll(Arrays.asList(heap).subList(0, (int) Math.min(size, heap.length)));
    }
    return keys;
  }

  private static final class Trees {
    static final MethodHandle FOR_EACH =
        Unlocked.method(TreeMap.class, "forEach", methodType(void.class, BiConsumer.class));
  }
}
