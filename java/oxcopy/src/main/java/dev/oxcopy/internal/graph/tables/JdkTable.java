package dev.oxcopy.internal.graph.tables;

import dev.oxcopy.internal.graph.layout.Handles;
import dev.oxcopy.internal.graph.layout.Types;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.Spliterator;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's hash tables. Every other hash container of the JDK wraps one of them.
 *
 * <p>A subclass may override any method, so none is called on it. Instead the fields that hold its
 * contents are moved to or from an instance of the plain class, whose methods are known.
 */
@SuppressWarnings({"JdkObsolete", "ImmutableEnumChecker"}) // The list is immutable.
public enum JdkTable {
  LINKED("table", "size", "threshold", "head", "tail"),
  HASH("table", "size", "threshold"),
  LEGACY("table", "count", "threshold"),
  IDENTITY("table", "size"),
  WEAK("table", "size", "threshold", "queue"),
  CONCURRENT(
      "table", "nextTable", "baseCount", "sizeCtl", "transferIndex", "cellsBusy", "counterCells"),
  /** What {@code Map.of} gives for more than one entry. */
  FIXED_MAP("table"),
  /** What {@code Set.of} gives for more than two elements. */
  FIXED_SET("elements");

  /** The fields that hold the contents. The first is the array of buckets. */
  private final List<String> state;

  JdkTable(String... state) {
    this.state = List.of(state);
  }

  /** The keys and values of a table, in its order. A set's values are null. */
  record Contents(List<Object> keys, List<Object> values) {}

  /** The kind of table that this is or extends, or null. */
  public static @Nullable JdkTable of(Object object) {
    if (object instanceof HashMap) {
      return object instanceof LinkedHashMap ? LINKED : HASH;
    } else if (object instanceof Hashtable) {
      // Properties leaves what it inherits unused, and wraps a concurrent map.
      return object instanceof Properties ? null : LEGACY;
    } else if (object instanceof IdentityHashMap) {
      return IDENTITY;
    } else if (object instanceof WeakHashMap) {
      return WEAK;
    } else if (object instanceof ConcurrentHashMap) {
      return CONCURRENT;
    }
    return switch (object.getClass().getName()) {
      case "java.util.ImmutableCollections$MapN" -> FIXED_MAP;
      case "java.util.ImmutableCollections$SetN" -> FIXED_SET;
      default -> null;
    };
  }

  /** Whether this is an iterator, a spliterator or an enumeration. */
  public static boolean isCursor(Object object) {
    return object instanceof Iterator
        || object instanceof Enumeration
        || object instanceof Spliterator;
  }

  /** The table itself if it is of the plain class, or else a plain one with the same contents. */
  Object plain(Object table) {
    if (Types.isJdk(table.getClass())
        && table.getClass().getPackageName().startsWith("java.util")) {
      return table;
    }
    Object plain = empty(1);
    move(table, plain, plain.getClass());
    return plain;
  }

  /** Reads a plain table. Nodes read while they changed may form a loop, hence a bound on them. */
  Contents contents(Object plain, long bound) {
    Contents contents = new Contents(new ArrayList<>(), new ArrayList<>());
    if (this == FIXED_MAP || this == FIXED_SET) {
      // Their iterators never end if a key was nulled.
      Object[] slots = buckets(plain);
      for (int i = 0; i < slots.length; i += this == FIXED_MAP ? 2 : 1) {
        if (slots[i] != null) {
          contents.keys().add(slots[i]);
          contents.values().add(this == FIXED_MAP ? slots[i + 1] : null);
        }
      }
      return contents;
    }
    ((Map<?, ?>) plain)
        .forEach(
            (key, value) -> {
              if (contents.keys().size() == bound && this != IDENTITY) {
                throw new ConcurrentModificationException();
              }
              contents.keys().add(key);
              contents.values().add(value);
            });
    return contents;
  }

  static int size(Object plain) {
    return plain instanceof Map<?, ?> map ? map.size() : ((Set<?>) plain).size();
  }

  static boolean finds(Object plain, Object key) {
    return plain instanceof Map<?, ?> map ? map.containsKey(key) : ((Set<?>) plain).contains(key);
  }

  /**
   * A new plain table of these contents, with as many buckets as {@code old}. So where no hash has
   * changed, the order is the same.
   */
  Object build(Object old, Contents contents) {
    int count = contents.keys().size();
    if (this == FIXED_SET) {
      return Set.of(contents.keys().toArray());
    }
    if (this == FIXED_MAP) {
      Map.Entry<?, ?>[] entries = new Map.Entry<?, ?>[count];
      for (int i = 0; i < count; i++) {
        entries[i] = Map.entry(contents.keys().get(i), contents.values().get(i));
      }
      return Map.ofEntries(entries);
    }
    Object[] buckets = buckets(old);
    Map<Object, Object> fresh = empty(buckets == null ? 16 : buckets.length);
    for (int i = 0; i < count; i++) {
      int at = this == WEAK ? count - 1 - i : i; // It adds at the head of a bucket.
      fresh.put(contents.keys().get(at), contents.values().get(at));
    }
    return fresh;
  }

  /** Gives an unpublished table the contents of another. One of them is of the plain class. */
  void move(Object from, Object to, Class<?> plain) {
    for (String name : state) {
      VarHandle field = Handles.field(plain, name);
      field.set(to, (Object) field.get(from));
    }
  }

  private Object @Nullable [] buckets(Object plain) {
    return (Object[]) Handles.get(plain, state.get(0));
  }

  /** A plain table whose array will have this length. */
  private Map<Object, Object> empty(int length) {
    if (this == LINKED || this == HASH) {
      return this == LINKED ? new LinkedHashMap<>(length) : new HashMap<>(length);
    } else if (this == LEGACY || this == WEAK) {
      return this == LEGACY ? new Hashtable<>(length) : new WeakHashMap<>(length);
    }
    return this == IDENTITY
        ? new IdentityHashMap<>(length / 4)
        : new ConcurrentHashMap<>(length / 2);
  }
}
