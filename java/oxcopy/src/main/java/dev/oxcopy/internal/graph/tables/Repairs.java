package dev.oxcopy.internal.graph.tables;

import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.walk.Ints;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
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

  public Repairs(Copy copy) {
    this.copy = copy;
    guard = new KeyGuard(copy);
    rehash = new Rehash(copy, guard);
  }

  /** An irregular table is one that may have a key twice, or be slow to search as it lies. */
  public void addTable(int number, boolean irregular) {
    JdkTable kind = JdkTable.of(copy.copyOf(number));
    if (kind == JdkTable.LEGACY) {
      guard.addOwn(copy.copyOf(number));
    }
    if (copy.findings().notRebuilt.contains(copy.original(number))) {
      notRebuilt.add(number);
    } else {
      rehash.tables.set(number);
      rehash.irregular.set(number, irregular || kind == JdkTable.WEAK);
    }
  }

  public void addSorted(int number) {
    asked.set(number);
  }

  /** Takes an object that {@link KeyUse#dependsOnKeys}, and whether no rule shares a part of it. */
  public void addForeign(int number, boolean allOurs) {
    partlyShared.set(number, !allOurs);
    Object original = copy.original(number);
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
      keeper.keepAsFound(copy.original(number));
      // The copy is not whole yet, so it is too soon to ask another library's collection.
      if (asked.get(number)
          && !isJdkSorted(number)
          && KeyUse.of(copy.original(number).getClass()).places()) {
        keeper.keepKeysOf(copy.original(number));
      } else if (structures.get(number)) {
        keepHashes(number, keeper);
      }
    }
    endKeeping();
    boolean changed = true;
    for (int round = 0; round < MAX_ROUNDS && changed; round++) {
      changed = false;
      for (int i = numbers.length - 1; i >= 0; i--) {
        changed |= rehash.repair(numbers[i]);
      }
    }
    guard.restore();
  }

  /** Call it once every field is set. Returns false if the copy must start again. */
  public boolean finish() {
    HashKeeper keeper = new HashKeeper(copy);
    Structures others = new Structures(copy, guard);
    for (int number = 0; number < copy.visited.size() && copy.findings().keepsHashes(); number++) {
      keeper.keepAsFound(copy.original(number));
    }
    forEach(
        asked,
        number -> {
          keepRememberedHash(number, keeper);
          // Asking might move an iterator that the collection reuses.
          if (hasForeignCursor && !isJdkSorted(number) && hasStrays(number)) {
            asked.clear(number);
            structures.set(number);
          }
        });
    forEach(structures, number -> addStructure(number, keeper, others));
    endKeeping();
    try {
      return !copy.mustRestart
          && rebuild()
          && new Verdict(copy, guard, keeper).reach(failed, notRebuilt, others);
    } finally {
      guard.restore();
    }
  }

  private static void forEach(BitSet numbers, IntConsumer action) {
    for (int number = numbers.nextSetBit(0); number >= 0; number = numbers.nextSetBit(number + 1)) {
      action.accept(number);
    }
  }

  /** Has the next attempt leave a table as it lies. */
  private void giveUp(int number) {
    copy.findings().notRebuilt.add(copy.original(number));
    copy.findings().keepsAllHashes.add(copy.original(number));
    copy.mustRestart = true;
  }

  private void endKeeping() {

    guard.own.reindex();
    rehash.held.reindex();
  }

  private void addStructure(int number, HashKeeper keeper, Structures others) {
    Object original = copy.original(number);
    KeyUse use = KeyUse.of(original.getClass());
    KeySearch search = keepHashes(number, keeper);
    boolean hasLookUp = original instanceof Map || original instanceof Set;
    if (search != null && hasLookUp && !HeldFunctions.hasListener(original)) {
      asked.set(number, copy.altered && JdkTable.of(original) == null && !hasForeignCursor);
    } else if (search != null && use.hashes && !KeyUse.isSequence(original.getClass())) {
      others.addHashed(number, search);
    }
    if (use.orders) {
      others.addOrdered(number);
    }
  }

  /** Returns the search for its keys, or null if the structure does not hash them. */
  private @Nullable KeySearch keepHashes(int number, HashKeeper keeper) {
    Object original = copy.original(number);
    KeyUse use = KeyUse.of(original.getClass());
    keepRememberedHash(number, keeper);
    return use.hashes || use.byIdentity || use.askable ? keeper.keepKeysOf(original) : null;
  }

  /** A hash that has yet to be worked out will come from the copy's own parts. */
  private void keepRememberedHash(int number, HashKeeper keeper) {
    Object made = copy.copyOf(number);
    for (Slot slot : KeyUse.of(made.getClass()).rememberedHashes) {
      if (Shape.of(made).readInt(made, slot) != 0) {
        keeper.keepPartsOf(copy.original(number));
      }
    }
  }

  /** A key's hash or order may depend on another collection, so this runs until nothing changes. */
  private boolean rebuild() {
    for (int round = 0; !copy.mustRestart; round++) {
      int changed = -1;
      // Inner collections were met later.
      for (int number = rehash.tables.length();
          (number = rehash.tables.previousSetBit(number - 1)) >= 0; ) {
        changed = rehash.repair(number) ? number : changed;
      }
      failed.clear();
      for (int number = asked.length(); (number = asked.previousSetBit(number - 1)) >= 0; ) {
        changed = ask(number) ? number : changed;
      }
      if (changed < 0) {
        forEach(rehash.failing, this::giveUp);
        return !copy.mustRestart;
      } else if (round == MAX_ROUNDS) {
        throw copy.cannotRebuild(changed, "the hashes or the order of its keys keep changing");
      }
    }
    return false;
  }

  /** Returns whether the collection had to be rebuilt. */
  private boolean ask(int number) {
    Object original = copy.original(number);
    Object made = copy.copyOf(number);
    if (!copy.altered && holdsOnlyShared(number)) {
      return false;
    }
    Faults faults = new Faults(copy, guard, made, Faults.Extent.FIRST);
    if (faults.isEmpty() && !faults.unasked) {
      return false;
    } else if (isJdkSorted(number) && copy.hasChanged(number)) {
      // A thread took a key out and changed it, between the reading of the two.
      if (copy.contentsTaken(original) == null
          || copy.wasHandedOut(number)
          || !guard.passes(() -> SortedKeys.sort(copy, made))) {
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
      if (guard.passes(() -> LibraryTables.rebuild(made, faults.keys, faults.values))
          && new Faults(copy, guard, made, Faults.Extent.FIRST).isEmpty()) {
        return true;
      }
      giveUp(number);
    }
    failed.put(number, faults);
    return false;
  }

  /** Such a collection of another library is bit for bit what its original is. */
  private boolean holdsOnlyShared(int number) {
    Object original = copy.original(number);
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
    return SortedKeys.isSorted(Types.base(copy.original(number).getClass()));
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
      visitor.visit(this, null, copy.original(0));
      Set<Object> seen = Copy.identitySet();
      for (int each = 0; each < copy.visited.size(); each++) {
        copy.traverse(copy.original(each), seen, visitor);
      }
      strayPackages = packages;
    }
    return strayPackages.contains(copy.original(number).getClass().getPackageName());
  }
}
