package dev.oxcopy.internal.graph.tables;

import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.walk.Ints;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Decides what becomes of a copy in which some collections could not be rebuilt or asked. */
final class Verdict {
  /** Small collections may pass by chance, so after this many attempts one stands for its class. */
  private static final int BY_CLASS_AFTER = 2;

  private static final String CHANGED_HASHES =
      "its keys can't be hashed anew, and a rule has changed the hashes of objects in it";
  private static final String CHANGED_ORDER =
      "its keys have another order in the copy, as a rule has changed them";

  private final Copy copy;
  private final KeyGuard guard;
  private final HashKeeper keeper;
  private final Findings findings;

  Verdict(Copy copy, KeyGuard guard, HashKeeper keeper) {
    this.copy = copy;
    this.guard = guard;
    this.keeper = keeper;
    findings = copy.findings();
  }

  /**
   * Returns whether the copy stands, or false if it must be tried again with more hashes kept.
   *
   * @param failed the collections that misbehave, by number
   * @param notRebuilt the JDK's hash tables that were left as they lie, and not asked
   * @throws Refusal if a rule has broken one of them
   */
  boolean reach(Map<Integer, Faults> failed, Ints notRebuilt, Structures structures) {
    if (keepsMoreFor(failed)) {
      return false;
    }
    List<Integer> suspects = new ArrayList<>(failed.keySet());
    for (int number : notRebuilt.toArray()) {
      if (copy.contentsTaken(copy.original(number)) == null && copy.hasChanged(number)) {
        throw copy.changedMeanwhile(number);
      }
      suspects.add(number);
    }
    List<Object> originals = new ArrayList<>();
    Map<Integer, Faults> faulty = new LinkedHashMap<>();
    for (int number : copy.altered ? suspects : List.<Integer>of()) {
      Faults faults = new Faults(copy, guard, copy.copyOf(number), Faults.Extent.ALL);
      if ((faults.unasked || !faults.isEmpty()) && reachesChange(copy.original(number))) {
        faulty.put(number, faults);
        originals.add(copy.original(number));
      }
    }
    structures.addOriginalsTo(originals);
    return originals.isEmpty() || compare(faulty, structures, copy.reference(originals));
  }

  private boolean keepsMoreFor(Map<Integer, Faults> failed) {
    IdentityHashMap<Object, Object> originals = new IdentityHashMap<>(2);
    for (int number = 0; number < copy.visited.size() && !failed.isEmpty(); number++) {
      originals.put(copy.copyOf(number), copy.original(number));
    }
    boolean more = false;
    for (int number : failed.keySet()) {
      List<Object> keys = new ArrayList<>(failed.get(number).keys);
      keys.replaceAll(originals::get);
      more |= keepsMoreFor(number, keys);
    }
    return more;
  }

  /** Has the next attempt keep the hashes of the keys, or else all. False if this one kept all. */
  private boolean keepsMoreFor(int number, List<Object> keys) {
    Object collection = copy.original(number);
    if (keeper.keptAllIn(collection)) {
      return false;
    }
    boolean hashed = KeyUse.of(collection.getClass()).hashes;
    boolean news = false;
    for (Object key : keys) {
      if (key != null && copy.isEntered(key)) {
        boolean alone = hashed && !KeyUse.of(key.getClass()).overridesHashCode;
        news |= (alone ? findings.keepsHash : findings.keepsAllHashes).add(key);
      }
    }
    if (findings.attempts >= BY_CLASS_AFTER) {
      findings.classesKeepingHashes.add(collection.getClass());
    } else if (!news) {
      findings.keepsAllHashes.add(collection);
    }
    return true;
  }

  private boolean reachesChange(Object original) {
    boolean[] found = {copy.isChangedByRule(original)};
    copy.traverse(
        original,
        Copy.identitySet(),
        (holder, field, value) -> !(found[0] |= copy.isChangedByRule(value)));
    return found[0];
  }

  private boolean compare(Map<Integer, Faults> faulty, Structures structures, Copy reference) {
    Map<Integer, List<Object>> reordered = structures.reordered(reference);
    boolean more = false;
    for (int number : reordered.keySet()) {
      more |= keepsMoreFor(number, reordered.get(number));
    }
    if (more || !copy.altered) {
      return !more;
    }
    for (int number : reordered.keySet()) {
      if (structures.reliesOnOrder(number, reordered.get(number), reference)) {
        throw copy.cannotRebuild(number, CHANGED_ORDER);
      }
    }
    KeyGuard referenceGuard = new KeyGuard(reference);
    for (int number = 0; number < reference.visited.size(); number++) {
      if (JdkTable.of(reference.copyOf(number)) == JdkTable.LEGACY) {
        referenceGuard.addOwn(reference.copyOf(number));
      }
    }
    for (int number : faulty.keySet()) {
      Object original = copy.original(number);
      Faults before =
          new Faults(
              reference, referenceGuard, reference.counterpart(original), Faults.Extent.POSSIBLE);
      if (before.unasked || faulty.get(number).unasked || !faulty.get(number).areAmong(before)) {
        boolean sorted =
            SortedKeys.isSorted(Types.base(original.getClass()))
                || KeyUse.of(original.getClass()).orders;
        throw copy.cannotRebuild(number, sorted ? CHANGED_ORDER : CHANGED_HASHES);
      }
    }
    int changed = structures.withChangedHash(reference, referenceGuard);
    if (changed >= 0) {
      throw copy.cannotRebuild(changed, CHANGED_HASHES);
    }
    return true;
  }
}
