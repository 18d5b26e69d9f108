package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.layout.Fields;
import dev.oxcopy.internal.graph.layout.Fields.Use;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.sharing.Constants;
import dev.oxcopy.internal.graph.sharing.Immutability;
import dev.oxcopy.internal.graph.sharing.Resource;
import dev.oxcopy.internal.graph.sharing.Sharing;
import dev.oxcopy.internal.graph.sharing.Singletons;
import dev.oxcopy.internal.graph.tables.Copy;
import dev.oxcopy.internal.graph.tables.HeldFunctions;
import dev.oxcopy.internal.graph.tables.JdkTable;
import dev.oxcopy.internal.graph.tables.KeyUse;
import dev.oxcopy.internal.graph.tables.SortedKeys;
import dev.oxcopy.internal.graph.walk.ConcurrentKind;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Hashtable;
import java.util.Set;
import java.util.Vector;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.StampedLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What one copier does with the instances of one class. It keeps no class alive. */
public final class CopyPlan extends WeakReference<Class<?>> {
  /** The classes of the entries that {@link JdkTable}s are made of and hand out. */
  private static final Set<String> NODES =
      Set.of(
          "Ljava/util/HashMap$Node;",
          "Ljava/util/HashMap$TreeNode;",
          "Ljava/util/LinkedHashMap$Entry;",
          "Ljava/util/Hashtable$Entry;",
          "Ljava/util/WeakHashMap$Entry;");

  /** How an object's counterpart in the copy comes about. */
  enum Treatment {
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

  /** Whether every instance is shared by default, and no rule says otherwise. */
  final boolean value;

  /** Null unless some instances are shared as singletons. */
  final @Nullable Singletons singletons;

  /** The fields that decide whether an instance is deeply immutable, or null if none is. */
  final @Nullable Fields state;

  /** Null unless the class has markers. */
  final @Nullable Constants markers;

  /** Null unless an instance may keep objects in an order that goes by their hashes. */
  private final @Nullable HeldFunctions order;

  /** Whether every instance is copied with no look at it, unless it is another class's marker. */
  final boolean alwaysCopied;

  /** Whether the class is one of those behind {@code List.of}, with an array that never changes. */
  private final boolean fixedArray;

  final Shape shape;
  final Fields fields;

  /** Without the structure of a collection that {@link Shortcuts} or {@link Snapshots} copies. */
  final Fields outerFields;

  /** Whether an instance is complete as soon as it is made. */
  final boolean leaf;

  /** Whether an instance is no leaf, and takes nothing but the setting of its fields. */
  final boolean plain;

  /** Whether a rule nulls one of the fields. */
  final boolean altered;

  /** Null unless the class is a hash table of the JDK's, or extends one. */
  final @Nullable JdkTable table;

  /** Null unless the class is a collection of {@code java.util.concurrent}, or extends one. */
  final @Nullable ConcurrentKind concurrent;

  /** Whether the class is one of the {@link #NODES}, or an array of one. */
  final boolean node;

  /** Whether the class is an iterator, a spliterator or an enumeration. */
  final boolean cursor;

  /** See {@link KeyUse#dependsOnKeys}. */
  final boolean dependsOnKeys;

  /** Null unless the class has this count of the changes to a collection. */
  final @Nullable Slot modCount;

  /** Whether an instance is read under a monitor, as its own methods do. */
  final boolean monitored;

  /** Whether the class is, extends or is a piece of a collection of the JDK's. */
  final boolean collectionPart;

  /** See {@link ConcurrentParts#isConcurrent}. */
  final boolean foreignConcurrent;

  final boolean referenceQueue;
  final boolean lock;
  final boolean sorted;

  /** For each followed field, the plan of the first value met there. Threads may race on it. */
  final @Nullable CopyPlan[] usualPlans;

  /** See {@link Visited#expect}. It is only a hint, so threads may race to set it. */
  int lastCount;

  /**
   * Plans the class of a sample.
   *
   * @param given what a rule or the kind of class decides, or null if instances are copied
   * @param uses what becomes of each field
   */
  CopyPlan(
      Object sample,
      @Nullable Treatment given,
      @Nullable Custom copier,
      Function<Slot, Use> uses,
      boolean hasSharedInstances) {
    super(sample.getClass());
    Class<?> type = sample.getClass();
    this.copier = copier;
    value = given == Treatment.SHARE && Sharing.of(type).isTotal();
    boolean kept = !value && (given == null || given == Treatment.SHARE);
    resource = kept && given == null ? Resource.of(sample) : null;
    boolean entered = given == null && resource == null;
    // An object that is not entered is planned as a plain one, which has no fields.
    Object model = entered ? sample : new Object();
    Class<?> base = Types.base(model.getClass());
    shape = Shape.of(model);
    Use[] use = new Use[shape.slots().size()];
    boolean skips = false;
    for (Slot slot : shape.slots()) {
      use[slot.index()] = uses.apply(slot);
      skips |= use[slot.index()] == Use.SKIP && !slot.isJdkIn(type);
    }
    altered = skips;
    singletons = kept && !altered ? Singletons.of(type) : null;
    state = kept && !altered && resource == null ? Immutability.state(type) : null;
    fixedArray =
        state != null
            && type.getName().startsWith("java.util.ImmutableCollections$")
            && type.getName().endsWith("N");
    order = entered ? HeldFunctions.withOrder(type) : null;
    alwaysCopied =
        entered && singletons == null && state == null && order == null && !hasSharedInstances;
    table = JdkTable.of(model);
    concurrent = ConcurrentKind.of(base);
    fields = new Fields(shape, slot -> use[slot.index()]);
    outerFields = new Fields(shape, slot -> isStructure(type, slot) ? Use.SKIP : use[slot.index()]);
    usualPlans = new CopyPlan[fields.followed.length];
    markers = entered && type != ArrayList.class ? Constants.markersOf(type) : null;
    node =
        entered
            && NODES.contains((type.isArray() ? type.getComponentType() : type).descriptorString());
    cursor = JdkTable.isCursor(model);
    dependsOnKeys = !fields.leadNowhere() && KeyUse.dependsOnKeys(type);
    Slot changes = shape.slot("modCount");
    modCount =
        changes != null && changes.descriptor().equals("I") && use[changes.index()] != Use.SKIP
            ? changes
            : null;
    monitored = isMonitored(model, base);
    collectionPart =
        type.isArray() || Types.isCollection(base) || Types.isCollection(base.getNestHost());
    foreignConcurrent = concurrent == null && ConcurrentParts.isConcurrent(model);
    referenceQueue = model instanceof ReferenceQueue;
    lock = model instanceof AbstractOwnableSynchronizer || model instanceof StampedLock;
    sorted = SortedKeys.isSorted(base);
    treatment = entered ? treatmentOf(sample) : given != null ? given : Treatment.REFUSE;
    leaf =
        treatment == Treatment.ARRAY
            ? !(sample instanceof Object[])
            : !entered
                || (treatment == Treatment.FIELDS && fields.leadNowhere() && !referenceQueue);
    plain = treatment == Treatment.FIELDS && !leaf && !referenceQueue && !node && !collectionPart;
  }

  /**
   * How many objects make up an instance's {@link #state}. A fixed array counts as its elements.
   */
  int countParts(Object instance) {
    return fixedArray ? ((Object[]) state.get(instance, 0)).length : state.followed.length;
  }

  @Nullable Object part(Object instance, int index) {
    return fixedArray ? ((Object[]) state.get(instance, 0))[index] : state.get(instance, index);
  }

  private Treatment treatmentOf(Object sample) {
    if (sample.getClass().isArray()) {
      return Treatment.ARRAY;
    } else if (sample.getClass() == ArrayList.class) {
      return Treatment.LIST;
    }
    boolean collection = table != null || concurrent != null || modCount != null || sorted;
    boolean checked = cursor || dependsOnKeys || foreignConcurrent || monitored || lock || altered;
    return collection || checked || sample instanceof Reference || sample instanceof Buffer
        ? Treatment.SPECIAL
        : Treatment.FIELDS;
  }

  private boolean isStructure(Class<?> type, Slot slot) {
    if (concurrent != null) {
      return concurrent.isStructure(type, slot);
    }
    return slot.isJdkIn(type) && NODES.contains(slot.descriptor().replace("[", ""));
  }

  /** The JVM trusts a throwable's backtrace and depth to agree, which they do under its monitor. */
  private static boolean isMonitored(Object sample, Class<?> base) {
    return sample instanceof Throwable
        || sample instanceof Vector
        || sample instanceof Hashtable
        || sample instanceof StringBuffer
        || base.getName().startsWith("java.util.Collections$Synchronized");
  }

  /** Call it for each instance that the graph holds, whether that is shared or copied. */
  void noteOrder(Object instance, Copy copy) {
    if (order != null) {
      order.keepHashes(instance, copy);
    }
  }

  /** Whether the walk never looks inside an instance. */
  boolean isOpaque() {
    return treatment.compareTo(Treatment.REFUSE) <= 0;
  }

  /** Whether this field is one of those that hold a hash table together. */
  boolean linksNodes(Slot slot) {
    return (node || table != null) && NODES.contains(slot.descriptor());
  }
}
