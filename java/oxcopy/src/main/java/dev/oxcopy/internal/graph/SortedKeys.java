package dev.oxcopy.internal.graph;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one of the JDK's sorted collections, and their order. No override of a subclass runs.
 */
final class SortedKeys {
  private final CopyWalk walk;
  private final Object collection;
  private final List<Object> keys;
  private final Comparator<Object> comparator;
  private final boolean heap;

  @SuppressWarnings("unchecked") // It has compared these keys, or their originals.
  SortedKeys(CopyWalk walk, Object collection, List<Object> keys) {
    this.walk = walk;
    this.collection = collection;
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
    } catch (RuntimeException | AssertionError | StackOverflowError broken) {
      walk.repairs().blameKeyFor(broken);
      return false;
    }
  }

  /**
   * Sorts an unpublished copy of a concurrent collection anew. Returns false, with nothing changed,
   * if the keys can't be compared or two of a map's have become equal.
   */
  boolean sort() {
    Object[] sorted;
    try {
      sorted = heap ? heaped() : sortedEntries();
    } catch (RuntimeException | AssertionError | StackOverflowError broken) {
      walk.repairs().blameKeyFor(broken);
      return false;
    }
    if (sorted != null) {
      Live live = Live.of(collection.getClass());
      live.transplant(live.build(collection, sorted), collection);
    }
    return sorted != null;
  }

  private Object[] heaped() {
    PriorityQueue<Object> queue = new PriorityQueue<>(comparator);
    keys.forEach(queue::add);
    return queue.toArray();
  }

  /** A key that was removed and put back during the copy may be there twice. */
  private Object @Nullable [] sortedEntries() {
    Object[] contents = Live.SKIP_LIST.contents(collection);
    TreeMap<Object, Object> map = new TreeMap<>(comparator);
    Set<Object> distinct = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int i = 0; i < contents.length; i += 2) {
      map.put(contents[i], contents[i + 1]);
      distinct.add(contents[i]);
    }
    List<Object> sorted = new ArrayList<>();
    map.forEach((key, value) -> Collections.addAll(sorted, key, value));
    return map.size() == distinct.size() && !isMergedByRule(map) ? sorted.toArray() : null;
  }

  /** A custom copier may give one object for several keys. */
  private boolean isMergedByRule(Map<Object, Object> map) {
    return map.size() < keys.size() && keys.stream().anyMatch(key -> walk.plan(key).isOpaque());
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
