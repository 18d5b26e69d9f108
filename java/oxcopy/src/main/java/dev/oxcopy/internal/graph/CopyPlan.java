package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.Fields.Use;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.Vector;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What one copier does with the instances of one class. It keeps no class alive. */
public final class CopyPlan {
  /** The classes of the entries that {@link HashTable}s are made of and hand out. */
  private static final Set<String> NODES =
      Set.of(
          "Ljava/util/HashMap$Node;",
          "Ljava/util/HashMap$TreeNode;",
          "Ljava/util/LinkedHashMap$Entry;",
          "Ljava/util/Hashtable$Entry;",
          "Ljava/util/WeakHashMap$Entry;");

  /** How an object's counterpart in the copy comes about. */
  public enum Treatment {
    SHARE,
    NULLIFY,
    /** A user's function makes it. */
    CUSTOM,
    REFUSE,
    ARRAY,
    /** Field by field, with nothing more to do. */
    FIELDS,
    /** An {@code ArrayList}, whose array {@link Shortcuts} copies along with it. */
    LIST,
    /** Field by field, with the checks and steps that the plan's other fields ask for. */
    SPECIAL
  }

  /** A user's function, from an original and a way to copy its parts to its copy. */
  public interface Custom
      extends BiFunction<Object, UnaryOperator<@Nullable Object>, @Nullable Object> {}

  final Treatment treatment;
  final @Nullable Custom copier;
  final @Nullable Resource resource;

  /** Null if a user's rule covers the class, which then comes before any constant. */
  final @Nullable Constants constants;

  /** Whether the instances that are immutable are shared. See {@link Sharing#INTERNED}. */
  final boolean interned;

  /** Whether the user shares single instances of the class. */
  final boolean hasSharedInstances;

  /** Whether an instance could be a singleton in a class that has not been searched yet. */
  final boolean mayBeSingleton;

  final Shape shape;
  final Fields fields;

  /** Without the structure of a collection that {@link Shortcuts} or {@link Live} copies. */
  final Fields outerFields;

  /** Whether an instance is complete as soon as it is made. */
  final boolean leaf;

  /** Whether a rule nulls one of the fields. */
  final boolean altered;

  /** Null unless the class is a hash table of the JDK's, or extends one. */
  final @Nullable HashTable table;

  /** Null unless the class is a collection of {@code java.util.concurrent}, or extends one. */
  final @Nullable Live live;

  /** Whether the class is one of the {@link #NODES}, or an array of one. */
  final boolean node;

  /** Whether the class is an iterator, a spliterator or an enumeration of the JDK's. */
  final boolean cursor;

  /** See {@link KeyHolder#dependsOnHashes}. */
  final boolean foreignTable;

  /** Null unless the class has this count of the changes to a collection. */
  final @Nullable Member modCount;

  /** Whether an instance is read under a monitor, as its own methods do. */
  final boolean monitored;

  /** Whether the class is, extends or is a piece of a collection of the JDK's. */
  final boolean collectionPart;

  /** See {@link ConcurrentParts#isConcurrent}. */
  final boolean concurrent;

  final boolean referenceQueue;
  final boolean lock;
  final boolean sorted;

  /** See {@link Visited#expect}. It is only a hint, so threads may race to set it. */
  int lastCount;

  /** For objects that are not entered. */
  CopyPlan(
      Treatment treatment,
      @Nullable Custom copier,
      @Nullable Resource resource,
      @Nullable Constants constants,
      boolean hasSharedInstances) {
    this.treatment = treatment;
    this.copier = copier;
    this.resource = resource;
    this.constants = constants;
    this.hasSharedInstances = hasSharedInstances;
    shape = Shape.ofClass(Object.class);
    fields = Fields.NONE;
    outerFields = Fields.NONE;
    leaf = true;
    table = null;
    live = null;
    modCount = null;
    interned = false;
    mayBeSingleton = false;
    altered = false;
    node = false;
    cursor = false;
    foreignTable = false;
    monitored = false;
    collectionPart = false;
    concurrent = false;
    referenceQueue = false;
    lock = false;
    sorted = false;
  }

  /** For objects that are copied. */
  CopyPlan(Object sample, Function<Slot, Use> rule, boolean hasSharedInstances) {
    Class<?> type = sample.getClass();
    Class<?> base = JdkTypes.base(type);
    this.hasSharedInstances = hasSharedInstances;
    copier = null;
    resource = null;
    constants = Constants.of(type);
    interned = Sharing.of(type) == Sharing.INTERNED;
    mayBeSingleton = !type.isArray() && Immutability.isPossible(type);
    shape = Shape.of(sample);
    Use[] uses = new Use[shape.slots().size()];
    boolean skips = false;
    for (Slot slot : shape.slots()) {
      uses[slot.index()] = rule.apply(slot);
      skips |= uses[slot.index()] == Use.SKIP && !JdkTypes.isJdk(slot.declaredIn(type));
    }
    altered = skips;
    table = HashTable.of(sample);
    live = Live.of(type);
    fields = new Fields(shape, slot -> uses[slot.index()]);
    outerFields =
        live == null && !(sample instanceof HashMap)
            ? fields
            : new Fields(shape, slot -> isStructure(type, slot) ? Use.SKIP : uses[slot.index()]);
    node = NODES.contains((type.isArray() ? type.getComponentType() : type).descriptorString());
    cursor = base == type && isCursor(sample);
    foreignTable = KeyHolder.dependsOnHashes(type);
    Slot changes = shape.slot("modCount");
    modCount =
        changes != null && changes.descriptor().equals("I") && uses[changes.index()] != Use.SKIP
            ? new Member(shape, changes)
            : null;
    monitored = isMonitored(sample, base);
    collectionPart = type.isArray() || isCollection(base) || isCollection(base.getNestHost());
    concurrent = live == null && ConcurrentParts.isConcurrent(sample);
    referenceQueue = sample instanceof ReferenceQueue;
    lock = sample instanceof AbstractOwnableSynchronizer || sample instanceof StampedLock;
    sorted = SortedKeys.isSorted(base);
    treatment = treatmentOf(sample);
    leaf =
        type.isArray()
            ? !(sample instanceof Object[])
            : treatment == Treatment.FIELDS && fields.leadNowhere() && !referenceQueue;
  }

  private Treatment treatmentOf(Object sample) {
    if (sample.getClass().isArray()) {
      return Treatment.ARRAY;
    } else if (sample.getClass() == ArrayList.class) {
      return Treatment.LIST;
    }
    boolean collection = table != null || live != null || modCount != null || sorted;
    boolean checked = cursor || foreignTable || concurrent || monitored || lock || altered;
    return collection || checked || sample instanceof Reference || sample instanceof Buffer
        ? Treatment.SPECIAL
        : Treatment.FIELDS;
  }

  private boolean isStructure(Class<?> type, Slot slot) {
    if (live != null) {
      return live.isStructure(type, slot);
    }
    return JdkTypes.isJdk(slot.declaredIn(type))
        && NODES.contains(slot.descriptor().replace("[", ""));
  }

  private static boolean isCursor(Object sample) {
    return sample instanceof Iterator
        || sample instanceof Enumeration
        || sample instanceof Spliterator;
  }

  private static boolean isCollection(Class<?> type) {
    return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
  }

  /** The JVM trusts a throwable's backtrace and depth to agree, which they do under its monitor. */
  private static boolean isMonitored(Object sample, Class<?> base) {
    return sample instanceof Throwable
        || sample instanceof Vector
        || sample instanceof Hashtable
        || sample instanceof StringBuffer
        || base.getName().startsWith("java.util.Collections$Synchronized");
  }

  /** The object whose monitor guards one that is {@link #monitored}. */
  static Object monitorOf(Object original) {
    boolean wrapper = original.getClass().getName().startsWith("java.util.Collections$");
    Object mutex = wrapper ? Member.named(original, "mutex").get(original) : null;
    return mutex != null ? mutex : original;
  }

  /** Whether the walk never looks inside an instance. */
  boolean isOpaque() {
    return treatment.compareTo(Treatment.REFUSE) <= 0;
  }

  /** Whether this field is one of those that hold a hash table together. */
  boolean linksNodes(Slot slot) {
    return (node || table != null) && NODES.contains(slot.descriptor());
  }

  /** Judges the state in the duplicate, which no other thread can change. */
  static boolean isHeld(Object lock, Object duplicate) {
    if (lock instanceof StampedLock) {
      // The low byte counts readers and the writer; the rest is a version.
      return (byte) Member.named(lock, "state").bits(duplicate) != 0;
    }
    Class<?> host = lock.getClass().getNestHost();
    if (host == ReentrantLock.class || host == ReentrantReadWriteLock.class) {
      return Member.named(lock, "state").bits(duplicate) != 0;
    }
    return Member.named(lock, "exclusiveOwnerThread").get(lock) != null;
  }
}
