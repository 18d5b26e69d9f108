package dev.oxcopy.internal.graph.layout;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * A thread-safe identity map that keeps no key alive, provided that no value does.
 *
 * <p>{@code ClassValue} won't do for classes: it stores the value in the class, so a value of ours
 * for {@code String} would keep our own loader for ever.
 */
public final class WeakTable<V> {
  /** Open addressing, at most half full. Readers take no lock: a race can only make them miss. */
  private volatile Entry[] table = new Entry[16];

  private int used;

  private static final class Entry extends WeakReference<Object> {
    final Object value;

    Entry(Object key, Object value) {
      super(key);
      this.value = value;
    }
  }

  /** The value, or null. */
  @SuppressWarnings("unchecked") // Only keep makes an entry.
  public @Nullable V get(Object key) {
    Entry[] entries = table;
    int mask = entries.length - 1;
    for (int at = System.identityHashCode(key) & mask; ; at = (at + 1) & mask) {
      Entry entry = entries[at];
      if (entry == null) {
        return null;
      } else if (entry.get() == key) {
        return (V) entry.value;
      }
    }
  }

  /** Gives the object no identity hash, which would be a call into the JVM. */
  public boolean contains(Object key) {
    return !IdentityHashes.isUnhashed(key) && get(key) != null;
  }

  /** Stores {@code value} unless another thread was first, and returns the one that is stored. */
  public synchronized V keep(Object key, V value) {
    V known = get(key);
    if (known != null) {
      return known;
    }
    if (2 * (used + 1) > table.length) {
      rebuild();
    }
    insert(table, key, new Entry(key, value));
    used++;
    return value;
  }

  /** Drops the entries of collected keys, and leaves room for as many again as remain. */
  private void rebuild() {
    int live = 0;
    for (Entry entry : table) {
      live += entry == null || entry.refersTo(null) ? 0 : 1;
    }
    Entry[] entries = new Entry[Math.max(16, 8 * Integer.highestOneBit(live - 1))];
    for (Entry entry : table) {
      Object key = entry == null ? null : entry.get();
      if (key != null) {
        insert(entries, key, entry);
      }
    }
    used = live;
    table = entries;
  }

  private static void insert(Entry[] entries, Object key, Entry entry) {
    int mask = entries.length - 1;
    int at = System.identityHashCode(key) & mask;
    while (entries[at] != null) {
      at = (at + 1) & mask;
    }
    entries[at] = entry;
  }
}
