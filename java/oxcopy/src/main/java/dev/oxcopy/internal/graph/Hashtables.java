package dev.oxcopy.internal.graph;

import java.lang.ref.Reference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Undoes what a key's failure does to a {@code Hashtable}. Its {@code hashCode} negates the load
 * factor while it runs, and leaves it so if an entry throws or the stack overflows. Such a table
 * hashes to 0 and grows with every entry. It may be a copy, an original or one that both share.
 */
final class Hashtables {
  private static final Member LOAD_FACTOR = Member.of(Hashtable.class, "loadFactor");

  /** What a copy shares may lead to the whole heap, so only the nearest of it is searched. */
  private static final int SHARED_OBJECTS = 1 << 14;

  /** Each failure pays for a look at this many tables, which keeps the cost linear. */
  private static final int TABLES_A_FAILURE = 256;

  private final CopyWalk walk;
  private final List<Object> tables = new ArrayList<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(2));
  private final Deque<Object> coming = new ArrayDeque<>();

  /** The tables that were harmed before the copy, and their copies. */
  private final Set<Object> spared = Collections.newSetFromMap(new IdentityHashMap<>(2));

  /** How many of the walk's objects have been searched. */
  private int searched;

  /** The failures since the tables were last mended. */
  private int failures;

  Hashtables(CopyWalk walk) {
    this.walk = walk;
  }

  /** Call it once the fields of a table have been copied. Its hash of 0 may be relied on. */
  void spareIfHarmed(int number) {
    if (LOAD_FACTOR.bits(walk.copyOf(number)) < 0) {
      Collections.addAll(spared, walk.visited.get(number), walk.copyOf(number));
    }
  }

  void noteFailure() {
    search();
    if (++failures > tables.size() / TABLES_A_FAILURE) {
      mend();
    }
  }

  /** Call it when no more code of a key will run. */
  void mend() {
    if (failures == 0) {
      return;
    }
    failures = 0;
    for (Object table : tables) {
      if (LOAD_FACTOR.bits(table) < 0 && !spared.contains(table)) {
        // Its hashCode holds the monitor, so a call that is still running ends first.
        synchronized (table) {
          LOAD_FACTOR.setBits(table, LOAD_FACTOR.bits(table) & Integer.MAX_VALUE);
        }
      }
    }
  }

  private void search() {
    for (; searched < walk.visited.size(); searched++) {
      Object original = walk.visited.get(searched);
      if (walk.plan(original).isOpaque()) {
        enter(walk.copyOf(searched)); // A custom copier may have made one.
      } else if (original instanceof Hashtable) {
        tables.add(walk.copyOf(searched));
      }
      enter(original);
    }
    while (!coming.isEmpty()) {
      enter(coming.remove());
    }
  }

  private void enter(@Nullable Object object) {
    if (object == null || leadsAway(object)) {
      return;
    } else if (object instanceof Hashtable) {
      tables.add(object);
    } else if (object instanceof Object[] array) {
      for (Object element : array) {
        offer(element);
      }
      return;
    }
    Shape shape = Shape.of(object);
    for (Slot slot : shape.slots()) {
      if (slot.isReference()) {
        offer(shape.read(object, slot));
      }
    }
  }

  /** Queues what the walk did not visit: a shared object, or the inside of a collection. */
  private void offer(@Nullable Object object) {
    if (object != null
        && !leadsAway(object)
        && seen.size() < SHARED_OBJECTS + 4 * walk.count()
        && walk.visited.find(object) < 0
        && seen.add(object)) {
      coming.add(object);
    }
  }

  private static boolean leadsAway(Object object) {
    return object instanceof String
        || object instanceof Class
        || object instanceof ClassLoader
        || object instanceof Reference
        || object instanceof Thread;
  }
}
