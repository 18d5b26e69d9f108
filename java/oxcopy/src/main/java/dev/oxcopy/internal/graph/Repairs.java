package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.config.Headroom;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.ConcurrentModificationException;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns copied collections into working ones, or refuses them. It checks that none changed while it
 * was read, keeps the hashes that other libraries' tables rely on, and rebuilds the JDK's tables.
 */
final class Repairs {
  final Rehash rehash;

  private final CopyWalk walk;

  /** The numbers of the collections whose counts of changes must still be those of their copies. */
  private final Ints counted = new Ints();

  /** The numbers of the hash tables that are not rebuilt. */
  private final Ints keyHolders = new Ints();

  /** The numbers of the thread-safe collections of other libraries. */
  private final List<Integer> concurrent = new ArrayList<>();

  /** Held so that no reference is cleared and enqueued before its queue has been copied. */
  private final List<@Nullable Object> referents = new ArrayList<>();

  /** What each concurrent collection held when it was read. */
  private final IdentityHashMap<Object, Object[]> contents = new IdentityHashMap<>(2);

  private final Set<Live> rebuilt = EnumSet.noneOf(Live.class);
  private final List<Iterated> iterated = new ArrayList<>();
  private @Nullable ForeignTables foreignTables;
  private @Nullable Orders orders;
  private @Nullable Hashtables hashtables;
  private @Nullable Throwable failure;

  /** A concurrent collection that is copied node by node, and so must not change. */
  private record Iterated(int number, Live.Stamp stamp, List<Object> contents) {}

  Repairs(CopyWalk walk) {
    this.walk = walk;
    rehash = new Rehash(walk);
  }

  void requireUnchanged(int number) {
    counted.add(number);
  }

  void addKeyHolder(int number) {
    keyHolders.add(number);
  }

  void addSorted(int number) {
    orders = orders != null ? orders : new Orders(walk);
    orders.add(number);
  }

  void addTable(int number, HashTable kind) {
    if (kind == HashTable.LEGACY) {
      hashtables().spareIfHarmed(number);
    }
    if (walk.isBrokenTable(number)) {
      keyHolders.add(number);
    } else {
      rehash.addTable(number, kind);
    }
  }

  void addConcurrent(int number) {
    concurrent.add(number);
  }

  void keepAlive(@Nullable Object referent) {
    referents.add(referent);
  }

  /** Makes the copy fail at its end, whatever a custom copier does with the exception. */
  void fail(Throwable cause) {
    failure = failure != null ? failure : cause;
  }

  /**
   * Call it before taking what a key's code threw for a fault of that key. If it was the caller who
   * left too little stack, this overflows in turn.
   */
  void blameKeyFor(Throwable thrown) {
    if (thrown instanceof StackOverflowError) {
      Headroom.requireStack();
    }
    hashtables().noteFailure();
  }

  private Hashtables hashtables() {
    hashtables = hashtables != null ? hashtables : new Hashtables(walk);
    return hashtables;
  }

  private void undoFailures() {
    if (hashtables != null) {
      hashtables.mend();
    }
  }

  /** An iterator over a concurrent collection needs the very nodes of its collection's copy. */
  void noteCursor(Object cursor) {
    Live live = Live.of(cursor.getClass().getNestHost());
    if (live != null && walk.learnt().iterated.add(live) && rebuilt.contains(live)) {
      walk.restart();
    }
  }

  /** Whether this concurrent collection is to be copied node by node, and not by {@link #fill}. */
  boolean copiesNodesOf(int number, Live live) {
    if (!walk.learnt().iterated.contains(live)) {
      return false;
    } else if (walk.isBrokenTable(number)) {
      String reason =
          "its keys can't be hashed anew, and the graph holds an iterator over such a map";
      throw KeptTables.refusal(walk, number, reason);
    }
    // The nodes of a hash map in use can still be iterated, and are then rebuilt.
    if (live != Live.HASH_MAP) {
      Live.Stamp stamp = live.stamp(walk.visited.get(number));
      iterated.add(new Iterated(number, stamp, List.of(read(number, live))));
    }
    return true;
  }

  /** Gives the copy of a concurrent collection the copies of what the original holds. */
  void fill(int number, Live live) {
    rebuilt.add(live);
    Object original = walk.visited.get(number);
    if (walk.isBrokenTable(number)) {
      fillAsItLies(number, original);
      return;
    }
    Object[] held = read(number, live);
    Object[] copies = copyAll(number, original, held);
    live.transplant(live.build(original, copies), walk.copyOf(number));
    if (live == Live.HASH_MAP && held.length > 0) {
      rehash.addUnfilled(number, held, copies);
    }
  }

  private void fillAsItLies(int number, Object original) {
    ConcurrentNodes nodes = new ConcurrentNodes(original);
    Object[] copies = copyAll(number, original, nodes.contents());
    try {
      ConcurrentNodes.file(original, walk.copyOf(number), copies, nodes.hashes());
    } catch (ConcurrentModificationException changing) {
      throw walk.changedMeanwhile(number);
    }
    keyHolders.add(number);
  }

  private Object[] copyAll(int number, Object original, Object[] held) {
    contents.put(original, held);
    Object[] copies = new Object[held.length];
    walk.count(held.length / (original instanceof Map ? 2 : 1));
    for (int i = 0; i < held.length; i++) {
      copies[i] = walk.element(number, held[i]);
      if (copies[i] == null) {
        throw walk.refusal(number, "a rule puts null in it, which it does not allow", null);
      }
    }
    return copies;
  }

  private Object[] read(int number, Live live) {
    try {
      return live.contents(walk.visited.get(number));
    } catch (ConcurrentModificationException tooFast) {
      throw walk.refusal(number, tooFast.getMessage(), tooFast);
    }
  }

  Object @Nullable [] contentsTaken(Object original) {
    return contents.get(original);
  }

  /** The keys or elements that were copied of a concurrent collection, or else null. */
  @Nullable List<Object> keysTaken(Object original) {
    Object[] taken = contents.get(original);
    int step = original instanceof Map ? 2 : 1;
    return taken == null
        ? null
        : IntStream.range(0, taken.length / step).mapToObj(i -> taken[step * i]).toList();
  }

  /** What stands for this object in the finished copy. */
  @Nullable Object current(@Nullable Object copy) {
    return rehash.current(copy);
  }

  /** Makes the collections among these objects work, as far as can be, for a custom copier. */
  void prepare(int[] numbers) {
    for (int number : numbers) {
      Object original = walk.visited.get(number);
      if (walk.learnt().keepsHash.contains(original)) {
        IdentityHashes.carryOver(original, walk.copyOf(number));
      }
    }
    try {
      for (int number : numbers) {
        keepHashes(number);
        if (orders != null && walk.plan(walk.visited.get(number)).sorted) {
          orders.keepHashes(number);
        }
      }
      rehash.runEarly(numbers);
    } finally {
      undoFailures();
    }
  }

  /** Returns false if the copy must start again. */
  boolean finish() {
    try {
      return checkAndMend();
    } finally {
      undoFailures();
      Reference.reachabilityFence(referents);
    }
  }

  private boolean checkAndMend() {
    if (failure != null) {
      throw Unlocked.unchecked(failure);
    }
    if (concurrent.isEmpty()) {
      return mend();
    }
    ConcurrentParts others = new ConcurrentParts(walk, concurrent);
    others.requireStill();
    return mend() && others.looksSettled();
  }

  private boolean mend() {
    requireNoChange();
    for (int i = 0; i < keyHolders.size(); i++) {
      if (!walk.wasHandedOut(keyHolders.get(i))) {
        keepHashes(keyHolders.get(i));
      }
    }
    if (orders != null) {
      orders.keepHashes();
    }
    if (walk.mustRestart() || !rehash.run() || (orders != null && !orders.settle())) {
      return false;
    }
    if (foreignTables != null) {
      foreignTables.kept.verify();
    }
    return true;
  }

  private void requireNoChange() {
    for (int i = 0; i < counted.size(); i++) {
      int number = counted.get(i);
      Object original = walk.visited.get(number);
      Member changes = walk.plan(original).modCount;
      if (changes.bits(original) != changes.bits(walk.copyOf(number))) {
        throw walk.changedMeanwhile(number);
      }
    }
    for (Iterated before : iterated) {
      Object[] now = read(before.number(), before.stamp().kind());
      if (before.stamp().isOutdated() || !Live.areSame(Arrays.asList(now), before.contents())) {
        String reason =
            "it changed meanwhile, and the graph holds an iterator over such a collection";
        throw walk.refusal(before.number(), reason, new ConcurrentModificationException());
      }
    }
  }

  private void keepHashes(int number) {
    CopyPlan plan = walk.plan(walk.visited.get(number));
    if (plan.foreignTable) {
      foreignTables().keepHashes(number);
    }
    if (walk.isBrokenTable(number)) {
      foreignTables().keepKeys(number, plan.table);
    }
  }

  ForeignTables foreignTables() {
    foreignTables = foreignTables != null ? foreignTables : new ForeignTables(walk);
    return foreignTables;
  }
}
