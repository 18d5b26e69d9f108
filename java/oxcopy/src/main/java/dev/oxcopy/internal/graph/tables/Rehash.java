package dev.oxcopy.internal.graph.tables;

import java.util.BitSet;
import java.util.ConcurrentModificationException;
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

  /** The numbers of the tables, less those that are given up. */
  final BitSet tables = new BitSet(0);

  /** Those that must be rebuilt even if they find their keys, some of which may be there twice. */
  final BitSet irregular = new BitSet(0);

  /** Those that were given up, or failed when they were last tried. */
  final BitSet failing = new BitSet(0);

  /** The copied tables that an iterator is in, and the copied nodes that something else holds. */
  final CopySet held = new CopySet();

  Rehash(Copy copy, KeyGuard guard) {
    this.copy = copy;
    this.guard = guard;
  }

  /** Returns whether this is a table that had to be rebuilt. */
  boolean repair(int number) {
    if (!tables.get(number)) {
      return false;
    }
    try {
      failing.clear(number);
      return rebuild(number);
    } catch (RuntimeException | StackOverflowError e) {
      guard.keyFailed(e);
      // A key may only need another table to be rebuilt first, but an overflow is too slow.
      tables.set(number, e instanceof RuntimeException);
      failing.set(number);
      return false;
    }
  }

  private boolean rebuild(int number) {
    Object table = copy.copyOf(number);
    JdkTable kind = JdkTable.of(table);
    Object plain = kind.plain(table);
    JdkTable.Contents contents = kind.contents(plain, copy.count);
    List<Object> keys = contents.keys();
    if (!irregular.get(number) && keys.size() != JdkTable.size(plain)) {
      throw new ConcurrentModificationException(); // Or a rule has nulled a key.
    }
    boolean exposed = guard.areExposedBy(keys);
    // Keys that were all made null look alike, so a look-up finds one for all of them.
    if (!exposed
        && !irregular.get(number)
        && keys.indexOf(null) == keys.lastIndexOf(null)
        && findsAll(plain, keys)) {
      return false;
    } else if (exposed || isHeld(table, plain)) {
      tables.clear(number);
      failing.set(number);
      return false;
    }
    Object fresh = kind.build(plain, contents);
    if (JdkTable.size(fresh) != keys.size()
        && !(kind == JdkTable.CONCURRENT && !copy.altered && copy.hasChanged(number))) {
      throw new IllegalStateException("some keys are equal in the copy");
    }
    kind.move(fresh, table, fresh.getClass());
    irregular.clear(number);
    return true;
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
