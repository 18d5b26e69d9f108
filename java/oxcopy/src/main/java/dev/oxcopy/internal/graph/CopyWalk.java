package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.CopyPlan.Treatment;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Copies a graph. A blank copy is made when an object is first met, and its fields are set when its
 * turn comes. So every copy exists before anything must point at it, whatever the cycles. {@link
 * Repairs} then makes the copied collections work.
 *
 * <p>A walk may learn too late that it copied a singleton, or skipped a node that something else
 * holds. It is then thrown away, and the next one starts with what it has {@link Learnt}.
 */
@SuppressWarnings("NonApiType") // A shortcut is for one class, and not for its interface.
public final class CopyWalk extends Walk {
  /** Stands for the copy of an object while its custom copier runs. */
  private static final Object UNFINISHED = new Object();

  /** Each attempt learns of all that it met, so only new objects can call for this many. */
  private static final int MAX_ATTEMPTS = 100;

  private final CopyRules rules;
  private final long maxObjects;
  private final @Nullable Object root;

  /** By the same numbers as the originals. */
  private final Column copies = new Column();

  // These are null until there is work for them, which keeps a small copy cheap.
  private @Nullable Learnt learnt;
  private @Nullable Repairs repairs;
  private @Nullable PartCopies parts;

  /** The objects that were entered ahead of their turn. */
  private @Nullable BitSet enteredEarly;

  /** How many objects the copy has, with the insides of collections. */
  private long count;

  private int entered;
  private int monitorsHeld;
  private boolean mustRestart;
  private boolean skippedMapNodes;
  private boolean mayHoldSingleton;
  private boolean altered;
  private @Nullable Object result;

  private CopyWalk(
      CopyRules rules, long maxObjects, @Nullable Object root, @Nullable Learnt learnt) {
    this.rules = rules;
    this.maxObjects = maxObjects;
    this.root = root;
    this.learnt = learnt;
  }

  /** Returns the finished walk. */
  public static CopyWalk over(CopyRules rules, long maxObjects, @Nullable Object root) {
    CopyWalk walk = new CopyWalk(rules, Math.min(maxObjects, Visited.MAX), root, null);
    for (int attempts = 1; !walk.attempt(); attempts++) {
      if (attempts == MAX_ATTEMPTS) {
        String reason = "the copy keeps starting over, because the hash tables in it are new each";
        throw new Refusal(root, "root", reason + " time, as if a copier made them", null);
      }
      walk = new CopyWalk(rules, walk.maxObjects, root, walk.learnt);
    }
    return walk;
  }

  private boolean attempt() {
    int constants = Constants.found();
    parts = rules.asksForParts ? new PartCopies(this) : null;
    try {
      if (root != null) {
        copyFrom(root);
      }
    } catch (Refusal refusal) {
      // What was refused may be a singleton, or lie inside one.
      ConstantSearch.refresh();
      if (mustRestart || Constants.found() != constants) {
        return false;
      }
      throw refusal;
    }
    if (mayHoldSingleton) {
      ConstantSearch.widen();
    }
    if (mayHoldSingleton || ConstantSearch.markersWait()) {
      ConstantSearch.refresh();
    }
    if (mustRestart || (Constants.found() != constants && copiedASingleton())) {
      return false;
    }
    if (repairs != null && !repairs.finish()) {
      return false;
    }
    // As at the end of a constructor: who sees the copy, even by a race, sees all that it holds.
    VarHandle.releaseFence();
    return true;
  }

  private void copyFrom(Object root) {
    CopyPlan plan = rules.plan(root);
    int expected = plan.lastCount;
    visited.expect(expected);
    copies.expected = expected;
    result = element(Visited.NONE, root);
    drain();
    if (visited.asExpectation() != expected) {
      plan.lastCount = visited.asExpectation();
    }
  }

  private void drain() {
    // Neighbours in the queue are often of one class, which saves looking its plan up.
    Class<?> type = null;
    CopyPlan plan = null;
    for (int next = 0; next < visited.size() && !mustRestart; next++) {
      if (!visited.isLeaf(next) && (enteredEarly == null || !enteredEarly.get(next))) {
        Object original = visited.get(next);
        if (original.getClass() != type) {
          type = original.getClass();
          plan = rules.plan(original);
        }
        enter(next, original, plan);
      }
    }
  }

  private boolean copiedASingleton() {
    for (int number = 0; number < visited.size(); number++) {
      if (shares(visited.get(number))) {
        return true;
      }
    }
    return false;
  }

  public @Nullable Object result() {
    return repairs == null ? result : repairs.current(result);
  }

  /** From each object that was copied to its copy. */
  public IdentityHashMap<Object, Object> mapping() {
    IdentityHashMap<Object, Object> mapping = new IdentityHashMap<>(visited.size());
    for (int number = 0; number < visited.size(); number++) {
      Object copy = copies.get(number);
      mapping.put(visited.get(number), repairs == null ? copy : repairs.current(copy));
    }
    return mapping;
  }

  Object copyOf(int number) {
    return copies.get(number);
  }

  CopyPlan plan(Object object) {
    return rules.plan(object);
  }

  boolean shares(Object object) {
    return rules.shares(object, rules.plan(object), root);
  }

  /** Whether a rule has made the copy differ from the original. */
  boolean isAltered() {
    return altered;
  }

  /** Whether a custom copier has had this object's copy in hand, and may have hashed it. */
  boolean wasHandedOut(int number) {
    return parts != null && parts.wasHandedOut(number);
  }

  long count() {
    return count;
  }

  /** Accounts for objects of the copy that are not recorded as visited. */
  void count(long inner) {
    count += inner;
  }

  Learnt learnt() {
    learnt = learnt != null ? learnt : new Learnt();
    return learnt;
  }

  /** Whether an earlier attempt found that this table must be copied as it lies. */
  boolean isBrokenTable(int number) {
    return learnt != null
        && !learnt.broken.isEmpty()
        && learnt.broken.contains(visited.get(number));
  }

  Repairs repairs() {
    repairs = repairs != null ? repairs : new Repairs(this);
    return repairs;
  }

  void restart() {
    mustRestart = true;
  }

  boolean mustRestart() {
    return mustRestart;
  }

  /** What stands for {@code original} in the copy. If it is new, its fields may be set later. */
  private @Nullable Object resolve(int holder, Object original, CopyPlan plan) {
    if (rules.shares(original, plan, root)) {
      return original;
    }
    if (plan.treatment == Treatment.NULLIFY) {
      altered = true;
      return null;
    }
    int number = visited.find(original);
    if (number >= 0) {
      return known(holder, number);
    }
    if (++count > maxObjects || plan.treatment == Treatment.REFUSE) {
      throw refusalOfNew(holder, original, plan);
    }
    number = visited.add(number, original, holder, plan.leaf);
    if (parts != null) {
      parts.addEdge(holder, number);
    }
    if (plan.treatment == Treatment.CUSTOM) {
      return custom(number, original, plan);
    }
    Object copy;
    if (plan.treatment == Treatment.ARRAY) {
      copy = Shortcuts.array(original);
    } else {
      copy = Unlocked.allocate(original.getClass());
      mayHoldSingleton |= plan.mayBeSingleton;
      if (plan.leaf) {
        plan.fields.copyKept(original, copy);
      } else if (plan.referenceQueue) {
        References.giveLock(copy);
      }
    }
    copies.append(number, copy);
    return copy;
  }

  private @Nullable Object known(int holder, int number) {
    Object copy = copies.get(number);
    if (copy == UNFINISHED) {
      throw refusal(number, "its copier asks for a part that leads back to it", null);
    }
    if (parts != null) {
      parts.addEdge(holder, number);
    }
    return copy;
  }

  private Refusal refusalOfNew(int holder, Object original, CopyPlan plan) {
    if (plan.resource != null) {
      return Advice.refusal(this, holder, original, plan.resource);
    }
    String reason = "the graph has more objects than maxObjects(" + maxObjects + ") allows";
    return new Refusal(original, path(holder, original), reason, null);
  }

  /** A result that holds none of this walk's copies is kept for the next, if there is one. */
  private @Nullable Object custom(int number, Object original, CopyPlan plan) {
    altered = true;
    copies.append(number, UNFINISHED);
    IdentityHashMap<Object, Object> earlier = learnt().customCopies;
    Object copy = earlier.get(original);
    if (!earlier.containsKey(original)) {
      PartCopies.Asker asker = new PartCopies.Asker(parts, number);
      try {
        copy = plan.copier.apply(original, asker);
      } finally {
        asker.close();
      }
      if (!asker.wasUsed()) {
        earlier.put(original, copy);
      }
    }
    copies.set(number, copy);
    return copy;
  }

  /** Enters an object ahead of its turn, unless that has been done. */
  void enterEarly(int number) {
    enteredEarly = enteredEarly != null ? enteredEarly : new BitSet();
    if (!visited.isLeaf(number) && !enteredEarly.get(number)) {
      enteredEarly.set(number);
      enter(number, visited.get(number), rules.plan(visited.get(number)));
    }
  }

  /** Sets the fields or elements of an object's copy. */
  private void enter(int number, Object original, CopyPlan plan) {
    if (++entered % ChaseGuard.INTERVAL == 0 && isChasing(number)) {
      throw refusal(number, "another thread keeps extending the chain that it is in", changed());
    }
    if (parts != null) {
      parts.begin(number);
    }
    Object copy = copies.get(number);
    if (plan.treatment == Treatment.FIELDS) {
      copyFields(number, plan, plan.fields, original, copy);
    } else if (plan.treatment == Treatment.ARRAY) {
      Object[] array = (Object[]) copy; // It has the original's elements, and can't change.
      elements(number, array, array, array.length, plan.node);
    } else if (plan.treatment == Treatment.LIST) {
      if (!Shortcuts.list(this, number, (ArrayList<?>) original, (ArrayList<?>) copy)) {
        throw changedMeanwhile(number);
      }
    } else if (plan.monitored) {
      enterMonitored(number, plan, original, copy);
    } else {
      enterSpecial(number, plan, original, copy);
    }
    if (parts != null) {
      parts.end(number);
    }
  }

  /** The monitor also guards the nodes and the wrapped collection, so they are copied under it. */
  private void enterMonitored(int number, CopyPlan plan, Object original, Object copy) {
    synchronized (CopyPlan.monitorOf(original)) {
      monitorsHeld++;
      try {
        int first = visited.size();
        enterSpecial(number, plan, original, copy);
        for (int next = first; next < visited.size(); next++) {
          CopyPlan inner = rules.plan(visited.get(next));
          if (inner.collectionPart && !inner.monitored) {
            enterEarly(next);
          }
        }
      } finally {
        monitorsHeld--;
      }
    }
  }

  private void enterSpecial(int number, CopyPlan plan, Object original, Object copy) {
    altered |= plan.altered;
    if (plan.cursor) {
      repairs().noteCursor(original);
    }
    if (plan.foreignTable) {
      repairs().addKeyHolder(number);
    }
    if (plan.sorted) {
      repairs().addSorted(number);
    }
    if (plan.concurrent) {
      repairs().addConcurrent(number);
    }
    if (plan.live != null && !repairs().copiesNodesOf(number, plan.live)) {
      copyFields(number, plan, plan.outerFields, original, copy);
      repairs().fill(number, plan.live);
    } else if (!(original instanceof HashMap<?, ?> map && copiedMap(number, plan, map, copy))) {
      copyFields(number, plan, plan.fields, original, copy);
      if (plan.table != null) {
        repairs().addTable(number, plan.table);
      }
      if (plan.modCount != null && monitorsHeld == 0) {
        repairs().requireUnchanged(number);
      }
    }
    if (plan.fields.followsReferent) {
      copyReferent(number, (Reference<?>) original, (Reference<?>) copy);
    } else if (original instanceof Buffer) {
      finishViewed(plan, original);
    }
  }

  /** A view of a blank buffer would use its offset as an address, if a custom copier read it. */
  private void finishViewed(CopyPlan plan, Object view) {
    for (Slot slot : plan.fields.followed) {
      int viewed = plan.shape.read(view, slot) instanceof Buffer inner ? visited.find(inner) : -1;
      if (viewed >= 0 && parts != null && !parts.wasBegun(viewed)) {
        enterEarly(viewed);
      }
    }
  }

  /** Returns false if the map must be copied node by node. */
  private boolean copiedMap(int number, CopyPlan plan, HashMap<?, ?> original, Object copy) {
    if (learnt != null && learnt.copiesMapNodes) {
      return false;
    }
    skippedMapNodes = true;
    copyFields(number, plan, plan.outerFields, original, copy);
    Shortcuts.Outcome outcome = Shortcuts.map(this, number, original, (HashMap<?, ?>) copy);
    if (outcome == Shortcuts.Outcome.CHANGED) {
      throw changedMeanwhile(number);
    } else if (outcome == Shortcuts.Outcome.NEW_KEYS) {
      repairs().addTable(number, plan.table);
    }
    return outcome != Shortcuts.Outcome.HAS_TREE;
  }

  private void copyReferent(int number, Reference<?> original, Reference<?> copy) {
    Object referent = element(number, Unlocked.referent(original));
    repairs().keepAlive(referent);
    References.setReferent(copy, referent);
  }

  private void copyFields(int number, CopyPlan plan, Fields fields, Object original, Object copy) {
    fields.copyKept(original, copy);
    if (plan.altered) {
      fields.zeroSkipped(copy);
    }
    if (plan.lock && CopyPlan.isHeld(original, copy)) {
      throw Advice.refusal(this, visited.parent(number), original, Resource.HELD_LOCK);
    }
    int[] offsets = fields.offsets;
    for (int i = 0; offsets[i] != Fields.END; i++) {
      Object value = Unlocked.getReference(original, offsets[i]);
      if (value != null) {
        CopyPlan valuePlan = value.getClass() == original.getClass() ? plan : rules.plan(value);
        Object counterpart = resolve(number, value, valuePlan);
        if (counterpart != value && (valuePlan.isOpaque() || valuePlan.node || plan.cursor)) {
          check(number, plan, fields.followed[i], value, valuePlan, counterpart);
        }
        Unlocked.putReference(copy, offsets[i], counterpart);
      }
    }
  }

  /** Makes sure that a replacement fits its field, and notes what holds a hash table's insides. */
  private void check(
      int number,
      CopyPlan holderPlan,
      Slot slot,
      Object original,
      CopyPlan plan,
      @Nullable Object copy) {
    if (plan.isOpaque()) {
      requireReplaceable(number, new Member(holderPlan.shape, slot), original, copy);
    } else if (plan.node && !holderPlan.linksNodes(slot)) {
      heldNode(number, slot, 0, copy);
    } else if (plan.table != null) {
      repairs().rehash.addHolder(number, plan.table, copy);
    }
  }

  /** Resolves the first {@code length} elements of one array into another, or into itself. */
  void elements(int number, Object[] from, Object[] to, int length, boolean buckets) {
    Class<?> type = null;
    CopyPlan plan = null;
    for (int i = 0; i < length; i++) {
      if (i % STRIDE == 0 && visited.outgrewCache()) {
        prefetch(from, i, i + Math.min(STRIDE, length - i));
      }
      Object original = from[i];
      if (original != null) {
        if (original.getClass() != type) {
          type = original.getClass();
          plan = rules.plan(original);
        }
        Object copy = resolve(number, original, plan);
        if (plan.node && !buckets) {
          heldNode(number, null, i, copy);
        } else if (plan.copier != null && copy != null) {
          requireFit(number, original, copy, to.getClass().getComponentType());
        }
        if (copy != original || from != to) {
          to[i] = copy;
        }
      }
    }
  }

  /** Starts the cache misses of several look-ups, so that they overlap. */
  private void prefetch(Object[] coming, int from, int to) {
    int sum = 0;
    for (int i = from; i < to; i++) {
      Object value = coming[i];
      sum += value == null || rules.plan(value).isOpaque() ? 0 : visited.prefetch(value);
    }
    visited.prefetched += sum;
  }

  /** Resolves the root, or a value that will be put where any object fits. */
  @Nullable Object element(int holder, @Nullable Object original) {
    return original == null || rules.sharesAtSight(original) ? original : other(holder, original);
  }

  private @Nullable Object other(int holder, Object original) {
    CopyPlan plan = rules.plan(original);
    if (plan.treatment == Treatment.SHARE) {
      return original;
    }
    Object copy = resolve(holder, original, plan);
    if (plan.node) {
      heldNode(holder, null, Rehash.ELSEWHERE, copy);
    }
    return copy;
  }

  /** A map's entry that is held from outside its map must be the one that is in the copied map. */
  private void heldNode(int holder, @Nullable Slot slot, int index, @Nullable Object copy) {
    if (copy instanceof Map.Entry) {
      mustRestart |= skippedMapNodes;
      learnt().copiesMapNodes = true;
      repairs().rehash.addHeldNode(holder, slot, index, copy);
    }
  }

  private void requireReplaceable(
      int number, Member field, Object original, @Nullable Object replacement) {
    Object holder = visited.get(number);
    if (holder instanceof Buffer) {
      // It would go on using the old one's offsets, with no bounds check.
      throw refusal(number, "what is inside a buffer can't be replaced", null);
    }
    if (field.slot().descriptor().equals("Ljava/lang/Class;")
        && JdkTypes.isJdk(field.slot().declaredIn(holder.getClass()))) {
      // A field updater, for one, writes at a raw offset in any instance of that class.
      throw refusal(number, "a class that the JDK checks types against can't be replaced", null);
    }
    if (replacement != null && replacement.getClass() != original.getClass()) {
      Class<?> type = field.type(holder.getClass());
      requireFit(number, original, replacement, type != null ? type : original.getClass());
    }
  }

  private void requireFit(int holder, Object original, Object replacement, Class<?> type) {
    if (!type.isInstance(replacement)) {
      throw new ClassCastException(
          "a copier gave a "
              + replacement.getClass().getTypeName()
              + " for "
              + path(holder, original)
              + ", which holds a "
              + type.getTypeName());
    }
  }

  Refusal refusal(int number, String reason, @Nullable Throwable cause) {
    return new Refusal(visited.get(number), path(number), reason, cause);
  }

  Refusal changedMeanwhile(int number) {
    return refusal(number, "it changed meanwhile", changed());
  }

  private static Throwable changed() {
    return new ConcurrentModificationException();
  }

  /** What a concurrent collection held when it was copied, or else what it holds now. */
  Object[] contentsOf(Object original, Live live) {
    Object[] taken = repairs().contentsTaken(original);
    return taken != null ? taken : live.contents(original);
  }

  @Override
  Fields fieldsOf(Object object) {
    CopyPlan plan = rules.plan(object);
    return plan.copier == null ? plan.fields : new Fields(Shape.of(object), s -> Fields.Use.FOLLOW);
  }

  @Override
  String rootName(Object root) {
    return "root";
  }

  @Override
  String step(Object holder, Object child) {
    String step = super.step(holder, child);
    Live live = rules.plan(holder).live;
    if (!step.equals(".?")) {
      return step;
    } else if (holder instanceof ArrayList<?> list) {
      return Shortcuts.step(list, child);
    } else if (holder instanceof HashMap<?, ?> map) {
      return Shortcuts.step(map, child);
    } else if (live == null) {
      return step;
    }
    Object[] contents = contentsOf(holder, live);
    int index = indexOf(contents, child);
    return index >= 0 && holder instanceof Map
        ? Shortcuts.entryStep(contents[index & -2], child)
        : indexStep(contents, child);
  }
}
