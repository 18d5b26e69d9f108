package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.Shape.Use;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Set;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** What a copier does with the instances of one class. */
public final class CopyPlan extends Plan {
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
    /** Field by field. */
    FIELDS,
    /** By {@link Shortcuts} if they can, and otherwise field by field. */
    COLLECTION
  }

  final Treatment treatment;
  final UnaryOperator<Object> copier;
  final Resource resource;

  /** The instances that are shared whatever the treatment. Either may be null. */
  private final Constants constants;

  private final Set<Object> sharedInstances;

  /** Null unless the class is a hash table of the JDK's, or extends one. */
  final HashTable table;

  /** Whether the class is one of the {@link #NODES}, or an array of one. */
  final boolean node;

  /** Whether an instance depends on the count of changes of an {@code ArrayList} or a map. */
  final boolean cursor;

  final boolean reference;
  final boolean lock;

  /** For objects that are not entered. */
  CopyPlan(
      Treatment treatment,
      UnaryOperator<Object> copier,
      Resource resource,
      Constants constants,
      Set<Object> sharedInstances) {
    this.treatment = treatment;
    this.copier = copier;
    this.resource = resource;
    this.constants = constants;
    this.sharedInstances = sharedInstances;
    table = null;
    node = false;
    cursor = false;
    reference = false;
    lock = false;
  }

  /** For objects that are copied. */
  CopyPlan(Object sample, Function<Slot, Use> use, Set<Object> sharedInstances) {
    super(sample, use);
    Class<?> type = sample.getClass();
    boolean common =
        type == ArrayList.class || type == HashMap.class || type == LinkedHashMap.class;
    treatment = type.isArray() ? Treatment.ARRAY : common ? Treatment.COLLECTION : Treatment.FIELDS;
    copier = null;
    resource = null;
    constants = Constants.of(type);
    this.sharedInstances = sharedInstances;
    table = HashTable.of(sample);
    node = NODES.contains((type.isArray() ? type.getComponentType() : type).descriptorString());
    cursor =
        JdkTypes.isJdk(type)
            && (type.getName().endsWith("SubList")
                || shape.slots().stream().anyMatch(s -> s.name().equals("expectedModCount")));
    reference = sample instanceof Reference;
    lock = sample instanceof AbstractOwnableSynchronizer || sample instanceof StampedLock;
  }

  boolean shares(Object instance) {
    return treatment == Treatment.SHARE
        || (constants != null && constants.contains(instance))
        || (sharedInstances != null && sharedInstances.contains(instance));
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
