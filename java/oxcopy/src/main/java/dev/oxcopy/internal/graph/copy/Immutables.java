package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.copy.CopyPlan.Treatment;
import dev.oxcopy.internal.graph.layout.Fields;
import dev.oxcopy.internal.graph.sharing.Immutability;
import dev.oxcopy.internal.graph.walk.Ints;
import dev.oxcopy.internal.graph.walk.Visited;
import java.util.BitSet;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells which objects of one graph are deeply immutable: their fields are final, and hold only such
 * objects or what is always shared. It calls none of their methods, and takes linear time in all.
 */
final class Immutables {
  /** Most objects are settled by a look at this many, which needs no memory. */
  private static final int GLANCE = 32;

  private static final int MUTABLE = -1;
  private static final int TOO_BIG = -2;

  private final CopyRules rules;
  private final PlannedCopy walk;

  /** The objects that full searches have met, and which of them lead to something mutable. */
  private @Nullable Visited searched;

  private final BitSet mutable = new BitSet(0);

  Immutables(PlannedCopy walk) {
    this.walk = walk;
    rules = walk.rules;
    Fields.inHeap(walk.root); // Its fields are read before the walk has visited it.
  }

  /** The plan must have a {@link CopyPlan#state}. */
  boolean contains(Object object, CopyPlan plan) {
    int number = searched == null ? -1 : searched.find(object);
    int left = number >= 0 ? TOO_BIG : glance(object, plan, GLANCE);
    return left == TOO_BIG ? !mutable.get(number >= 0 ? number : search(object)) : left >= 0;
  }

  /** Returns how much of the budget is left if the object is immutable. */
  private int glance(Object object, CopyPlan plan, int budget) {
    int left = budget;
    for (int i = 0, parts = plan.countParts(object); left >= 0 && i < parts; i++) {
      Object part = plan.part(object, i);
      CopyPlan partPlan = open(part, plan);
      if (partPlan != null && partPlan.state == null) {
        return MUTABLE;
      } else if (left-- == 0) {
        return TOO_BIG;
      } else if (partPlan != null) {
        left = glance(part, partPlan, left);
      }
    }
    return left;
  }

  /** The plan of a part that is yet to be judged, or null if the part is no obstacle. */
  private @Nullable CopyPlan open(@Nullable Object part, CopyPlan holder) {
    if (part == null || rules.sharesAtSight(part)) {
      return null;
    }
    CopyPlan plan = rules.plan(part);
    plan.noteOrder(part, walk);
    boolean settled =
        plan.value
            || walk.shared().isSingleton(part, plan)
            || (plan.treatment == Treatment.ARRAY && Immutability.isToken(part))
            || (part.getClass() == Object.class
                && !plan.isOpaque()
                && holder.markers != null
                && holder.markers.contains(part));
    return settled ? null : plan;
  }

  /** Judges all that an object leads to, which may have cycles, and returns its number. */
  private int search(Object start) {
    searched = searched != null ? searched : new Visited();
    int first = searched.numberOf(start);
    Links holders = new Links(first);
    Ints spreading = new Ints();
    IntConsumer spread =
        holder -> {
          if (!mutable.get(holder)) {
            mutable.set(holder);
            spreading.add(holder);
          }
        };
    for (int number = first; number < searched.size(); number++) {
      Object object = searched.get(number);
      CopyPlan plan = rules.plan(object);
      for (int i = 0, parts = plan.countParts(object); !mutable.get(number) && i < parts; i++) {
        Object part = plan.part(object, i);
        CopyPlan partPlan = open(part, plan);
        if (partPlan == null) {
          continue;
        }
        int held = partPlan.state == null ? MUTABLE : searched.numberOf(part);
        if (held == MUTABLE || mutable.get(held)) {
          spread.accept(number);
        } else if (held >= first) {
          holders.add(held, number);
        }
      }
    }

    while (spreading.size() > 0) {
      holders.forEach(spreading.removeLast(), spread);
    }
    return first;
  }
}
