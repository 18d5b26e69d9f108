package dev.oxcopy.internal.graph;

import java.util.BitSet;
import java.util.List;
import java.util.Set;

/**
 * Keeps the copies of the JDK's sorted collections in order, or refuses them. Keys may lose their
 * order because it depends on identity hashes, because a rule has changed them, or because a thread
 * took one out and changed it between the reading of the collection and that of the key.
 */
final class Orders {
  /** Sorting one collection may upset another whose keys hold it. */
  private static final int MAX_ROUNDS = 8;

  private final CopyWalk walk;
  private final Ints numbers = new Ints();

  /** The collections whose keys have got the hashes of their originals. */
  private final BitSet kept = new BitSet();

  private enum Outcome {
    LEFT,
    SORTED,
    START_AGAIN
  }

  Orders(CopyWalk walk) {
    this.walk = walk;
  }

  void add(int number) {
    numbers.add(number);
  }

  /** Gives keys their old hashes wherever their order needs it. */
  void keepHashes() {
    // A collection that was in order by chance may share a key with one that comes later.
    for (boolean again = true; again; ) {
      again = false;
      for (int i = 0; i < numbers.size(); i++) {
        again |= keepHashes(numbers.get(i));
      }
    }
  }

  /**
   * Returns whether the keys of this collection have only now got their hashes. A {@code compareTo}
   * may cache what it works out, so it is left until the copy is whole, and the next attempt acts.
   */
  boolean keepHashes(int number) {
    Object copy = walk.copyOf(number);
    if (kept.get(number) || !(SortedKeys.isNatural(copy) ? isSuspect(number) : isAmiss(number))) {
      return false;
    }
    kept.set(number);
    walk.repairs().foreignTables().keepOrder(number);
    return true;
  }

  private boolean isSuspect(int number) {
    Set<Class<?>> suspects = walk.learnt().disordered;
    return !suspects.isEmpty()
        && keys(number).stream().anyMatch(key -> key != null && suspects.contains(key.getClass()));
  }

  private boolean isAmiss(int number) {
    List<Object> keys = keys(number);
    return !areShared(keys) && !new SortedKeys(walk, walk.copyOf(number), keys).faults(1).isEmpty();
  }

  private boolean areShared(List<Object> keys) {
    return keys.stream().allMatch(key -> key == null || walk.shares(key));
  }

  private List<Object> keys(int number) {
    try {
      return SortedKeys.of(walk.copyOf(number));
    } catch (RuntimeException unreadable) {
      throw walk.changedMeanwhile(number);
    }
  }

  /** Call it once the copy is whole. Returns false if the copy must start again. */
  boolean settle() {
    boolean again = true;
    for (int round = 1; again; round++) {
      again = false;
      // Inner collections were met later.
      for (int i = numbers.size() - 1; i >= 0; i--) {
        Outcome outcome = settle(numbers.get(i), round < MAX_ROUNDS);
        if (outcome == Outcome.START_AGAIN) {
          return false;
        }
        again |= outcome == Outcome.SORTED;
      }
    }
    return true;
  }

  private Outcome settle(int number, boolean maySort) {
    List<Object> keys = keys(number);
    if (!walk.isAltered() && areShared(keys)) {
      return Outcome.LEFT;
    }
    Object copy = walk.copyOf(number);
    SortedKeys order = new SortedKeys(walk, copy, keys);
    BitSet faults = order.faults(Integer.MAX_VALUE);
    if (faults.isEmpty()) {
      return Outcome.LEFT;
    }
    boolean inherited = mayHave(walk.visited.get(number), faults);
    if (!inherited && !kept.get(number) && SortedKeys.isNatural(copy) && suspect(keys)) {
      return Outcome.START_AGAIN;
    } else if (maySort && wasRescheduled(number, inherited) && order.sort()) {
      return Outcome.SORTED;
    } else if (inherited) {
      return Outcome.LEFT;
    }
    String cause = walk.isAltered() ? "a rule or another thread" : "another thread";
    throw KeptTables.refusal(
        walk, number, "its keys have another order in the copy, as if " + cause + " changed them");
  }

  /**
   * Whether this is a concurrent collection that a thread put out of order, and whose old order
   * nothing can have relied on, as an iterator or a custom copier may.
   */
  private boolean wasRescheduled(int number, boolean inherited) {
    Object original = walk.visited.get(number);
    List<Object> taken = walk.repairs().keysTaken(original);
    if (taken == null || walk.wasHandedOut(number)) {
      return false;
    }
    return (!inherited && !walk.isAltered()) || !stillHolds(original, taken);
  }

  /** Learns by class, so that one more attempt serves all collections of such keys. */
  private boolean suspect(List<Object> keys) {
    boolean news = false;
    for (Object key : keys) {
      news |= key != null && walk.learnt().disordered.add(key.getClass());
    }
    return news;
  }

  /** A key that is taken out and changed just now looks out of order, hence the second reading. */
  private boolean mayHave(Object original, BitSet faults) {
    try {
      List<Object> keys = SortedKeys.of(original);
      return new SortedKeys(walk, original, keys).mayHave(faults) && stillHolds(original, keys);
    } catch (RuntimeException changing) {
      return false;
    }
  }

  private static boolean stillHolds(Object original, List<Object> keys) {
    try {
      return Live.areSame(SortedKeys.of(original), keys);
    } catch (RuntimeException changing) {
      return false;
    }
  }
}
