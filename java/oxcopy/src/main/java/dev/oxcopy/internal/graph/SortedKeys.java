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
import java.util.concurrent.DelayQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Checks the JDK's sorted collections, whose comparators may break ties by identity hash. No
 * override of a subclass runs.
 */
final class SortedKeys {
  private final CopyWalk walk;
  private final List<Object> keys;
  private final Comparator<Object> comparator;
  private final boolean heap;

  @SuppressWarnings("unchecked") // It has compared these keys, or their originals.
  SortedKeys(CopyWalk walk, Object collection, List<Object> keys) {
    this.walk = walk;
    this.keys = keys;
    Object given = comparatorOf(collection);
    comparator =
        given != null
            ? (Comparator<Object>) given
            : (a, b) -> ((Comparable<Object>) a).compareTo(b);
    heap = !(collection instanceof Map);
  }

  /** Whether this class of the JDK's keeps its keys in the order of a comparator. */
  static boolean isSorted(Class<?> base) {
    return base == TreeMap.class
        || base == ConcurrentSkipListMap.class
        || base == PriorityQueue.class
        || base == PriorityBlockingQueue.class
        || base == DelayQueue.class;
  }

  static boolean isNatural(Object collection) {
    return comparatorOf(collection) == null;
  }

  private static @Nullable Object comparatorOf(Object collection) {
    return collection instanceof DelayQueue
        ? null
        : Member.named(collection, "comparator").get(collection);
  }

  /** Whether the collection's order agrees with where the keys are. */
  static boolean areInOrder(CopyWalk walk, Object collection) {
    List<Object> keys;
    try {
      keys = of(collection);
    } catch (RuntimeException unreadable) {
      return false;
    }
    return keys.stream().allMatch(key -> key == null || walk.shares(key))
        || new SortedKeys(walk, collection, keys).faults(1).isEmpty();
  }

  /**
   * The first {@code most} places at which the keys are out of order. It must show both ways round,
   * because a comparison that reads the clock twice leans towards one of its arguments.
   */
  BitSet faults(int most) {
    BitSet faults = new BitSet();
    for (int place = 1, found = 0; place < keys.size() && found < most; place++) {
      if (!isInOrder(place, false) && !isInOrder(place, true)) {
        faults.set(place);
        found++;
      }
    }
    return faults;
  }

  /** Whether each of these faults shows here too, one way round or the other. */
  boolean mayHave(BitSet faults) {
    return faults.length() <= keys.size()
        && faults.stream().noneMatch(place -> isInOrder(place, false) && isInOrder(place, true));
  }

  private boolean isInOrder(int place, boolean swapped) {
    Object before = keys.get(heap ? (place - 1) / 2 : place - 1);
    Object key = keys.get(place);
    try {
      int order =
          swapped
              ? -Integer.signum(comparator.compare(key, before))
              : comparator.compare(before, key);
      return order < 0 || (order == 0 && heap);
    } catch (RuntimeException | StackOverflowError broken) {
      walk.repairs().blameKeyFor(broken);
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
    } else if (collection instanceof DelayQueue) {
      return of(Member.of(DelayQueue.class, "q").get(collection));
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
