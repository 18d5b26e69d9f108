package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.HashTable.Contents;
import java.util.ArrayList;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Enumeration;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;

/**
 * Makes the copied hash tables find their keys, once every field of the copy is set.
 *
 * <p>A table is first copied node by node, with its keys in their old places. It can then be
 * iterated, which is all that most {@code hashCode} methods ask of it, in whatever cycle. One that
 * can't find a key is rebuilt. A hash may also depend on a look-up in another table, so this goes
 * on until a round changes nothing.
 */
final class Rehash {
  /** Each round settles at least one more level of tables whose keys look things up in tables. */
  private static final int MAX_ROUNDS = 64;

  private final CopyWalk walk;
  private final List<Job> jobs = new ArrayList<>();
  private final List<Stray> strays = new ArrayList<>();

  /** From the nodes of rebuilt tables to those that took their places. Kept only for strays. */
  private final IdentityHashMap<Object, Object> moved = new IdentityHashMap<>(2);

  /** From copied tables to the number of an object that has its place in one by an index. */
  private final IdentityHashMap<Object, Integer> cursors = new IdentityHashMap<>(2);

  private static final class Job {
    final int number;
    final HashTable kind;
    boolean rebuilt;

    /** The original can't find its own keys either, so the copy stays just like it. */
    boolean hopeless;

    Job(int number, HashTable kind) {
      this.number = number;
      this.kind = kind;
    }
  }

  /** A table's node that something else holds: in a field, or if that is null, in an element. */
  private record Stray(int holder, String field, int index, Object node) {}

  Rehash(CopyWalk walk) {
    this.walk = walk;
  }

  void addTable(int number, HashTable kind) {
    jobs.add(new Job(number, kind));
  }

  void addStray(int holder, Slot slot, int index, Object node) {
    strays.add(
        new Stray(
            holder, slot == null ? null : slot.name(), slot == null ? index : slot.index(), node));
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
  Object current(Object copy) {
    Object current = copy;
    while (moved.containsKey(current)) {
      current = moved.get(current);
    }
    return current;
  }

  void run() {
    jobs.forEach(this::requireUnchanged);
    for (int round = 1; ; round++) {
      Job changed = null;
      Refusal failure = null;
      // Inner tables were met later.
      for (int i = jobs.size() - 1; i >= 0; i--) {
        Job job = jobs.get(i);
        try {
          changed = !job.hopeless && repair(job) ? job : changed;
        } catch (RuntimeException | StackOverflowError e) {
          job.hopeless = originalIsBroken(job);
          failure = job.hopeless ? failure : refusal(job, "its keys can't be hashed anew", e);
        }
      }
      if (changed == null && failure != null) {
        throw failure;
      } else if (changed == null) {
        break;
      } else if (round == MAX_ROUNDS) {
        throw refusal(changed, "the hashes of its keys keep changing", null);
      }
    }
    for (Job job : jobs) {
      Integer cursor = job.rebuilt ? cursors.get(walk.copyOf(job.number)) : null;
      if (cursor != null) {
        throw lostPlace(cursor);
      }
    }
    strays.forEach(this::repoint);
  }

  /** The copy's count of changes was taken before its nodes were read. */
  private void requireUnchanged(Job job) {
    if (!job.kind.isLive() && !job.kind.isFixed()) {
      Object original = walk.visited.get(job.number);
      Member changes = Member.named(original, "modCount");
      if (changes.bits(original) != changes.bits(walk.copyOf(job.number))) {
        throw refusal(job, "it changed meanwhile", new ConcurrentModificationException());
      }
    }
  }

  /** Returns whether the table had to be rebuilt. */
  private boolean repair(Job job) {
    HashTable kind = job.kind;
    Object copy = walk.copyOf(job.number);
    Object plain = kind.plain(copy);
    // Every entry of a table with nodes was visited. The others have no loops to fear.
    Contents contents = kind.contents(plain, kind == HashTable.IDENTITY ? -1 : walk.visited.size());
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
    if (!strays.isEmpty() && !kind.isFixed()) {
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
      return !findsAll(plain, job.kind.contents(plain, walk.visited.size()));
    } catch (ConcurrentModificationException changing) {
      return false;
    } catch (RuntimeException | StackOverflowError e) {
      return true;
    }
  }

  private void recordMoves(Map<?, ?> old, Map<?, ?> fresh) {
    IdentityHashMap<Object, Object> byKey = new IdentityHashMap<>();
    fresh.entrySet().forEach(node -> byKey.put(node.getKey(), node));
    old.entrySet().forEach(node -> moved.put(node, byKey.get(node.getKey())));
  }

  /** Points whatever held a node of a rebuilt table at the node that is there now. */
  private void repoint(Stray stray) {
    Object node = current(stray.node());
    if (node == stray.node() || node == null || stray.holder() == Visited.NONE) {
      return;
    }
    Object old = walk.copyOf(stray.holder());
    Object holder = current(old);
    if (holder instanceof Object[] array) {
      array[stray.index()] = node;
    } else if (dependsOnOrder(old)) {
      throw lostPlace(stray.holder());
    } else if (holder == old) {
      Shape shape = Shape.of(holder);
      new Member(shape, shape.slots().get(stray.index())).set(holder, node);
    } else if (holder != null) {
      Member.named(holder, stray.field()).set(holder, node);
    }
  }

  private Refusal lostPlace(int cursor) {
    String reason = "it is part way through a hash table whose keys have new hashes in the copy. ";
    return walk.refusal(cursor, reason + Resource.advice(walk.copyOf(cursor).getClass()), null);
  }

  /** The spliterators that are not a table's own take their elements from its iterator. */
  private static boolean dependsOnOrder(Object holder) {
    return JdkTypes.isJdk(holder.getClass())
        && (holder instanceof Iterator
            || holder instanceof Enumeration
            || holder instanceof Spliterator)
        && holder.getClass().getNestHost() != LinkedHashMap.class
        && holder.getClass().getNestHost() != Spliterators.class;
  }

  private Refusal refusal(Job job, String reason, Throwable cause) {
    return walk.refusal(job.number, cause == null ? reason : reason + " (" + cause + ")", cause);
  }
}
