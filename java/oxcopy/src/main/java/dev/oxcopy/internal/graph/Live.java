package dev.oxcopy.internal.graph;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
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
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The collections of {@code java.util.concurrent}, which other threads may change during a walk.
 * The others in that package wrap one of these, or replace their array whole.
 *
 * <p>Their nodes can't be read one by one: the result may be a state that never was, or have no
 * end. So a walk takes the contents as an iteration does, and builds a new collection of the plain
 * class. No override of a subclass runs, and building calls no method of the contents.
 */
@SuppressWarnings("ImmutableEnumChecker") // The handle is only a cache.
enum Live {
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
  /** Its keys must be hashed, so {@link Rehash} builds it once they are whole. */
  HASH_MAP(ConcurrentHashMap.class);

  /** Each try at a skip list allows twice as many nodes as the one before. */
  private static final int MAX_TRIES = 12;

  /** How often a lock-free queue is read while it changes. */
  private static final int QUEUE_READINGS = 8;

  /** A skip list's first key is this many fields away: its head index, a header node, a node. */
  private static final int STAMP_DEPTH = 3;

  private final Class<?> base;
  private volatile @Nullable MethodHandle reader;

  Live(Class<?> base) {
    this.base = base;
  }

  /** The kind of collection that the class is or extends, or null. */
  static @Nullable Live of(Class<?> type) {
    Class<?> jdk = JdkTypes.base(type);
    if (jdk.getPackageName().equals("java.util.concurrent")) {
      for (Live live : values()) {
        if (live.base == jdk) {
          return live;
        }
      }
    }
    return null;
  }

  /** Whether the collection is a chain of nodes, which a walk could follow for ever or fall off. */
  boolean isLinked() {
    return compareTo(SKIP_LIST) <= 0;
  }

  /** Whether this field of a collection of class {@code owner} is set by {@link #build}. */
  boolean isStructure(Class<?> owner, Slot slot) {
    return slot.declaredIn(owner) == base && !slot.name().equals("comparator");
  }

  /**
   * A new array of what an iteration could have seen. For a map, keys and values alternate.
   *
   * @throws ConcurrentModificationException if writers keep a skip list from being read
   */
  Object[] contents(Object collection) {
    try {
      return switch (this) {
        case HAND_OFF -> new Object[0];
        case SKIP_LIST -> skipListContents(collection);
        case LINKED_QUEUE, LINKED_DEQUE, TRANSFER_QUEUE -> lockFreeContents(collection);
        case HASH_MAP -> {
          List<Object> all = new ArrayList<>();
          BiConsumer<Object, Object> add = (key, value) -> Collections.addAll(all, key, value);
          reader().invoke(collection, add);
          yield all.toArray();
        }
        default -> (Object[]) reader().invoke(collection);
      };
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
  }

  /**
   * A reading that keeps pace with a writer sees many times what the queue ever held at once. None
   * misses an element that stays, so the shortest is the best.
   */
  private Object[] lockFreeContents(Object queue) throws Throwable {
    Stamp before = stamp(queue);
    Object[] shortest = (Object[]) reader().invoke(queue);
    for (int readings = 1; readings < QUEUE_READINGS && before.isOutdated(); readings++) {
      Object[] next = (Object[]) reader().invoke(queue);
      shortest = next.length < shortest.length ? next : shortest;
    }
    return shortest;
  }

  private MethodHandle reader() {
    MethodHandle handle = reader;
    if (handle == null) {
      handle =
          this == HASH_MAP
              ? Unlocked.method(base, "forEach", methodType(void.class, BiConsumer.class))
              : Unlocked.method(base, "toArray", methodType(Object[].class));
      reader = handle;
    }
    return handle;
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
      Object head = SkipList.HEAD.get(map);
      Object node = head == null ? null : SkipList.INDEXED.get(head);
      for (; node != null && allowed >= 0; allowed--) {
        VarHandle.acquireFence();
        Object key = Unlocked.getReference(node, SkipList.KEY);
        Object value = Unlocked.getReference(node, SkipList.VALUE);
        if (key != null && value != null) {
          all.add(key);
          all.add(value);
          nodes.add(node);
        }
        node = Unlocked.getReference(node, SkipList.NEXT);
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
      if (left > 0 && Unlocked.getReference(nodes.get(i), SkipList.VALUE) == null) {
        left--;
      } else {
        kept.add(all.get(2 * i));
        kept.add(all.get(2 * i + 1));
      }
    }
    return kept.toArray();
  }

  private static long skipListSize(Object map) {
    return SkipList.COUNT.get(map) instanceof LongAdder count ? count.sum() : 0;
  }

  private static final class SkipList {
    static final Class<?> MAP = ConcurrentSkipListMap.class;
    static final Class<?> NODE = Unlocked.jdkClass(MAP.getName() + "$Node");
    static final Member HEAD = Member.of(MAP, "head");
    static final Member COUNT = Member.of(MAP, "adder");
    static final Member INDEXED = Member.of(Unlocked.jdkClass(MAP.getName() + "$Index"), "node");
    static final long KEY = Member.of(NODE, "key").offset('L');
    static final long VALUE = Member.of(NODE, "val").offset('L');
    static final long NEXT = Member.of(NODE, "next").offset('L');
  }

  /** A collection of the plain class, with the original's settings and these contents. */
  Object build(Object original, Object[] contents) {
    return switch (this) {
      case LINKED_QUEUE -> fill(new ConcurrentLinkedQueue<>(), contents);
      case LINKED_DEQUE -> fill(new ConcurrentLinkedDeque<>(), contents);
      case TRANSFER_QUEUE -> fill(new LinkedTransferQueue<>(), contents);
      case BLOCKING_QUEUE -> fill(new LinkedBlockingQueue<>(capacity(original)), contents);
      case BLOCKING_DEQUE -> fill(new LinkedBlockingDeque<>(capacity(original)), contents);
      case ARRAY_QUEUE -> {
        int capacity = ((Object[]) Member.of(base, "items").get(original)).length;
        boolean fair = ((ReentrantLock) Member.of(base, "lock").get(original)).isFair();
        yield fill(new ArrayBlockingQueue<>(capacity, fair), contents);
      }
      case PRIORITY_QUEUE -> withHeap(new PriorityBlockingQueue<>(), contents);
      case DELAY_QUEUE -> {
        Object queue = new DelayQueue<>();
        withHeap(Member.of(base, "q").get(queue), contents);
        yield queue;
      }
      case HAND_OFF -> new SynchronousQueue<>(isFair(original));
      case SKIP_LIST -> new ConcurrentSkipListMap<>(new Presorted(contents));
      case HASH_MAP -> new ConcurrentHashMap<>();
    };
  }

  private static Object fill(Queue<Object> queue, Object[] contents) {
    Collections.addAll(queue, contents);
    return queue;
  }

  private int capacity(Object queue) {
    return (int) Member.of(base, "capacity").bits(queue);
  }

  /** The contents are in the order of the original's heap, so they need no sifting. */
  private static Object withHeap(Object queue, Object[] contents) {
    Member.named(queue, "queue").set(queue, Arrays.copyOf(contents, contents.length + 1));
    Member.named(queue, "size").setBits(queue, contents.length);
    return queue;
  }

  private boolean isFair(Object handOff) {
    return Shape.ofClass(base).slot("fair") != null
        ? Member.of(base, "fair").bits(handOff) != 0
        : Member.of(base, "transferer").get(handOff).getClass().getName().endsWith("Queue");
  }

  /** Moves the structure of a collection from {@link #build} into an unpublished copy. */
  void transplant(Object built, Object copy) {
    Shape shape = Shape.ofClass(base);
    for (Slot slot : shape.slots()) {
      if (isStructure(base, slot)) {
        new Member(shape, slot).transfer(built, copy);
      }
    }
  }

  /** Notes the collection's counts and the nodes at its ends, which nearly every change alters. */
  Stamp stamp(Object collection) {
    List<@Nullable Object> ends = new ArrayList<>();
    long counts = addEnds(collection, Shape.ofClass(base), STAMP_DEPTH, ends);
    return new Stamp(this, collection, ends, this == SKIP_LIST ? skipListSize(collection) : counts);
  }

  private long addEnds(Object object, Shape shape, int depth, List<@Nullable Object> ends) {
    long counts = 0;
    for (Slot slot : shape.slots()) {
      if (slot.descriptor().equals("I")) {
        counts = 31 * counts + new Member(shape, slot).bits(object);
      } else if (slot.isReference()) {
        Object value = shape.read(object, slot);
        ends.add(value);
        if (value != null && depth > 1 && isNode(value)) {
          addEnds(value, Shape.of(value), depth - 1, ends);
        }
      }
    }
    return counts;
  }

  private boolean isNode(Object value) {
    return JdkTypes.isJdk(value.getClass()) && value.getClass().getNestHost() == base;
  }

  /** Whether two readings found the very same objects, in the same order. */
  static boolean areSame(List<?> now, List<?> before) {
    return now.size() == before.size()
        && IntStream.range(0, now.size()).allMatch(i -> now.get(i) == before.get(i));
  }

  /** The state of a collection's ends at one moment. */
  record Stamp(Live kind, Object collection, List<@Nullable Object> ends, long counts) {
    boolean isOutdated() {
      VarHandle.acquireFence();
      Stamp now = kind.stamp(collection);
      return now.counts != counts || !areSame(now.ends, ends);
    }
  }

  /** Feeds the skip list's constructor, which takes a sorted map's order on trust. */
  @SuppressWarnings("serial")
  private static final class Presorted extends TreeMap<Object, Object> {
    private final Object[] contents;

    Presorted(Object[] contents) {
      this.contents = contents;
    }

    @Override
    public Set<Map.Entry<Object, Object>> entrySet() {
      return new AbstractSet<>() {
        @Override
        public Iterator<Map.Entry<Object, Object>> iterator() {
          return IntStream.range(0, size())
              .<Map.Entry<Object, Object>>mapToObj(
                  i -> new AbstractMap.SimpleEntry<>(contents[2 * i], contents[2 * i + 1]))
              .iterator();
        }

        @Override
        public int size() {
          return contents.length / 2;
        }
      };
    }
  }
}
