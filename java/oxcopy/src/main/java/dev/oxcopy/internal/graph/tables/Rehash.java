package dev.oxcopy.internal.graph.tables;

import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes the copies of the JDK's hash tables find their keys, once every field of the copy is set.
 *
 * <p>A table is first copied with its keys in their old places. It can then be iterated, which is
 * all that most {@code hashCode} methods ask of it, in whatever cycle. One that can't find a key is
 * rebuilt. If that is not possible, the next attempt leaves it as it lies, with its hashes kept.
 */
final class Rehash {
  private final Copy copy;
  private final KeyGuard guard;
  private final List<Job> jobs = new ArrayList<>();
  private final Map<Integer, Job> byNumber = new HashMap<>();

  /** The copied tables that an iterator is in, and the copied nodes that something else holds. */
  final CopySet held = new CopySet();

  static final class Job {
    final int number;
    final JdkTable kind;

    /** Whether it must be rebuilt even if it finds its keys, some of which may be there twice. */
    boolean irregular;

    boolean examined;
    boolean failing;
    boolean givenUp;

    Job(int number, JdkTable kind, boolean irregular) {
      this.number = number;
      this.kind = kind;
      this.irregular = irregular;
    }
  }

  Rehash(Copy copy, KeyGuard guard) {
    this.copy = copy;
    this.guard = guard;
  }

  void add(int number, JdkTable kind, boolean irregular) {
    jobs.add(new Job(number, kind, irregular));
  }

  List<Job> all() {
    return jobs;
  }

  /** The jobs of those of these objects that are tables. */
  List<Job> among(int[] numbers) {
    for (Job job : jobs.subList(byNumber.size(), jobs.size())) {
      byNumber.put(job.number, job);
    }
    List<Job> some = new ArrayList<>();
    for (int number : numbers) {
      if (byNumber.containsKey(number)) {
        some.add(byNumber.get(number));
      }
    }
    return some;
  }

  /** Goes over the tables once, and returns the number of one that it rebuilt, or -1. */
  int round(List<Job> tables) {
    int rebuilt = -1;
    // Inner tables were met later.
    for (int i = tables.size() - 1; i >= 0; i--) {
      Job job = tables.get(i);
      try {
        rebuilt = !job.givenUp && repair(job) ? job.number : rebuilt;
        job.failing = false;
      } catch (RuntimeException | StackOverflowError e) {
        guard.keyFailed(e);
        // A key may only need another table to be rebuilt first, but an overflow is too slow.
        job.failing = true;
        job.givenUp = e instanceof StackOverflowError;
      }
    }
    return rebuilt;
  }

  /** Call it after the last round. Returns whether every table finds its keys. */
  boolean conclude() {
    boolean sound = true;
    for (Job job : jobs) {
      if (job.failing || job.givenUp) {
        copy.findings().giveUpRebuilding(copy.visited.get(job.number));
sound = false;
      }
    }
    return sound;
  }

  private boolean repair(Job job) {
    JdkTable kind = job.kind;
    Object table = copy.copyOf(job.number);
    Object plain = kind.plain(table);
    JdkTable.Contents contents = kind.contents(plain, copy.count());
    List<Object> keys = contents.keys();
    if (!job.irregular && keys.size() != JdkTable.size(plain)) {
      throw new ConcurrentModificationException(); // Or a rule has nulled a key.
    }
    job.givenUp = !job.examined && guard.areExposedBy(keys);
    job.examined = true;
    // Keys that were all made null look alike, so a look-up finds one for all of them.
    if (job.givenUp
        || (!job.irregular
            && keys.indexOf(null) == keys.lastIndexOf(null)
            && findsAll(plain, keys))) {
      return false;
    }
    job.givenUp = isHeld(table, plain);
    Object fresh = job.givenUp ? plain : kind.build(plain, contents);
    if (JdkTable.size(fresh) != keys.size()
        && !(kind == JdkTable.CONCURRENT && !copy.isAltered() && copy.hasChanged(job.number))) {
      throw new IllegalStateException("some keys are equal in the copy");
    }
    kind.replaceContents(table, fresh);
    job.irregular = false;
    return !job.givenUp;
  }

  private boolean findsAll(Object plain, List<Object> keys) {
    for (Object key : keys) {
      if (!copy.isValue(key) && !JdkTable.finds(plain, key)) {
        return false;
      }
    }
    return true;
  }

  /** Whether something else in the copy relies on the table's order, or on its very nodes. */
  private boolean isHeld(Object table, Object plain) {
    boolean found = held.contains(table);
    if (!held.members.isEmpty() && plain instanceof Map<?, ?> map) {
      for (Object node : map.entrySet()) {
        found |= held.contains(node);
      }
    }
    return found;
  }
}
