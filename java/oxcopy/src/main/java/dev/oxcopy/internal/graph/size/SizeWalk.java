package dev.oxcopy.internal.graph.size;

import dev.oxcopy.internal.graph.layout.Fields;
import dev.oxcopy.internal.graph.layout.Geometry;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.sharing.Constants;
import dev.oxcopy.internal.graph.sharing.Singletons;
import dev.oxcopy.internal.graph.walk.ConcurrentKind;
import dev.oxcopy.internal.graph.walk.Ints;
import dev.oxcopy.internal.graph.walk.Visited;
import dev.oxcopy.internal.graph.walk.Walk;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the objects that some roots reach, until a limit stops it.
 *
 * <p>It first counts the very nodes of each concurrent collection, which is exact. If one of those
 * changes meanwhile, it starts again and counts new collections of the same contents instead.
 */
public final class SizeWalk extends Walk {
  private static final String WRITER = "a writer that keeps ahead of the walk";

  /** How many holders up a plain {@code Object} is looked for among the constants. */
  private static final int TOKEN_DEPTH = 8;

  private final SizeRules rules;
  private final int maxObjects;
  private final long maxBytes;
  private final @Nullable Object[] roots;
  private final boolean takesSnapshots;

  /** The number and stamp of each concurrent collection whose nodes were counted, or null. */
  private @Nullable Ints stamps;

  /** Null unless the walk is for retained sizes. */
  final @Nullable Edges edges;

  /** Null until a buffer is met. */
  private @Nullable Regions regions;

  /** By number, how far sizers and buffers make objects differ from their shallow sizes. */
  private @Nullable Map<Integer, Long> surcharges;

  private long bytes;
  private long offHeapBytes;
  private long mappedBytes;
  private @Nullable Stop stop;
  private Singletons.@Nullable Index singletons;

  /** Ends a walk at the first object that a limit has no room for. */
  public static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Such as {@code maxObjects(10)}. */
    public final String limit;

    public final String path;

    private Stop(String limit, String path) {
      super(null, null, false, false);
      this.limit = limit;
      this.path = path;
    }
  }

  private SizeWalk(
      SizeRules rules,
      long maxObjects,
      long maxBytes,
      @Nullable Object[] roots,
      boolean recordsEdges,
      boolean takesSnapshots) {
    edges = recordsEdges ? new Edges() : null;
    this.rules = rules;
    this.maxObjects = (int) Math.min(maxObjects, Visited.MAX);
    this.maxBytes = maxBytes;
    this.roots = roots;
    this.takesSnapshots = takesSnapshots;
  }

  /** Returns the finished walk. Only one that records its edges can go to {@link Retention}. */
  public static SizeWalk over(
      SizeRules rules,
      long maxObjects,
      long maxBytes,
      @Nullable Object[] roots,
      boolean recordsEdges) {
    SizeWalk walk = new SizeWalk(rules, maxObjects, maxBytes, roots, recordsEdges, false);
    if (!walk.run()) {
      walk = new SizeWalk(rules, maxObjects, maxBytes, roots, recordsEdges, true);
      walk.run();
    }
    return walk;
  }

  /** Returns false if a concurrent collection changed while its nodes were being counted. */
  private boolean run() {
    SizePlan first = roots.length == 0 || roots[0] == null ? null : rules.plan(roots[0]);
    int expected = first == null ? 0 : first.lastCount;
    visited.expect(expected);
    try {
      for (Object root : roots) {
        visit(Visited.NONE, root);
      }
      for (int next = 0; next < visited.size(); next++) {
        if (next % STRIDE == 0 && next > 0 && !checkpoint(next)) {
          return false;
        }
        if (!visited.isLeaf(next)) {
          enter(next);
        }
      }
    } catch (Stop stop) {
      this.stop = stop;
    }
    if (first != null && visited.asExpectation() != expected) {
      first.lastCount = visited.asExpectation();
    }
    if (regions != null) {
      regions.settle(this);
    }
    return !collectionChanged();
  }

  private boolean checkpoint(int next) {
    if (visited.outgrewCache()) {
      prefetchFields(next);
    }
    if (next % CHASE_INTERVAL == 0 && isChasing(next)) {
      throw new Stop(WRITER, path(next));
    }
    return Integer.bitCount(next) != 1 || !collectionChanged();
  }

  private boolean collectionChanged() {
    for (int i = 0; stamps != null && i < stamps.size(); i += 2) {
      Object collection = visited.get(stamps.get(i));
      if (rules.plan(collection).linked.stamp(collection) != stamps.get(i + 1)) {
        return true;
      }
    }
    return false;
  }

  /** Starts the cache misses of the next objects' look-ups, so that they overlap. */
  private void prefetchFields(int from) {
    int sum = 0;
    for (int at = from, to = Math.min(from + STRIDE, visited.size()); at < to; at++) {
      if (!visited.isLeaf(at)) {
        Object object = visited.get(at);
        Fields fields = rules.plan(object).fields;
        for (int i = 0; fields.has(i); i++) {
          Object value = fields.get(object, i);
          sum += value == null ? 0 : visited.prefetch(value);
        }
      }
    }
    visited.prefetched += sum;
  }

  private void enter(int number) {
    Object object = visited.get(number);
    if (object instanceof Object[] array) {
      enterArray(number, array);
      return;
    }
    SizePlan plan = rules.plan(object);
    if (plan.buffer != null) {
      plan.buffer.locate(object, number, this);
    }
    if (plan.linked != null && enterLinked(number, object, plan)) {
      return;
    }
    Fields fields = plan.fields;
    for (int i = 0; fields.has(i); i++) {
      visit(number, fields.get(object, i));
    }
    if (plan.fields.followsReferent) {
      visit(number, Shape.referent((Reference<?>) object));
    }
  }

  private void enterArray(int number, Object[] array) {
    for (int from = 0, to; from < array.length; from = to) {
      to = from + Math.min(STRIDE, array.length - from);
      if (visited.outgrewCache()) {
        int sum = 0;
        for (int i = from; i < to; i++) {
          Object element = array[i];
          sum += element == null ? 0 : visited.prefetch(element);
        }
        visited.prefetched += sum;
      }
      for (int i = from; i < to; i++) {
        visit(number, array[i]);
      }
    }
  }

  /** Returns whether it has visited all that the collection holds. */
  private boolean enterLinked(int number, Object collection, SizePlan plan) {
    ConcurrentKind kind = plan.linked;
    if (!takesSnapshots) {
      stamps = stamps != null ? stamps : new Ints();
      stamps.add(number);
      stamps.add(kind.stamp(collection));
      return false;
    }
    Object snapshot;
    try {
      snapshot = kind.build(collection, kind.contents(collection));
    } catch (ConcurrentModificationException tooFast) {
      throw new Stop(WRITER, path(number));
    }
    for (Slot slot : plan.fields.followed) {
      // The plain class's fields come first in a subclass, at the same offsets.
      Object holder = kind.isStructure(collection.getClass(), slot) ? snapshot : collection;
      visit(number, Shape.of(holder).read(holder, slot));
    }
    return true;
  }

  private void visit(int holder, @Nullable Object object) {
    if (object == null) {
      return;
    }
    SizePlan plan = rules.plan(object);
    if (plan.skipped) {
      return;
    }
    int number = visited.find(object);
    if (number < 0) {
      if (rules.skipsInstances && isShared(holder, object, plan)) {
        return;
      }
      long size = plan.sizer == null ? plan.shape.sizeOf(object) : askSizer(holder, object, plan);
      long total = Regions.sum(bytes, size);
      if (total > maxBytes || visited.size() == maxObjects) {
        throw stopAt(holder, object);
      }
      bytes = total;
      number = visited.add(number, object, holder, plan.leaf);
    }
    if (edges != null) {
      edges.add(holder, number);
    }
  }

  /** Whether the object is left out for what it is, or as a constant that its holder names. */
  private boolean isShared(int holder, Object object, SizePlan plan) {
    singletons = singletons != null ? singletons : new Singletons.Index();
    if (rules.skips(object, plan, holder == Visited.NONE, singletons)) {
      return true;
    } else if (!plan.skipsShared || holder == Visited.NONE) {
      return false;
    } else if (plan.schema) {
      return !rules.plan(visited.get(0)).schema; // A schema that is weighed has others as parts.
    }
    // An array's holder answers for it. A token may lie deep in a collection, as HashSet's does.
    int steps = object.getClass() == Object.class ? TOKEN_DEPTH : 1;
    for (int at = holder; at != Visited.NONE && steps > 0; at = visited.parent(at)) {
      Object above = visited.get(at);
      if (!(above instanceof Object[])) {
        Constants held = rules.plan(above).held;
        if (held != null && held.contains(object)) {
          return true;
        }
        steps--;
      } else if (at != holder && steps == 1) {
        steps--;
      }
    }
    return false;
  }

  private long askSizer(int holder, Object object, SizePlan plan) {
    long size = plan.sizer.applyAsLong(object);
    if (size < 0) {
      throw new IllegalArgumentException("a sizer gave " + size + " for " + path(holder, object));
    }
    surcharge(visited.size(), size - plan.shape.sizeOf(object));
    return size;
  }

  private void surcharge(int number, long amount) {
    surcharges = surcharges != null ? surcharges : new HashMap<>(2);
    surcharges.merge(number, amount, Long::sum);
  }

  /** Takes the memory that a buffer covers: in an array or, if that is null, outside the heap. */
  void cover(int owner, @Nullable Object array, long start, long length, boolean mapped) {
    String element = array == null ? null : array.getClass().getComponentType().descriptorString();
    if (array != null && length == (long) Array.getLength(array) * Geometry.get().width(element)) {
      visit(owner, array);
    } else {
      regions = regions != null ? regions : new Regions();
      regions.add(owner, array, start, length, mapped);
    }
  }

  /** What buffers cover is known only at the end, so it is held against the limit only then. */
  void charge(int owner, int space, long amount) {
    if (space == Regions.MAPPED) {
      mappedBytes = Regions.sum(mappedBytes, amount);
    } else if (Regions.sum(bytes, amount) > maxBytes) {
      stop = stop != null ? stop : new Stop("maxBytes(" + maxBytes + ")", path(owner));
    } else {
      long added = Regions.sum(bytes, amount) - bytes;
      bytes += added;
      offHeapBytes += space == Regions.OFF_HEAP ? added : 0;
      surcharge(owner, added);
    }
  }

  private Stop stopAt(int holder, Object object) {
    String limit =
        visited.size() == maxObjects
            ? "maxObjects(" + maxObjects + ")"
            : "maxBytes(" + maxBytes + ")";
    return new Stop(limit, path(holder, object));
  }

  public int count() {
    return visited.size();
  }

  public long bytes() {
    return bytes;
  }

  /** The part of {@link #bytes} that is outside the heap. */
  public long offHeapBytes() {
    return offHeapBytes;
  }

  /** The bytes of mapped files, which are no part of {@link #bytes}. */
  public long mappedBytes() {
    return mappedBytes;
  }

  /** What one of the counted objects adds to {@link #bytes}. */
  public long bytesOf(int number) {
    Object object = visited.get(number);
    long shallow = rules.plan(object).shape.sizeOf(object);
    return surcharges == null ? shallow : shallow + surcharges.getOrDefault(number, 0L);
  }

  /** Why the walk ended early, or null. */
  public @Nullable Stop stop() {
    return stop;
  }

  /** One of the objects that were counted. */
  public Object counted(int number) {
    return visited.get(number);
  }

  @Override
  protected Fields fieldsOf(Object object) {
    return rules.plan(object).fields;
  }

  /** A buffer's array is reached with no field followed. */
  @Override
  protected String step(Object holder, Object child) {
    String step = super.step(holder, child);
    return step.equals(".?") && rules.plan(holder).buffer != null ? ".array()" : step;
  }

  @Override
  protected String rootName(Object root) {
    return roots.length == 1 ? "root" : "roots" + indexStep(roots, root);
  }
}
