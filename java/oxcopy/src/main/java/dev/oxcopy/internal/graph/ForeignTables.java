package dev.oxcopy.internal.graph;

import java.lang.ref.Reference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the hash tables of other libraries working in a copy, and those of the JDK that {@link
 * Rehash} can't rebuild.
 *
 * <p>Such a table is copied field by field, with each key where its old hash put it. There is no
 * general way to rebuild it: it may be immutable, and need implement no interface. So the keys keep
 * their hashes instead. Each copied object whose identity hash the table may depend on gets that of
 * its original. The table's order, its views and its iterators then hold too.
 *
 * <p>Which objects are keys is judged from the structure, with no call into the library. Taking too
 * many is harmless, except that all the copies of one such object collide in a table that holds
 * them together. So the table's own nodes and a map's values are left out where they can be told.
 */
final class ForeignTables {
  /** The ways in which an object may have been entered, as bits. */
  private static final int AS_PART_OF_KEY = 1;

  private static final int AS_KEPT_WHOLE = 2;
  private static final int AS_NODE = 4;

  private static final Set<String> VALUE_FIELDS = Set.of("value", "values", "val", "vals");

  final KeptTables kept;

  private final CopyWalk walk;
  private final IdentityHashMap<Object, Integer> entered = new IdentityHashMap<>();
  private final Deque<Object> nodes = new ArrayDeque<>();
  private final Deque<Object> parts = new ArrayDeque<>();

  /** The parts of keys in which every object keeps its hash. */
  private final Deque<Object> wholes = new ArrayDeque<>();

  /** The table at hand: its number, its class's traits, and what may be its keys. */
  private int number;

  private KeyHolder table = KeyHolder.of(Object.class);
  private List<Object> keys = new ArrayList<>();

  /** Takes an object that another holds, in a field or, if that is null, in an element. */
  private interface Visitor {
    void visit(Object holder, @Nullable Slot field, Object value);
  }

  ForeignTables(CopyWalk walk) {
    this.walk = walk;
    kept = new KeptTables(walk);
  }

  /** Gives the keys of one copied table the hashes of their originals. */
  void keepHashes(int number) {
    Object original = walk.visited.get(number);
    this.number = number;
    table = KeyHolder.of(original.getClass());
    if (original instanceof Comparable && table.hashes() && usesIdentity(original)) {
      carryOver(original); // It may be ordered by its own hash.
    }
    if (table.hashes() || table.collection()) {
      nodes.add(original);
    }
    if (table.cachesHash() && !table.collection() && hasHashInCache(number)) {
      enterKey(original);
    }
    drain();
    if (!keys.isEmpty()) {
      kept.addDoubt(number, keys);
      keys = new ArrayList<>();
    }
  }

  /** A hash that has yet to be worked out will come from the copy's own parts. */
  private boolean hasHashInCache(int number) {
    Object copy = walk.copyOf(number);
    Shape shape = Shape.of(copy);
    for (Slot slot : shape.slots()) {
      if (KeyHolder.isHashField(slot) && new Member(shape, slot).bits(copy) != 0) {
        return true;
      }
    }
    return false;
  }

  /** Gives the keys of one of the JDK's tables their old hashes, with no call of their code. */
  void keepKeys(int number, HashTable kind) {
    this.number = number;
    Object original = walk.visited.get(number);
    List<Object> held = walk.repairs().keysTaken(original);
    try {
      held = held != null ? held : kind.contents(kind.plain(original), (int) walk.count()).keys();
    } catch (ConcurrentModificationException changing) {
      throw walk.changedMeanwhile(number);
    }
    keepAll(held);
    kept.addBroken(number, held);
  }

  /** Gives all that a sorted collection holds its old hash, for a comparator that uses hashes. */
  void keepOrder(int number) {
    Object original = walk.visited.get(number);
    this.number = number;
    CopyPlan plan = walk.plan(original);
    List<Object> held;
    try {
      held =
          plan.live == null
              ? SortedKeys.of(original)
              : List.of(walk.contentsOf(original, plan.live));
    } catch (ConcurrentModificationException changing) {
      throw walk.changedMeanwhile(number);
    }
    keepAll(held);
  }

  private void keepAll(List<Object> held) {
    for (Object key : held) {
      if (key != null && !walk.shares(key)) {
        keepWhole(key);
      }
    }
    drain();
  }

  private void drain() {
    while (!nodes.isEmpty()) {
      forEachHeld(nodes.remove(), this::inTable);
    }
    while (!parts.isEmpty()) {
      forEachHeld(parts.remove(), this::inKey);
    }
    while (!wholes.isEmpty()) {
      forEachHeld(wholes.remove(), (holder, field, value) -> keepWhole(value));
    }
  }

  /** Judges an object that the table or one of its nodes holds. */
  private void inTable(Object holder, @Nullable Slot field, Object value) {
    if (field != null && table.ignoresValues() && VALUE_FIELDS.contains(field.name())) {
      return;
    }
    Class<?> type = value.getClass();
    boolean direct = holder == walk.visited.get(number);
    boolean erased = isErased(holder, field);
    boolean mendsItself = value instanceof Map || value instanceof Set;
    if (!erased && mendsItself && (!JdkTypes.isJdk(type) || !table.hashes())) {
      return;
    }
    boolean node = isNode(value, type);
    if (node || (table.packages().contains(type.getPackageName()) && !direct)) {
      // Tables that differ in these two ways may share nodes, and each must see them.
      int way = AS_NODE << ((table.ignoresValues() ? 1 : 0) + (table.byIdentity() ? 2 : 0));
      if (value != walk.visited.get(number) && enter(value, way)) {
        nodes.add(value);
      }
    } else if (direct && table.packages().contains(type.getPackageName()) && links(type)) {
      nodes.add(value);
    }
    if (erased || !node) {
      if (table.byIdentity() ? !(node && value instanceof Map.Entry) : usesIdentity(value)) {
        carryOver(value);
      }
      if (KeyHolder.of(type).overridesHashCode()) {
        enterKey(value);
      }
      if (walk.isAltered() && (table.collection() || !direct)) {
        keys.add(value);
      }
    }
  }

  /** Judges an object inside a key that has a {@code hashCode} of its own, which may use it. */
  private void inKey(Object holder, @Nullable Slot field, Object value) {
    boolean plumbing =
        field != null && !isErased(holder, field) && isPlumbing(holder, field, value);
    if (!plumbing && usesIdentity(value)) {
      carryOver(value);
    }
    enterKey(value);
  }

  /** Whether what a typed field holds only stores the holder's contents, and is not hashed. */
  private static boolean isPlumbing(Object holder, Slot field, Object value) {
    boolean ofJdk = JdkTypes.isJdk(holder.getClass());
    if (value.getClass() != Object[].class) {
      return holdsHashes(field) || (ofJdk && JdkTypes.isJdk(value.getClass()));
    }
    return ofJdk
        || holder instanceof Collection
        || holder instanceof Map
        || Shape.of(holder).slots().stream().anyMatch(ForeignTables::holdsHashes);
  }

  /** A trie's node keeps the hashes of its keys in an array. */
  private static boolean holdsHashes(Slot field) {
    return field.descriptor().equals("[I") && KeyHolder.namesHash(field);
  }

  private void enterKey(Object key) {
    if (key instanceof IdentityHashMap || KeyHolder.of(key.getClass()).hashesAnyPart()) {
      keepWhole(key);
    } else if (enter(key, AS_PART_OF_KEY)) {
      parts.add(key);
    }
  }

  private void keepWhole(Object part) {
    if (enter(part, AS_KEPT_WHOLE)) {
      carryOver(part);
      wholes.add(part);
    }
  }

  private boolean enter(Object object, int way) {
    int before = entered.getOrDefault(object, 0);
    entered.put(object, before | way);
    return (before & way) == 0;
  }

  /** Whether the object is more likely a piece of the table's structure than a key. */
  private boolean isNode(Object value, Class<?> type) {
    if (type.isArray() || value instanceof Map.Entry || value instanceof Reference) {
      return true;
    }
    if (JdkTypes.isJdk(type)) {
      return value instanceof Collection
          || value instanceof Map
          || type.getName().startsWith("java.util.concurrent.atomic.AtomicReference")
          || isJdkPlumbing(value);
    }
    for (String name : table.family()) {
      if (type.getName().startsWith(name + "$")) {
        return true;
      }
    }
    return table.generic()
        && table.packages().contains(type.getPackageName())
        && KeyHolder.of(type).generic();
  }

  /** Whether the class has a field that could lead on to more nodes or to a key of any type. */
  private static boolean links(Class<?> type) {
    for (Slot slot : Shape.ofClass(type).slots()) {
      String descriptor = slot.descriptor();
      if (descriptor.startsWith("[L")
          || descriptor.equals(Object.class.descriptorString())
          || descriptor.equals(slot.declaredIn(type).descriptorString())) {
        return true;
      }
    }
    return false;
  }

  private static boolean isJdkPlumbing(Object value) {
    return !value.getClass().isArray() && !Resource.isNameable(value.getClass());
  }

  /** Whether the place has the type {@code Object}, as those for a generic table's keys have. */
  private static boolean isErased(Object holder, @Nullable Slot field) {
    return field == null
        ? holder.getClass() == Object[].class
        : field.descriptor().equals(Object.class.descriptorString());
  }

  private static boolean usesIdentity(Object value) {
    KeyHolder traits = KeyHolder.of(value.getClass());
    return !traits.overridesHashCode() || (traits.byIdentity() && !traits.collection());
  }

  /** Visits what an original holds and the copy does not share. */
  private void forEachHeld(Object original, Visitor visitor) {
    CopyPlan plan = walk.plan(original);
    if (plan.isOpaque()) {
      return;
    }
    Object[] elements =
        original instanceof Object[] array
            ? array
            : plan.live == null ? null : walk.contentsOf(original, plan.live);
    if (elements != null) {
      for (Object element : elements) {
        offer(visitor, elements, null, element);
      }
    }
    Fields fields = plan.live == null ? plan.fields : plan.outerFields;
    for (Slot slot : fields.followed) {
      offer(visitor, original, slot, plan.shape.read(original, slot));
    }
    if (fields.followsReferent) {
      Slot referent = plan.shape.slot("referent");
      offer(visitor, original, referent, plan.shape.read(original, referent));
    }
  }

  /** An object that the walk never met is a skipped part of a JDK collection, or is too new. */
  private void offer(Visitor visitor, Object holder, @Nullable Slot field, @Nullable Object value) {
    if (value != null && !walk.shares(value)) {
      CopyPlan plan = walk.plan(value);
      if (plan.isOpaque()
          || plan.node
          || value instanceof Object[]
          || walk.visited.find(value) >= 0) {
        visitor.visit(holder, field, value);
      }
    }
  }

  private void carryOver(Object original) {
    int found = walk.visited.find(original);
    if (found < 0 || walk.plan(original).isOpaque()) {
      return;
    }
    Object copy = walk.copyOf(found);
    if (walk.wasHandedOut(found)) {
      // A custom copier may have put it in a table of its own, by the hash that it has now.
      if (System.identityHashCode(copy) != System.identityHashCode(original)
          && walk.learnt().keepsHash.add(original)) {
        walk.restart();
        return;
      }
    }
    if (!IdentityHashes.carryOver(original, copy)) {
      throw KeptTables.refusal(
          walk, number, "this JVM does not let its keys keep their identity hashes");
    }
  }
}
