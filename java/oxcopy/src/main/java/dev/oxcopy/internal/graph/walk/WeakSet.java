package dev.oxcopy.internal.graph.walk;

import dev.oxcopy.internal.graph.layout.IdentityHashes;
import java.lang.ref.WeakReference;

/** A thread-safe identity set that keeps none of its members alive. Readers take no lock. */
public final class WeakSet {

  /** Open addressing, at most half full. */
  private volatile Entry[] table = new Entry[0];

  private int used;

  private static final class Entry extends WeakReference<Object> {
    final int hash;

    Entry(Object member) {
      super(member);
      hash = System.identityHashCode(member);
    }
  }

  public boolean contains(Object object) {
    Entry[] entries = table;
    // A first hash is a call into the JVM, and most objects that are asked about have none.
    return entries.length != 0 && !IdentityHashes.isUnhashed(object) && search(entries, object);
  }

  private static boolean search(Entry[] entries, Object object) {
    int hash = System.identityHashCode(object);
    int mask = entries.length - 1;
    for (int at = hash & mask; ; at = (at + 1) & mask) {
      Entry entry = entries[at];
      if (entry == null || (entry.hash == hash && entry.get() == object)) {
        return entry != null;
      }
    }
  }

  /** Returns whether the object is new to the set. */
  public synchronized boolean add(Object object) {
    if (contains(object)) {
      return false;
    }
    Entry[] entries = 2 * (used + 1) > table.length ? regrown() : table;
    insert(entries, new Entry(object));
    table = entries;
    return true;
  }

  /** A table without the members that are gone, and with room for as many again as remain. */
  private Entry[] regrown() {
    int live = 1;
    for (Entry entry : table) {
      live += entry == null || entry.refersTo(null) ? 0 : 1;
    }
    Entry[] entries = new Entry[8 * Integer.highestOneBit(live)];
    used = 0;
    for (Entry entry : table) {
      if (entry != null && !entry.refersTo(null)) {
        insert(entries, entry);
      }
    }
    return entries;
  }

  private void insert(Entry[] entries, Entry entry) {
    int mask = entries.length - 1;
    int at = entry.hash & mask;
    while (entries[at] != null) {
      at = (at + 1) & mask;
    }
    entries[at] = entry;
    used++;
  }
}
