package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.layout.Handles;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.sharing.Resource;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;

/** Copies the objects that take more than the setting of their fields, and notes what to check. */
final class SpecialObjects {
  private final CopyWalk walk;

  /** Null until another library's concurrent collection is met. */
  @Nullable ConcurrentParts concurrentParts;

  /** Held so that no reference is cleared and enqueued before its queue has been copied. */
  private final List<@Nullable Object> referents = new ArrayList<>();

  private int monitorsHeld;
  private boolean skippedMapNodes;

  SpecialObjects(CopyWalk walk) {
    this.walk = walk;
  }

  void enter(int number, CopyPlan plan, Object original, Object copy) {
    if (!plan.monitored) {
      copy(number, plan, original, copy);
      return;
    }
    boolean wrapper = original.getClass().getName().startsWith("java.util.Collections$");
    Object mutex = wrapper ? Handles.get(original, "mutex") : null;
    // The monitor also guards the nodes and the wrapped collection, so they are copied under it.
    synchronized (mutex != null ? mutex : original) {
      monitorsHeld++;
      try {
        int first = walk.visited.size();
        copy(number, plan, original, copy);
        for (int next = first; next < walk.visited.size(); next++) {
          CopyPlan inner = walk.plan(walk.original(next));
          if (inner.collectionPart && !inner.monitored) {
            walk.enterEarly(next);
          }
        }
      } finally {
        monitorsHeld--;
      }
    }
  }

  private void copy(int number, CopyPlan plan, Object original, Object copy) {
    walk.altered |= plan.altered;
    if (plan.sorted) {
      walk.repairs().addSorted(number);
    }
    if (plan.foreignConcurrent) {
      concurrentParts = concurrentParts != null ? concurrentParts : new ConcurrentParts(walk);
      concurrentParts.collections.add(number);
    }
    if (plan.concurrent != null && walk.snapshots().fill(number, plan.concurrent)) {
      walk.copyFields(number, plan, plan.outerFields, original, copy);
    } else if (!(original instanceof HashMap<?, ?> map && copiedMap(number, plan, map, copy))) {
      walk.copyFields(number, plan, plan.fields, original, copy);
      if (plan.table != null) {
        walk.repairs().addTable(number, false);
      }
      if (plan.modCount != null && monitorsHeld == 0) {
        walk.snapshots().watched.add(number);
      }
    }
    if (plan.dependsOnKeys) {
      walk.repairs().addForeign(number, !walk.holdsByRule(plan, original, copy));
    }
    if (plan.cursor) {
      noteCursor(plan, original, copy);
    }
    if (plan.fields.followsReferent) {
      copyReferent(number, (Reference<?>) original, (Reference<?>) copy);
    } else if (original instanceof Buffer) {
      finishViewed(plan, original);
    }
  }

  /** An iterator has its place in the table that it holds, which therefore can't be rebuilt. */
  private void noteCursor(CopyPlan plan, Object original, Object copy) {
    if (!Types.isJdk(original.getClass())) {
      walk.repairs().addForeignCursor();
      return;
    }
    walk.snapshots().addCursor(original);
    for (int i = 0; plan.fields.has(i); i++) {
      Object held = plan.fields.get(copy, i);
      // That of a concurrent map goes on through the old buckets, whatever becomes of the map.
      if (held != null && walk.plan(held).table != null && walk.plan(held).concurrent == null) {
        walk.repairs().addHeld(held);
      }
    }
  }

  /** A view of a blank buffer would use its offset as an address, if a custom copier read it. */
  private void finishViewed(CopyPlan plan, Object view) {
    for (Slot slot : plan.fields.followed) {
      int viewed =
          plan.shape.read(view, slot) instanceof Buffer inner ? walk.visited.find(inner) : -1;
      if (viewed >= 0 && walk.parts != null && !walk.parts.begun.get(viewed)) {
        walk.enterEarly(viewed);
      }
    }
  }

  /** Returns false if the map must be copied node by node. */
  @SuppressWarnings("NonApiType") // A shortcut is for one class, and not for its interface.
  private boolean copiedMap(int number, CopyPlan plan, HashMap<?, ?> original, Object copy) {
    if (walk.findings != null && walk.findings.copiesMapNodes) {
      return false;
    }
    skippedMapNodes = true;
    walk.copyFields(number, plan, plan.outerFields, original, copy);
    Shortcuts.Outcome outcome = Shortcuts.map(walk, number, original, (HashMap<?, ?>) copy);
    if (outcome == Shortcuts.Outcome.CHANGED) {
      throw walk.changedMeanwhile(number);
    } else if (outcome == Shortcuts.Outcome.NEW_KEYS) {
      walk.repairs().addTable(number, false);
    }
    return outcome != Shortcuts.Outcome.HAS_TREE;
  }

  private void copyReferent(int number, Reference<?> original, Reference<?> copy) {
    Object referent = walk.element(number, Shape.referent(original));
    referents.add(referent);
    References.setReferent(copy, referent);
  }

  /** A map's entry that is held from outside its map must be the one that is in the copied map. */
  void addHeldNode(@Nullable Object copy) {
    if (copy instanceof Map.Entry) {
      walk.mustRestart |= skippedMapNodes;
      walk.findings().copiesMapNodes = true;
      walk.repairs().addHeld(copy);
    }
  }

  /** Judges a lock by the state in its copy, which no other thread can change. */
  void requireFree(int number, Object lock, Object copy) {
    Class<?> host = lock.getClass().getNestHost();
    boolean held;
    if (lock instanceof StampedLock) {
      // The low byte counts readers and the writer; the rest is a version.
      held = ((Number) Handles.get(copy, "state")).byteValue() != 0;
    } else if (host == ReentrantLock.class || host == ReentrantReadWriteLock.class) {
      held = ((Number) Handles.get(copy, "state")).longValue() != 0;
    } else {
      held = Handles.get(lock, "exclusiveOwnerThread") != null;
    }
    if (held) {
      throw Advice.refusal(walk, walk.visited.parent(number), lock, Resource.HELD_LOCK);
    }
  }
}
