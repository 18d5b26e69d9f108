package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.sharing.Immutability;
import dev.oxcopy.internal.graph.sharing.Singletons;
import dev.oxcopy.internal.graph.tables.Copy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells which single objects one copy shares, among those of classes that it copies. */
final class SharedObjects {
  /** A constant that leads to more objects than this may be growing, and is left to the walk. */
  private static final int MAX_SEARCHED = 1 << 20;

  private final PlannedCopy walk;
  private final Singletons.Index singletons = new Singletons.Index();
  private final Immutables immutables;

  /** The parts of constants that lead to nothing which a rule changes, or null. */
  private @Nullable Set<Object> unchanged;

  SharedObjects(PlannedCopy walk) {
    this.walk = walk;
    immutables = new Immutables(walk);
  }

  /** Whether this one object is shared: by a rule, as a singleton, or as it is immutable. */
  boolean contains(Object original, CopyPlan plan) {
    return walk.rules.sharesInstance(original)
        || isSingleton(original, plan)
        || (plan.state != null && immutables.contains(original, plan));
  }

  /** Whether this is a singleton that no rule would change. */
  boolean isSingleton(Object original, CopyPlan plan) {
    return plan.singletons != null
        && plan.singletons.contains(original, original == walk.root, singletons)
        && admit(original);
  }

  /**
   * Shares a constant, unless it leads to what a rule changes: a rule that nulls a password must
   * reach it there too. The JDK compares its own constants by identity, whatever is in them.
   */
  boolean admit(Object constant) {
    boolean entered = walk.rules.changes && !Types.isJdk(constant.getClass());
    boolean shared = !(entered ? leadsToChange(constant) : walk.isChangedByRule(constant));
    walk.sharesMutable |= shared && !Immutability.isToken(constant);
    return shared;
  }

  private boolean leadsToChange(Object constant) {
    unchanged = unchanged != null ? unchanged : Copy.identitySet();
    Set<Object> seen = Copy.identitySet();
    List<@Nullable Object> coming = new ArrayList<>(List.of(constant));
    for (int i = 0; i < coming.size(); i++) {
      Object object = coming.get(i);
      if (object == null
          || walk.rules.sharesInstance(object)
          || unchanged.contains(object)
          || !seen.add(object)) {
        continue;
      } else if (walk.isChangedByRule(object) || seen.size() > MAX_SEARCHED) {
        return true;
      } else if (object instanceof Object[] array) {
        Collections.addAll(coming, array);
      }
      CopyPlan plan = walk.plan(object);
      for (Slot slot : plan.fields.followed) {
        coming.add(plan.shape.read(object, slot));
      }
    }
    unchanged.addAll(seen);
    return false;
  }
}
