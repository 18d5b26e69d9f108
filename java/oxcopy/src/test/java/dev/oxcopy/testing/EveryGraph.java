package dev.oxcopy.testing;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.DeepCopyException;
import dev.oxcopy.Footprint;
import dev.oxcopy.Sizes;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/**
 * The rarer ways of {@code Sizes} and {@code DeepCopy}, with no lambda, as in {@link EveryCall}.
 */
public final class EveryGraph {
  @Retention(RetentionPolicy.RUNTIME)
  private @interface Marked {}

  private static final class Key {
    static final Key NONE = new Key();

    @Marked final int[] rank = {1};
    Key next = NONE;
    byte small;
    double large;

    @Override
    public boolean equals(Object other) {
      return this == other && next != NONE;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(rank);
    }
  }

  private static final class ByHash implements Comparator<Object>, UnaryOperator<AtomicLong> {
    @Override
    public int compare(Object a, Object b) {
      return Integer.compare(System.identityHashCode(a), System.identityHashCode(b));
    }

    @Override
    public AtomicLong apply(AtomicLong original) {
      return new AtomicLong(original.get());
    }
  }

  private final List<Object> graph = new ArrayList<>();

  /** Makes the data, with no class of oxcopy's. */
  public EveryGraph() {
    List<Object> keys = List.of(new Key(), new Key(), new Object(), new int[1], "text");
    for (Map<Object, Object> map :
        List.<Map<Object, Object>>of(
            new HashMap<>(),
            new IdentityHashMap<>(),
            new WeakHashMap<>(),
            new ConcurrentHashMap<>(),
            new TreeMap<>(new ByHash()),
            new ConcurrentSkipListMap<>(new ByHash()))) {
      for (Object key : keys) {
        map.put(key, new AtomicLong());
      }
      graph.add(Collections.synchronizedMap(map));
    }
    PriorityQueue<Object> queue = new PriorityQueue<>(new ByHash());
    queue.addAll(keys);
    Collections.addAll(graph, queue, new HashSet<>(keys), new LinkedList<>(keys));
    Collections.addAll(graph, new ConcurrentLinkedQueue<>(keys), new CopyOnWriteArrayList<>(keys));
    Collections.addAll(graph, new WeakReference<>(keys), ByteBuffer.allocateDirect(8));
  }

  /** The calls that check for room first: they measure arrays, or read classes or annotations. */
  public void reflect() {
    Sizes.builder().skipAnnotated(Marked.class).build().deep(new Key());
    DeepCopy.builder().shareAnnotated(Marked.class).build().copy(new Key());
  }

  /** Measures, reports and copies the data, and gives the length of what it was told. */
  public int walk() {
    Footprint all = Sizes.footprint(graph);
    Footprint some = Sizes.builder().skip(Key.class).countBuffers().build().footprint(graph);
    List<Object> told = new ArrayList<>(List.of(all.toJson(), all.minus(some).toJson()));
    Collections.addAll(told, all, all.minus(some), all.rows(), all.largest(), all.count(Key.class));
    Collections.addAll(told, Sizes.retainers(graph), Sizes.retainers(graph).toJson());
    Collections.addAll(told, Sizes.layout(Key.class), Sizes.layout(int[].class, 1).unusedBytes());
    told.add(new HashSet<>(all.rows()).containsAll(Sizes.footprint(graph).rows()));
    told.add(Sizes.weight(graph));
    DeepCopy.Copier copier =
        DeepCopy.builder().share(ByteBuffer.class).copier(AtomicLong.class, new ByHash()).build();
    told.add(copier.copyWithMapping(graph).mapping().size());
    told.add(DeepCopy.builder().share(ByteBuffer.class).build().copy(graph).size());
    try {
      DeepCopy.of(new Object[] {Thread.currentThread()});
    } catch (DeepCopyException refused) {
      told.add(refused.getMessage());
    }
    return told.toString().length();
  }
}
