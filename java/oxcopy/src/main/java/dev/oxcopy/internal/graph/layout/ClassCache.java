package dev.oxcopy.internal.graph.layout;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * A thread-safe map from classes that keeps none of them alive, provided that no value does.
 *
 * <p>{@code ClassValue} won't do: it stores the value in the class, so a value of ours for {@code
 * String} would keep our own loader for ever.
 */
public final class ClassCache<V> {
  private static final int FIRST_CAPACITY = 64;

  /** Open addressing, at most half full. Readers take no lock: a race can only make them miss. */
  private volatile Entry<V>[] table = newTable(FIRST_CAPACITY);

  private int used;

  private static final class Entry<V> extends WeakReference<Class<?>> {
    final V value;

    Entry(Class<?> type, V value) {
      super(type);
      this.value = value;
    }
  }

  /** The value, or null. */
  public @Nullable V get(Class<?> type) {
    Entry<V>[] entries = table;
    int mask = entries.length - 1;
    for (int at = type.hashCode() & mask; ; at = (at + 1) & mask) {
      Entry<V> entry = entries[at];
      if (entry == null) {
        return null;
      }
      if (entry.get() == type) {
        return entry.value;
      }
    }
  }

  /** Stores {@code value} unless another thread was first, and returns the one that is stored. */
  public synchronized V keep(Class<?> type, V value) {
    V known = get(type);
    if (known != null) {
      return known;
    }
    if (2 * (used + 1) > table.length) {
      rebuild();
    }
    insert(table, type, new Entry<>(type, value));
    used++;
    return value;
  }

  /** Drops the entries of unloaded classes, and leaves room for as many again as remain. */
  private void rebuild() {
    int live = 0;
    for (Entry<V> entry : table) {
      live += entry == null || entry.refersTo(null) ? 0 : 1;
    }
    Entry<V>[] entries = newTable(Math.max(FIRST_CAPACITY, 8 * Integer.highestOneBit(live - 1)));
    for (Entry<V> entry : table) {
      Class<?> type = entry == null ? null : entry.get();
      if (type != null) {
        insert(entries, type, entry);
      }
    }
    used = live;
    table = entries;
  }

  private static <V> void insert(Entry<V>[] entries, Class<?> type, Entry<V> entry) {
    int mask = entries.length - 1;
    int at = type.hashCode() & mask;
    while (entries[at] != null) {
      at = (at + 1) & mask;
    }
    entries[at] = entry;
  }

  @SuppressWarnings("unchecked") // It holds nothing yet.
  private static <V> Entry<V>[] newTable(int capacity) {
    return (Entry<V>[]) new Entry<?>[capacity];
  }
}
