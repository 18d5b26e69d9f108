package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.copy.CopyPlan.Treatment;
import dev.oxcopy.internal.graph.layout.Fields;
import dev.oxcopy.internal.graph.layout.Handles;
import dev.oxcopy.internal.graph.layout.IdentityHashes;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.tables.Copy;
import dev.oxcopy.internal.graph.tables.Findings;
import dev.oxcopy.internal.graph.tables.Refusal;
import dev.oxcopy.internal.graph.walk.Visited;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.ConcurrentModificationException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Copies a graph. A blank copy is made when an object is first met, and its fields are set when its
 * turn comes. So every copy exists before anything must point at it, whatever the cycles. {@link
 * Repairs} then makes the copied collections work.
 *
 * <p>A walk may learn too late that it copied a marker, or skipped a node that something else
 * holds. It is then thrown away, and the next one starts with its {@link Findings}.
 */
public final class CopyWalk extends PlannedCopy {

  /** Each attempt learns of all that it met, so only new objects can call for this many. */
  private static final int MAX_ATTEMPTS = 100;

  /** How deep plain objects are entered by recursion, before one waits for its turn. */
  private static final int MAX_DEPTH = 12;

  private final long maxObjects;

  // These are null until there is work for them, which keeps a small copy cheap.
  private @Nullable Markers markers;
  private @Nullable SpecialObjects special;

  /** The objects that were entered ahead of their turn. */
  private @Nullable BitSet enteredEarly;

  private int entered;
  private int depth;

  private @Nullable Object result;

  private CopyWalk(
      CopyRules rules, long maxObjects, @Nullable Object root, @Nullable Findings findings) {
    super(rules, root, findings);
    this.maxObjects = maxObjects;
    depth = rules.replaces ? MAX_DEPTH : 0; // A custom copier relies on the order of the queue.
  }

  /** Returns the finished walk. */
  public static CopyWalk over(CopyRules rules, long maxObjects, @Nullable Object root) {
    return new CopyWalk(rules, Math.min(maxObjects, Visited.MAX), root, null).complete(root);
  }

  private CopyWalk complete(@Nullable Object start) {
    CopyWalk walk = this;
    while (start != null && !walk.attempt(start)) {
      if (++walk.findings().attempts == MAX_ATTEMPTS) {
        String reason = "the copy keeps starting over, because the hash tables in it are new each";
        throw new Refusal(start, "root", reason + " time, as if a copier made them", null);
      }
      walk = new CopyWalk(rules, maxObjects, root, walk.findings);
    }
    return walk;
  }

  private boolean attempt(Object start) {
    parts = rules.asksForParts ? new PartCopies(this) : null;
    markers =
        findings == null || findings.markers.isEmpty() ? null : new Markers(this, findings.markers);
    try {
      copyFrom(start);
    } catch (Refusal refusal) {
      // What was refused may lie inside a marker.
      if (mustRestart || (markers != null && markers.missedAny())) {
        return false;
      }
      throw refusal;
    } finally {
      Reference.reachabilityFence(special); // It holds the referents.
    }
    boolean stands =
        !mustRestart
            && (markers == null || !markers.missedAny())
            && (rules.forReference || check());
    // As at the end of a constructor: who sees the copy, even by a race, sees all that it holds.
    VarHandle.releaseFence();
    return stands;
  }

  private boolean check() {
    if (parts != null && parts.failure != null) {
      throw Handles.unchecked(parts.failure);
    }
    ConcurrentParts concurrentParts = special == null ? null : special.concurrentParts;
    if (concurrentParts != null) {
      concurrentParts.requireStill();
    }
    if (snapshots != null) {
      snapshots.requireNoChange();
    }
    boolean needsRepairs = repairs != null || (findings != null && findings.keepsHashes());
    return (!needsRepairs || repairs().finish())
        && (concurrentParts == null || concurrentParts.looksSettled());
  }

  @Override
  protected Copy reference(List<Object> originals) {
    CopyWalk walk =
        new CopyWalk(rules.forReference(), Visited.MAX, root, null).complete(originals.toArray());
    for (int number = 0; number < walk.visited.size(); number++) {
      IdentityHashes.carryOver(walk.original(number), walk.copyOf(number));
    }
    return walk;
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
    for (int next = 0; next < visited.size(); next++) {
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

  public @Nullable Object result() {
    return result;
  }

  /** From each object that was copied to its copy. */
  public IdentityHashMap<Object, Object> mapping() {
    IdentityHashMap<Object, Object> mapping = new IdentityHashMap<>(visited.size());
    for (int number = 0; number < visited.size(); number++) {
      mapping.put(visited.get(number), copies.get(number));
    }
    return mapping;
  }

  /** What stands for {@code original} in the copy. If it is new, its fields may be set later. */
  private @Nullable Object resolve(int holder, Object original, CopyPlan plan) {
    if (!plan.alwaysCopied) {
      plan.noteOrder(original, this);
      if (plan.treatment == Treatment.SHARE || shared().contains(original, plan)) {
        return original;
      } else if (plan.treatment == Treatment.NULLIFY) {
        altered = true;
        return null;
      }
    }
    int number = visited.find(original);
    if (number >= 0) {
      return known(holder, number);
    } else if ((markers != null || plan.markers != null) && isMarker(holder, original, plan)) {
      return original;
    } else if (++count > maxObjects || plan.treatment == Treatment.REFUSE) {
      throw refusalOfNew(holder, original, plan);
    }
    // Entering a plain object at once spares it the queue, which is a fifth of its cost.
    boolean atOnce = plan.plain && depth < MAX_DEPTH;
    number = visited.add(number, original, holder, plan.leaf || atOnce);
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
      copy = Shape.blank(original.getClass());
      if (plan.leaf) {
        plan.fields.copyKept(original, copy);
      } else if (plan.referenceQueue) {
        References.giveLock(copy);
      }
    }
    copies.append(number, copy);
    if (atOnce) {
      depth++;
      entered++;
      copyFields(number, plan, plan.fields, original, copy);
      depth--;
    }
    return copy;
  }

  private boolean isMarker(int holder, Object original, CopyPlan plan) {
    markers = markers != null ? markers : new Markers(this, Set.of());
    return markers.shares(holder, original, plan);
  }

  private SpecialObjects special() {
    special = special != null ? special : new SpecialObjects(this);
    return special;
  }

  private @Nullable Object known(int holder, int number) {
    Object copy = copies.get(number);
    if (copy instanceof CustomCall) {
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

  /** While a custom copier runs, its call stands for the copy. */
  private @Nullable Object custom(int number, Object original, CopyPlan plan) {
    CustomCall call = new CustomCall(this, number);
    copies.append(number, call);
    Object copy = call.run(plan.copier);
    copies.set(number, copy);
    altered = true;
    sharesMutable |= copy == original;
    if (copy != null && copy != original && !isValue(copy)) {
      repairs().addCustom(copy);
    }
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
    if (++entered >= CHASE_INTERVAL) {
      entered = 0;
      if (isChasing(number)) {
        throw refusal(
            number,
            "another thread keeps extending the chain that it is in",
            new ConcurrentModificationException());
      }
    }
    if (parts != null) {
      parts.begun.set(number);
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
    } else {
      special().enter(number, plan, original, copy);
    }
    if (parts != null) {
      parts.ended.set(number);
    }
  }

  void copyFields(int number, CopyPlan plan, Fields fields, Object original, Object copy) {
    fields.copyKept(original, copy);
    if (plan.altered) {
      fields.zeroSkipped(copy);
    }
    if (plan.lock) {
      special().requireFree(number, original, copy);
    }

    for (int i = 0; fields.has(i); i++) {
      Object value = fields.get(original, i);
      if (value != null) {
        CopyPlan valuePlan = plan.usualPlans[i];
        if (valuePlan == null) {
          valuePlan = rules.plan(value);
          plan.usualPlans[i] = valuePlan;
        } else if (valuePlan.get() != value.getClass()) {
          valuePlan = rules.plan(value);
        }
        Object counterpart = resolve(number, value, valuePlan);
        if (counterpart != value && valuePlan.isOpaque()) {
          CustomCall.requireFitsField(this, number, fields.followed[i], value, counterpart);
        } else if (valuePlan.node && !plan.linksNodes(fields.followed[i])) {
          special().addHeldNode(counterpart);
        }
        fields.set(copy, i, counterpart);
      }
    }
  }

  /** Resolves the first {@code length} elements of one array into another, or into itself. */
  void elements(int number, Object[] from, Object[] to, int length, boolean buckets) {
    if (length >= MIN_SORTED) {
      keepHashesIfSorted(from, length);
    }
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
          special().addHeldNode(copy);
        } else if (plan.copier != null && copy != null) {
          CustomCall.requireFit(this, number, original, copy, to.getClass().getComponentType());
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

  @Override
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
      special().addHeldNode(copy);
    }
    return copy;
  }
}
