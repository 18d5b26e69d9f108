package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.sharing.Constants;
import dev.oxcopy.internal.graph.tables.Copy;
import dev.oxcopy.internal.graph.walk.Visited;
import java.util.BitSet;
import java.util.Set;

/**
 * Finds the markers in one graph. A constant is shared if it is reached through an object whose
 * class has it as a {@linkplain Constants#markersOf marker}. A root is a template, and is not.
 */
final class Markers {
  private final PlannedCopy walk;

  /** The markers of each class in the graph that has any. */
  private final Visited lists = new Visited();

  /** All their values, and which of those are known to be shared. */
  private final Visited candidates = new Visited();

  private final BitSet shared = new BitSet(0);

  Markers(PlannedCopy walk, Set<Object> known) {
    this.walk = walk;
    for (Object marker : known) {
      shared.set(candidates.numberOf(marker));
    }
  }

  /** Whether an object that the walk has not copied is a marker of one on its way there. */
  boolean shares(int holder, Object object, CopyPlan plan) {
    if (plan.markers != null && lists.find(plan.markers) < 0) {
      lists.numberOf(plan.markers);
      plan.markers.values().forEach(candidates::numberOf);
    }
    int number = candidates.find(object);
    if (number < 0 || holder == Visited.NONE || object == walk.root) {
      return false;
    }
    boolean marks = shared.get(number) || marks(object, object);
    for (int at = holder; !marks && at != Visited.NONE; at = walk.visited.parent(at)) {
      marks = marks(walk.original(at), object);
    }
    shared.set(number, marks);
    return marks && walk.shared().admit(object);
  }

  private boolean marks(Object owner, Object value) {
    Constants markers = walk.plan(owner).markers;
    return markers != null && markers.contains(value);
  }

  /** Whether the walk copied a marker, because it came to it by a way that avoids its owner. */
  boolean missedAny() {
    boolean missed = false;
    for (int number = 0; number < candidates.size(); number++) {
      Object marker = candidates.get(number);
      int found = walk.visited.find(marker);
      if (found >= 0
          && walk.visited.parent(found) != Visited.NONE
          && walk.isEntered(marker)
          && isReachedByOwner(marker)) {
        missed |= walk.findings().markers.add(marker);
      }
    }
    return missed;
  }

  private boolean isReachedByOwner(Object marker) {
    Set<Object> reached = Copy.identitySet();
    for (int number = 0; number < walk.visited.size(); number++) {
      if (marks(walk.original(number), marker)) {
        walk.traverse(walk.original(number), reached, (holder, field, value) -> true);
      }
    }
    return reached.contains(marker);
  }
}
