package dev.oxcopy.internal.graph.tables;

import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.walk.Ints;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the collections in a copy into working ones, or refuses them.
 *
 * <p>Each is asked whether it finds its keys and has them in order. One that fails is rebuilt if
 * that is possible. Otherwise the copy is tried again with the identity hashes of its keys kept,
 * and then with all the hashes in it kept. By then it is as its original is, unless a rule has
 * changed something, and so it is refused only if it does worse than a {@link Copy#reference}.
 */
public final class Repairs {
  /** Each round settles at least one more level of tables whose keys look things up in tables. */
  private static final int MAX_ROUNDS = 64;

  private final Copy copy;
  private final KeyGuard guard;
  private final Rehash rehash;

  /** The JDK's hash tables that are left as they lie. */
  private final Ints notRebuilt = new Ints();

  /** The JDK's sorted collections, and the maps and sets of other libraries that can be asked. */
  private final BitSet asked = new BitSet();

  /** The other objects that depend on their keys. */
  private final BitSet structures = new BitSet();

  /** Those of which a rule shares a part with the original, so that they must not be written to. */
  private final BitSet partlyShared = new BitSet();

  /** Those of {@link #asked} that failed in the last round. */
  private final Map<Integer, Faults> failed = new LinkedHashMap<>();

  /** The packages of the entries and iterators that are held from outside, once they are needed. */
  private @Nullable Set<String> strayPackages;

  /** For custom copiers. It meets unfinished objects, so {@link #finish} does not rely on it. */
  private @Nullable HashKeeper earlyKeeper;

  private boolean hasForeignCursor;
  private boolean mustRestart;

  public Repairs(Copy copy) {
    this.copy = copy;
    guard = new KeyGuard(copy);
    rehash = new Rehash(copy, guard);
  }

  /** An irregular table is one that may have a key twice, or be slow to search as it lies. */
  public void addTable(int number, JdkTable kind, boolean irregular) {
    if (kind == JdkTable.LEGACY) {
      guard.addOwn(copy.copyOf(number));
    }
    if (copy.findings().notRebuilt.contains(copy.visited.get(number))) {
      notRebuilt.add(number);
    } else {
      rehash.add(number, kind, irregular || kind == JdkTable.WEAK);
    }
  }

  public void addSorted(int number) {
    asked.set(number);
  }

  /** Takes an object that {@link KeyUse#dependsOnKeys}, and whether no rule shares a part of it. */
  public void addForeign(int number, boolean allOurs) {
    partlyShared.set(number, !allOurs);
    Object original = copy.visited.get(number);
    boolean askable = allOurs && KeyUse.of(original.getClass()).askable;
    (askable && !HeldFunctions.hasListener(original) ? asked : structures).set(number);
  }

  /**
   * Takes the copy of a JDK table that an iterator is in, or of a node that is held from outside.
   */
  public void addHeld(Object tableOrNode) {
    rehash.held.members.add(tableOrNode);
  }

  public void addForeignCursor() {
    hasForeignCursor = true;
  }

  public void addCustom(Object result) {
    guard.addCustom(result);
  }

  /** Makes the collections among these objects work, as far as can be, for a custom copier. */
  public void prepare(int[] numbers) {
    earlyKeeper = earlyKeeper != null ? earlyKeeper : new HashKeeper(copy);
    HashKeeper keeper = earlyKeeper;
    for (int number : numbers) {
      keeper.keepAsFound(copy.visited.get(number));
      // The copy is not whole yet, so it is too soon to ask another library's collection.
      if (asked.get(number)
          && !isJdkSorted(number)
          && KeyUse.of(copy.visited.get(number).getClass()).places()) {
        keeper.keepKeysOf(copy.visited.get(number));
      } else if (structures.get(number)) {
        keepHashes(number, keeper);
      }
    }
    endKeeping(keeper);
    List<Rehash.Job> tables = rehash.among(numbers);
    for (int round = 0; round < MAX_ROUNDS && rehash.round(tables) >= 0; ) {
      round++;
    }
    guard.restore();
  }

  /** Call it once every field is set. Returns false if the copy must start again. */
  public boolean finish() {
    HashKeeper keeper = new HashKeeper(copy);
    Structures others = new Structures(copy, guard);
    for (int number = 0; number < copy.visited.size() && copy.findings().keepsHashes(); number++) {
      keeper.keepAsFound(copy.visited.get(number));
    }
    for (int number = asked.nextSetBit(0); number >= 0; number = asked.nextSetBit(number + 1)) {
      keepRememberedHash(number, keeper);
      // Asking might move an iterator that the collection reuses.
      if (hasForeignCursor && !isJdkSorted(number) && hasStrays(number)) {
        asked.clear(number);
        structures.set(number);
      }
    }
    for (int number = structures.nextSetBit(0);
        number >= 0;
        number = structures.nextSetBit(number + 1)) {
      addStructure(number, keeper, others);
    }
    endKeeping(keeper);
    try {
      return !mustRestart
          && rebuild()
          && new Verdict(copy, guard, keeper).reach(failed, notRebuilt, others);
    } finally {
      guard.restore();
    }
  }

  private void endKeeping(HashKeeper keeper) {
    mustRestart |= keeper.tooLate;
    guard.own.reindex();
    rehash.held.reindex();
  }

  private void addStructure(int number, HashKeeper keeper, Structures others) {
    Object original = copy.visited.get(number);
    KeyUse use = KeyUse.of(original.getClass());
    KeySearch search = keepHashes(number, keeper);
    boolean hasLookUp = original instanceof Map || original instanceof Set;
    if (search != null && hasLookUp && !HeldFunctions.hasListener(original)) {
      asked.set(number, copy.isAltered() && JdkTable.of(original) == null && !hasForeignCursor);
    } else if (search != null && use.hashes && !KeyUse.isSequence(original.getClass())) {
      others.addHashed(number, search);
    }
    if (use.orders) {
      others.addOrdered(number);
    }
  }

  /** Returns the search for its keys, or null if the structure does not hash them. */
  private @Nullable KeySearch keepHashes(int number, HashKeeper keeper) {
    Object original = copy.visited.get(number);
    KeyUse use = KeyUse.of(original.getClass());
    keepRememberedHash(number, keeper);
    return use.hashes || use.byIdentity || use.askable ? keeper.keepKeysOf(original) : null;
  }

  /** A hash that has yet to be worked out will come from the copy's own parts. */
  private void keepRememberedHash(int number, HashKeeper keeper) {
    Object made = copy.copyOf(number);
    for (Slot slot : KeyUse.of(made.getClass()).rememberedHashes) {
      if (Shape.of(made).readInt(made, slot) != 0) {
        keeper.keepPartsOf(copy.visited.get(number));
      }
    }
  }

  /** A key's hash or order may depend on another collection, so this runs until nothing changes. */
  private boolean rebuild() {
    for (int round = 0; !mustRestart; round++) {
      int changed = rehash.round(rehash.all());
      failed.clear();
      for (int number = asked.length(); (number = asked.previousSetBit(number - 1)) >= 0; ) {
        changed = ask(number) ? number : changed;
      }
      if (changed < 0) {
        return rehash.conclude() && !mustRestart;
      } else if (round == MAX_ROUNDS) {
        throw copy.cannotRebuild(changed, "the hashes or the order of its keys keep changing");
      }
    }
    return false;
  }

  /** Returns whether the collection had to be rebuilt. */
  private boolean ask(int number) {
    Object original = copy.visited.get(number);
    Object made = copy.copyOf(number);
    if (!copy.isAltered() && holdsOnlyShared(number)) {
      return false;
    }
    Faults faults = new Faults(copy, guard, made, Faults.Extent.FIRST);
    if (faults.isEmpty() && !faults.unasked) {
      return false;
    } else if (isJdkSorted(number) && copy.hasChanged(number)) {
      // A thread took a key out and changed it, between the reading of the two.
      if (copy.contentsTaken(original) == null
          || copy.wasHandedOut(number)
          || !SortedKeys.sort(copy, guard, made)) {
        throw copy.cannotRebuild(
            number, "its keys have another order in the copy, as another thread changed them");
      }
      return true;
    } else if (!faults.unasked
        && !partlyShared.get(number)
        && LibraryTables.canRebuild(made.getClass())
        && !copy.wasHandedOut(number)
        && !copy.findings().notRebuilt.contains(original)
        && (LibraryTables.isImmutable(made.getClass()) || !hasStrays(number))) {
      return rebuildForeign(number, faults);
    }
    failed.put(number, faults);
    return false;
  }

  private boolean rebuildForeign(int number, Faults faults) {
    Object made = copy.copyOf(number);
    try {
      if (JdkTable.size(made) == faults.keys.size()
          && LibraryTables.rebuild(made, faults.keys, faults.values)
          && new Faults(copy, guard, made, Faults.Extent.FIRST).isEmpty()) {
        return true;
      }
    } catch (ReflectiveOperationException | RuntimeException | StackOverflowError failure) {
      guard.keyFailed(failure.getCause() != null ? failure.getCause() : failure);
    }
    copy.findings().giveUpRebuilding(copy.visited.get(number));
mustRestart = true;
    return false;
  }

  /** Such a collection of another library is bit for bit what its original is. */
  private boolean holdsOnlyShared(int number) {
    Object original = copy.visited.get(number);
    boolean[] copied = {isJdkSorted(number)};
    copy.traverse(
        original,
        Copy.identitySet(),
        (holder, field, value) -> {
          boolean entered = !copied[0] && value != original && copy.isEntered(value);
          boolean storage = field != null && !field.isErased() && value.getClass().isArray();
          copied[0] |= entered && !storage;
          return entered && storage;
        });
    return !copied[0];
  }

  private boolean isJdkSorted(int number) {
    return SortedKeys.isSorted(Types.base(copy.visited.get(number).getClass()));
  }

  /** Whether something outside a collection's package holds an entry or iterator from inside it. */
  private boolean hasStrays(int number) {
    if (strayPackages == null) {
      Set<String> packages = new HashSet<>();
      Copy.Visitor visitor =
          (holder, field, value) -> {
            String home = value.getClass().getPackageName();
            if ((value instanceof Map.Entry || JdkTable.isCursor(value))
                && !home.equals(holder.getClass().getPackageName())) {
              packages.add(home);
            }
            return true;
          };
      visitor.visit(this, null, copy.visited.get(0));
      Set<Object> seen = Copy.identitySet();
      for (int each = 0; each < copy.visited.size(); each++) {
        copy.traverse(copy.visited.get(each), seen, visitor);
      }
      strayPackages = packages;
    }
    return strayPackages.contains(copy.visited.get(number).getClass().getPackageName());
  }
}
