package dev.oxcopy.internal.graph.walk;

import static java.lang.invoke.MethodType.methodType;

import dev.oxcopy.internal.graph.layout.Handles;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The collections of {@code java.util.concurrent}, which other threads may change during a walk.
 * The others in that package wrap one of these, or replace their array whole.
 *
 * <p>Their nodes can't be read one by one: the result may be a state that never was, or have no
 * end. So a walk takes the contents as an iteration does, and builds a new collection of the plain
 * class. No override of a subclass runs, and building calls no method of the contents.
 */
@SuppressWarnings("ImmutableEnumChecker") // A handle is immutable.
public enum ConcurrentKind {
  LINKED_QUEUE(ConcurrentLinkedQueue.class),
  LINKED_DEQUE(ConcurrentLinkedDeque.class),
  TRANSFER_QUEUE(LinkedTransferQueue.class),
  BLOCKING_QUEUE(LinkedBlockingQueue.class),
  BLOCKING_DEQUE(LinkedBlockingDeque.class),
  SKIP_LIST(ConcurrentSkipListMap.class),
  ARRAY_QUEUE(ArrayBlockingQueue.class),
  PRIORITY_QUEUE(PriorityBlockingQueue.class),
  DELAY_QUEUE(DelayQueue.class),
  HAND_OFF(SynchronousQueue.class),
  /** Its keys must be hashed, so it is read and built elsewhere. */
  HASH_MAP(ConcurrentHashMap.class);

  /** Each try at a skip list allows twice as many nodes as the one before. */
  private static final int MAX_TRIES = 12;

  /** How often a lock-free queue is read while it changes. */
  private static final int QUEUE_READINGS = 8;

  /** A skip list's first key is this many fields away: its head index, a header node, a node. */
  private static final int STAMP_DEPTH = 3;

  private static final Class<?> SKIP_NODE =
      Handles.jdkClass("java.util.concurrent.ConcurrentSkipListMap$Node");
  private static final VarHandle SKIP_KEY = Handles.field(SKIP_NODE, "key");
  private static final VarHandle SKIP_VALUE = Handles.field(SKIP_NODE, "val");
  private static final VarHandle SKIP_NEXT = Handles.field(SKIP_NODE, "next");

  private final Class<?> base;

  /** The plain class's {@code toArray}, or null for a map. */
  private final @Nullable MethodHandle reader;

  ConcurrentKind(Class<?> base) {
    this.base = base;
    reader =
        Map.class.isAssignableFrom(base)
            ? null
            : Handles.method(base, "toArray", methodType(Object[].class));
  }

  /** The kind of collection that the class is or extends, or null. */
  public static @Nullable ConcurrentKind of(Class<?> type) {
    Class<?> jdk = Types.base(type);
    for (ConcurrentKind kind : values()) {
      if (kind.base == jdk) {
        return kind;
      }
    }
    return null;
  }

  /** Whether the collection is a chain of nodes, which a walk could follow for ever or fall off. */
  public boolean isLinked() {
    return compareTo(SKIP_LIST) <= 0;
  }

  /** Whether this field of a collection of class {@code owner} is set by {@link #build}. */
  public boolean isStructure(Class<?> owner, Slot slot) {
    return slot.declaredIn(owner) == base && !slot.name().equals("comparator");
  }

  /**
   * A new array of what an iteration could have seen. For a map, keys and values alternate.
   *
   * @throws ConcurrentModificationException if writers keep a skip list from being read
   */
  public Object[] contents(Object collection) {
    if (this == SKIP_LIST) {
      return skipListContents(collection);
    } else if (compareTo(TRANSFER_QUEUE) > 0) {
      return toArray(collection);
    }
    // A reading of a lock-free queue that keeps pace with a writer sees many times what it ever
    // held at once. None misses an element that stays, so the shortest is the best.
    int before = stamp(collection);
    Object[] shortest = toArray(collection);
    for (int readings = 1; readings < QUEUE_READINGS && stamp(collection) != before; readings++) {
      Object[] next = toArray(collection);
      shortest = next.length < shortest.length ? next : shortest;
    }
    return shortest;
  }

  private Object[] toArray(Object queue) {
    try {
      return (Object[]) reader.invoke(queue);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  /**
   * The map's own iterator can trail a writer through removed nodes for ever. This one gives up
   * when it has passed many more nodes than the map has, and starts again from the head.
   */
  private static Object[] skipListContents(Object map) {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
      VarHandle.acquireFence();
      long size = Math.max(0, skipListSize(map));
      long allowed = (size + size / 4 + 16) << tries;
      List<Object> all = new ArrayList<>();
      List<Object> nodes = new ArrayList<>();
      Object head = Handles.get(map, "head");
      Object node = head == null ? null : Handles.get(head, "node");
      for (; node != null && allowed >= 0; allowed--) {
        VarHandle.acquireFence();
        Object key = SKIP_KEY.get(node);
        Object value = SKIP_VALUE.get(node);
        if (key != null && value != null) {
          all.add(key);
          all.add(value);
          nodes.add(node);
        }
        node = SKIP_NEXT.get(node);
      }
      if (node == null) {
        return withoutRemoved(all, nodes, nodes.size() - Math.max(size, skipListSize(map)));
      }
    }
    throw new ConcurrentModificationException("it changes faster than it can be read");
  }

  /**
   * A reader that keeps pace with a writer sees more entries than the map ever held at once. This
   * drops up to {@code excess} of those that have been removed since they were read.
   */
  private static Object[] withoutRemoved(List<Object> all, List<Object> nodes, long excess) {
    VarHandle.acquireFence();
    List<Object> kept = new ArrayList<>(all.size());
    long left = excess;
    for (int i = 0; i < nodes.size(); i++) {
      if (left > 0 && SKIP_VALUE.get(nodes.get(i)) == null) {
        left--;
      } else {
        kept.add(all.get(2 * i));
        kept.add(all.get(2 * i + 1));
      }
    }
    return kept.toArray();
  }

  private static long skipListSize(Object map) {
    return Handles.get(map, "adder") instanceof LongAdder count ? count.sum() : 0;
  }

  /** A collection of the plain class, with the original's settings and these contents. */
  public Object build(Object original, Object[] contents) {
    return switch (this) {
      case LINKED_QUEUE -> fill(new ConcurrentLinkedQueue<>(), contents);
      case LINKED_DEQUE -> fill(new ConcurrentLinkedDeque<>(), contents);
      case TRANSFER_QUEUE -> fill(new LinkedTransferQueue<>(), contents);
      case BLOCKING_QUEUE -> fill(new LinkedBlockingQueue<>(capacity(original)), contents);
      case BLOCKING_DEQUE -> fill(new LinkedBlockingDeque<>(capacity(original)), contents);
      case ARRAY_QUEUE -> {
        int capacity = ((Object[]) Handles.get(original, "items")).length;
        boolean fair = ((ReentrantLock) Handles.get(original, "lock")).isFair();
        yield fill(new ArrayBlockingQueue<>(capacity, fair), contents);
      }
      case PRIORITY_QUEUE -> withHeap(new PriorityBlockingQueue<>(), contents);
      case DELAY_QUEUE -> {
        Object queue = new DelayQueue<>();
        withHeap(Handles.get(queue, "q"), contents);
        yield queue;
      }
      case HAND_OFF -> new SynchronousQueue<>(isFair(original));
      case SKIP_LIST -> {
        // The contents are in order, so each key goes last. The comparator is not transplanted.
        Map<Object, Object> map = new ConcurrentSkipListMap<>((unused, unusedToo) -> 1);
        for (int i = 0; i < contents.length; i += 2) {
          map.put(contents[i], contents[i + 1]);
        }
        yield map;
      }
      case HASH_MAP -> throw new IllegalStateException("its keys would have to be hashed");
    };
  }

  private static Object fill(Queue<Object> queue, Object[] contents) {
    Collections.addAll(queue, contents);
    return queue;
  }

  private static int capacity(Object queue) {
    return (int) Handles.get(queue, "capacity");
  }

  /** The contents are in the order of the original's heap, so they need no sifting. */
  private static Object withHeap(Object queue, Object[] contents) {
    Handles.set(queue, "queue", Arrays.copyOf(contents, contents.length + 1));
    Handles.set(queue, "size", contents.length);
    return queue;
  }

  private static boolean isFair(Object handOff) {
    return Shape.ofClass(SynchronousQueue.class).slot("fair") != null
        ? (boolean) Handles.get(handOff, "fair")
        : Handles.get(handOff, "transferer").getClass().getName().endsWith("Queue");
  }

  /** Moves the structure of a collection from {@link #build} into an unpublished copy. */
  public void transplant(Object built, Object copy) {
    for (Slot slot : Shape.ofClass(base).slots()) {
      if (isStructure(base, slot)) {
        Handles.set(copy, slot.name(), Handles.get(built, slot.name()));
      }
    }
  }

  /** A hash of the collection's counts and of the nodes at its ends, which changes alter. */
  public int stamp(Object collection) {
    VarHandle.acquireFence();
    int ends = hashOfEnds(collection, Shape.ofClass(base), STAMP_DEPTH);
    return this == SKIP_LIST ? ends + (int) skipListSize(collection) : ends;
  }

  private int hashOfEnds(Object object, Shape shape, int depth) {
    int hash = 0;
    for (int i = 0; i < shape.slots().size(); i++) {
      Slot slot = shape.slots().get(i);
      Object value = slot.isReference() ? shape.read(object, slot) : null;
      hash =
          0x01000193 * hash
              + (slot.descriptor().equals("I")
                  ? shape.readInt(object, slot)
                  : System.identityHashCode(value));
      if (value != null && depth > 1 && value.getClass().getName().startsWith(base.getName())) {
        hash ^= hashOfEnds(value, Shape.of(value), depth - 1);
      }
    }
    return hash;
  }
}
