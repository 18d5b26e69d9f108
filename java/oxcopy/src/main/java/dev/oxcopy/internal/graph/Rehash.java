package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.HashTable.Contents;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Spliterators;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the copies of the JDK's hash tables find their keys, once every field of the copy is set.
 *
 * <p>A table is first copied node by node, with its keys in their old places. It can then be
 * iterated, which is all that most {@code hashCode} methods ask of it, in whatever cycle. One that
 * can't find a key is rebuilt. A hash may also depend on a look-up in another table, so this goes
 * on until a round changes nothing.
 *
 * <p>If a key's hash overflows, or fails in the original too, the copy starts again. {@link
 * ForeignTables} then treats the table as it does another library's.
 */
final class Rehash {
  /** Each round settles at least one more level of tables whose keys look things up in tables. */
  private static final int MAX_ROUNDS = 64;

  /** The index of a node that is neither in a field nor in an array or a list. */
  static final int ELSEWHERE = -1;

  private final CopyWalk walk;
  private final List<Job> jobs = new ArrayList<>();
  private final List<HeldNode> heldNodes = new ArrayList<>();

  /** The jobs by their tables' numbers, as far as {@link #runEarly} has needed them. */
  private final Map<Integer, Job> byNumber = new HashMap<>();

  private int indexed;

  /** From the nodes of rebuilt tables to those that took their places. Only for held nodes. */
  private final IdentityHashMap<Object, Object> moved = new IdentityHashMap<>(2);

  /** From copied tables to the number of an object that has its place in one by an index. */
  private final IdentityHashMap<Object, Integer> cursors = new IdentityHashMap<>(2);

  private static final class Job {
    final int number;
    final HashTable kind;
    boolean rebuilt;

    /** It can't be rebuilt, and must be copied as it lies. */
    boolean hopeless;

    /** What a concurrent map that is still empty is to hold: keys and values, alternating. */
    Object @Nullable [] unfilled;

    /** The originals of those. */
    Object @Nullable [] originals;

    Job(int number, HashTable kind) {
      this.number = number;
      this.kind = kind;
    }
  }

  /** A table's node that something else holds: in a field, or if that is null, in an element. */
  private record HeldNode(int holder, @Nullable String field, int index, Object node) {}

  Rehash(CopyWalk walk) {
    this.walk = walk;
  }

  void addTable(int number, HashTable kind) {
    jobs.add(new Job(number, kind));
  }

  /** Takes a concurrent map whose copy is empty, because its keys can't be hashed yet. */
  void addUnfilled(int number, Object[] originals, Object[] copies) {
    Job job = new Job(number, HashTable.CONCURRENT);
    job.originals = originals;
    job.unfilled = copies;
    jobs.add(job);
  }

  void addHeldNode(int holder, @Nullable Slot slot, int index, Object node) {
    heldNodes.add(
        slot == null
            ? new HeldNode(holder, null, index, node)
            : new HeldNode(holder, slot.name(), slot.index(), node));
  }

  /** Some iterators go on through the old buckets, whatever becomes of their table. */
  void addHolder(int holder, HashTable kind, Object table) {
    Object cursor = walk.copyOf(holder);
    boolean keepsBuckets =
        kind == HashTable.CONCURRENT || (kind == HashTable.IDENTITY && cursor instanceof Iterator);
    if (!keepsBuckets && dependsOnOrder(cursor)) {
      cursors.put(table, holder);
    }
  }

  /** What stands for this object in the finished copy. */
  @Nullable Object current(@Nullable Object copy) {
    Object current = copy;
    while (moved.containsKey(current)) {
      current = moved.get(current);
    }
    return current;
  }

  /** Mends what it can of the tables among these objects. {@link #run} sees them again. */
  void runEarly(int[] numbers) {
    for (; indexed < jobs.size(); indexed++) {
      byNumber.put(jobs.get(indexed).number, jobs.get(indexed));
    }
    List<Job> some = new ArrayList<>();
    for (int number : numbers) {
      Job job = byNumber.get(number);
      if (job != null) {
        some.add(job);
      }
    }
    settle(some, false);
  }

  /** Goes over the tables until a round changes nothing. A refusal's path is built only once. */
  private void settle(List<Job> tables, boolean last) {
    for (int round = 0; round <= MAX_ROUNDS; round++) {
      Job changed = null;
      Map<Job, Throwable> failures = new LinkedHashMap<>();
      // Inner tables were met later. Round 0 only fills maps, so that keys can iterate them.
      for (int i = tables.size() - 1; i >= 0; i--) {
        Job job = tables.get(i);
        try {
          boolean due = round == 0 ? job.unfilled != null : !job.hopeless;
          changed = due && repair(job) ? job : changed;
        } catch (RuntimeException | StackOverflowError e) {
          walk.repairs().blameKeyFor(e);
          failures.put(job, e);
        }
      }
      if (last && !failures.isEmpty()) {
        judge(failures);
        if (anyHopeless(failures.keySet()) && round > 0) {
          return; // The copy starts again, and a key may have left this one in any state.
        }
      }
      if (round > 0 && changed == null) {
        if (last && !failures.isEmpty() && !anyHopeless(jobs)) {
          Job outermost = List.copyOf(failures.keySet()).get(failures.size() - 1);
          throw refusal(outermost, "its keys can't be hashed anew", failures.get(outermost));
        }
        return;
      } else if (round == MAX_ROUNDS && last) {
        throw refusal(changed, "the hashes of its keys keep changing", null);
      }
    }
  }

  /** An overflow is too slow to try again on the original. */
  private void judge(Map<Job, Throwable> failures) {
    failures.forEach(
        (job, e) -> job.hopeless = e instanceof StackOverflowError && job.kind != HashTable.WEAK);
    if (!anyHopeless(failures.keySet())) {
      failures.keySet().forEach(job -> job.hopeless = originalIsBroken(job));
    }
  }

  private static boolean anyHopeless(Collection<Job> jobs) {
    for (Job job : jobs) {
      if (job.hopeless) {
        return true;
      }
    }
    return false;
  }

  /** Returns false if the copy must start again. */
  boolean run() {
    settle(jobs, true);
    if (anyHopeless(jobs)) {
      for (Job job : jobs) {
        if (job.hopeless) {
          walk.learnt().broken.add(walk.visited.get(job.number));
        }
      }
      return false;
    }
    for (Job job : jobs) {
      Integer cursor = job.rebuilt ? cursors.get(walk.copyOf(job.number)) : null;
      if (cursor != null) {
        throw lostPlace(cursor);
      }
    }
    heldNodes.forEach(this::repoint);
    return true;
  }

  private void fill(Job job, Object[] entries) {
    Contents contents = new Contents(new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < entries.length; i += 2) {
      contents.keys().add(entries[i]);
      contents.values().add(entries[i + 1]);
    }
    Object original = walk.visited.get(job.number);
    Object fresh;
    try {
      fresh = job.kind.build(job.kind.plain(original), contents);
    } catch (RuntimeException | StackOverflowError e) {
      // The keys of other tables may iterate this one, and must fail in this attempt if at all.
      int[] anywhere = IntStream.range(0, entries.length / 2).toArray();
      ConcurrentNodes.file(original, walk.copyOf(job.number), entries, anywhere);
      throw e;
    }
    if (HashTable.size(fresh) != contents.keys().size()) {
      // An iteration shows a key twice if it is removed and put back meanwhile.
      Set<Object> distinct = new HashSet<>();
      for (int i = 0; i < entries.length; i += 2) {
        distinct.add(job.originals[i]);
      }
      List<Object> together = new ConcurrentNodes(original).lastingKeys();
      if (HashTable.size(fresh) != distinct.size()
          || new HashSet<>(together).size() != together.size()) {
        throw new IllegalStateException("some keys are equal in the copy");
      }
    }
    job.kind.replaceContents(walk.copyOf(job.number), fresh);
    job.unfilled = null;
    job.rebuilt = true;
  }

  /** Returns whether the table had to be rebuilt. */
  private boolean repair(Job job) {
    if (job.unfilled != null) {
      fill(job, job.unfilled);
      return true;
    }
    HashTable kind = job.kind;
    Object copy = walk.copyOf(job.number);
    Object plain = kind.plain(copy);
    // Every entry of a table with nodes was counted. The others have no loops to fear.
    Contents contents = kind.contents(plain, kind == HashTable.IDENTITY ? -1 : (int) walk.count());
    if (!kind.isLive() && contents.keys().size() != HashTable.size(plain)) {
      throw new IllegalStateException("it changed meanwhile, or a key was nulled");
    }
    if ((job.rebuilt || !kind.isLive())
        && findsAll(plain, contents)
        && !hasNulledKeys(job, contents)) {
      return false;
    }
    Object fresh = kind.build(plain, contents);
    int lost = contents.keys().size() - HashTable.size(fresh);
    if (lost > 0 && !(kind.isLive() && lost == repeats(contents.keys()))) {
      throw new IllegalStateException("some keys are equal in the copy");
    }
    if (!heldNodes.isEmpty() && !kind.isFixed()) {
      recordMoves((Map<?, ?>) plain, (Map<?, ?>) fresh);
    }
    kind.replaceContents(copy, fresh);
    job.rebuilt = true;
    return true;
  }

  /** Keys that were all made null look alike, so a look-up finds one for all of them. */
  private static boolean hasNulledKeys(Job job, Contents contents) {
    return !job.rebuilt && contents.keys().indexOf(null) != contents.keys().lastIndexOf(null);
  }

  private static boolean findsAll(Object plain, Contents contents) {
    for (Object key : contents.keys()) {
      if (!HashTable.finds(plain, key)) {
        return false;
      }
    }
    return true;
  }

  /** A concurrent map shows a key twice if it was removed and put back during the copy. */
  private static int repeats(List<Object> keys) {
    Set<Object> distinct = Collections.newSetFromMap(new IdentityHashMap<>());
    distinct.addAll(keys);
    return keys.size() - distinct.size();
  }

  private boolean originalIsBroken(Job job) {
    if (job.kind == HashTable.WEAK) {
      return false; // Even a look-up would change it.
    }
    try {
      Object plain = job.kind.plain(walk.visited.get(job.number));
      return !findsAll(plain, job.kind.contents(plain, (int) walk.count()));
    } catch (ConcurrentModificationException changing) {
      return false;
    } catch (RuntimeException | StackOverflowError e) {
      walk.repairs().blameKeyFor(e);
      return true;
    }
  }

  private void recordMoves(Map<?, ?> old, Map<?, ?> fresh) {
    IdentityHashMap<Object, Object> byKey = new IdentityHashMap<>();
    fresh.entrySet().forEach(node -> byKey.put(node.getKey(), node));
    old.entrySet().forEach(node -> moved.put(node, byKey.get(node.getKey())));
  }

  /** Points whatever held a node of a rebuilt table at the node that is there now. */
  @SuppressWarnings("unchecked") // The list held the old node.
  private void repoint(HeldNode held) {
    Object node = current(held.node());
    if (node == held.node() || node == null || held.holder() == Visited.NONE) {
      return;
    }
    Object old = walk.copyOf(held.holder());
    Object holder = current(old);
    if (holder instanceof Object[] array) {
      array[held.index()] = node;
    } else if (held.field() == null && held.index() != ELSEWHERE) {
      ((ArrayList<Object>) holder).set(held.index(), node);
    } else if (held.field() == null) {
      String reason = "it holds an entry of a hash table whose keys have new hashes in the copy. ";
      throw walk.refusal(held.holder(), reason + Advice.forType(old.getClass()), null);
    } else if (dependsOnOrder(old)) {
      throw lostPlace(held.holder());
    } else if (holder == old) {
      Shape shape = Shape.of(holder);
      new Member(shape, shape.slots().get(held.index())).set(holder, node);
    } else if (holder != null) {
      Member.named(holder, held.field()).set(holder, node);
    }
  }

  private Refusal lostPlace(int cursor) {
    String reason = "it is part way through a hash table whose keys have new hashes in the copy. ";
    return walk.refusal(cursor, reason + Advice.forType(walk.copyOf(cursor).getClass()), null);
  }

  /** The spliterators that are not a table's own take their elements from its iterator. */
  private boolean dependsOnOrder(Object holder) {
    return walk.plan(holder).cursor
        && holder.getClass().getNestHost() != LinkedHashMap.class
        && holder.getClass().getNestHost() != Spliterators.class;
  }

  private Refusal refusal(Job job, String reason, @Nullable Throwable cause) {
    return walk.refusal(job.number, cause == null ? reason : reason + " (" + cause + ")", cause);
  }
}
