package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.layout.Handles;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.sharing.Sharing;
import dev.oxcopy.internal.graph.walk.Walk;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Copies the insides of the commonest collections without recording them as visited, which is most
 * of the cost of copying an object. The result has the original's capacity, order and hashes.
 *
 * <p>Only an {@code ArrayList} refers to its array. But an iterator or an entry may refer to a
 * map's node, and if the walk meets one it starts again and copies maps node by node.
 */
@SuppressWarnings("NonApiType") // A shortcut is for one class, and not for its interface.
final class Shortcuts {
  private static final VarHandle LIST_ARRAY = Handles.field(ArrayList.class, "elementData");
  private static final VarHandle LIST_SIZE = Handles.field(ArrayList.class, "size");
  private static final VarHandle LIST_CHANGES = Handles.field(ArrayList.class, "modCount");

  private static final Class<?> NODE = Handles.jdkClass("java.util.HashMap$Node");
  private static final Class<?> LINKED_NODE = Handles.jdkClass("java.util.LinkedHashMap$Entry");
  private static final MethodHandle NEW_NODE = constructor(NODE);
  private static final MethodHandle NEW_LINKED_NODE = constructor(LINKED_NODE);
  private static final VarHandle HASH = Handles.field(NODE, "hash");
  private static final VarHandle KEY = Handles.field(NODE, "key");
  private static final VarHandle VALUE = Handles.field(NODE, "value");
  private static final VarHandle NEXT = Handles.field(NODE, "next");
  private static final VarHandle BEFORE = Handles.field(LINKED_NODE, "before");
  private static final VarHandle AFTER = Handles.field(LINKED_NODE, "after");
  private static final VarHandle TABLE = Handles.field(HashMap.class, "table");
  private static final VarHandle MAP_SIZE = Handles.field(HashMap.class, "size");
  private static final VarHandle MAP_CHANGES = Handles.field(HashMap.class, "modCount");
  private static final VarHandle HEAD = Handles.field(LinkedHashMap.class, "head");
  private static final VarHandle TAIL = Handles.field(LinkedHashMap.class, "tail");

  /** How the copying of a map's nodes ended. */
  enum Outcome {
    /** Every key is shared, so the copy finds them all. */
    SAME_KEYS,
    NEW_KEYS,
    /** A bucket is a tree, and the map must be copied node by node. */
    HAS_TREE,
    CHANGED
  }

  private Shortcuts() {}

  private static MethodHandle constructor(Class<?> node) {
    return Handles.constructor(node, int.class, Object.class, Object.class, NODE);
  }

  /** A shallow copy of an array of any kind. */
  static Object array(Object original) {
    if (original instanceof Object[] array) {
      return array.clone();
    } else if (original instanceof byte[] array) {
      return array.clone();
    } else if (original instanceof int[] array) {
      return array.clone();
    } else if (original instanceof long[] array) {
      return array.clone();
    } else if (original instanceof double[] array) {
      return array.clone();
    } else if (original instanceof char[] array) {
      return array.clone();
    } else if (original instanceof float[] array) {
      return array.clone();
    } else if (original instanceof short[] array) {
      return array.clone();
    }
    return ((boolean[]) original).clone();
  }

  /** Fills a blank list. Returns false if the original changed meanwhile. */
  static boolean list(CopyWalk walk, int number, ArrayList<?> original, ArrayList<?> copy) {
    int changes = (int) LIST_CHANGES.get(original);
    int size = (int) LIST_SIZE.get(original);
    Object[] elements = (Object[]) (Object) LIST_ARRAY.get(original);
    if (elements == null || size > elements.length) {
      return false;
    }
    // An empty array is one of two constants, which the list tells apart.
    Object[] copies = elements.length == 0 ? elements : new Object[elements.length];
    LIST_ARRAY.set(copy, copies);
    LIST_CHANGES.set(copy, changes);
    LIST_SIZE.set(copy, size);
    walk.count += elements.length == 0 ? 0 : 1;
    walk.elements(number, elements, copies, size, false);
    return (int) LIST_CHANGES.get(original) == changes;
  }

  /** Gives its nodes to a map that already has the original's size and count of changes. */
  static Outcome map(CopyWalk walk, int number, HashMap<?, ?> original, HashMap<?, ?> copy) {
    Object[] table = (Object[]) (Object) TABLE.get(original);
    int size = (int) MAP_SIZE.get(copy);
    if (table == null) {
      return size == 0 ? Outcome.SAME_KEYS : Outcome.CHANGED;
    }
    Object[] buckets = (Object[]) Array.newInstance(NODE, table.length);
    TABLE.set(copy, buckets);
    walk.count += size + 1L;
    Outcome outcome =
        original instanceof LinkedHashMap<?, ?> linked
            ? linkedNodes(walk, number, linked, (LinkedHashMap<?, ?>) copy, buckets, size)
            : nodes(walk, number, table, buckets, size);
    if (outcome == Outcome.HAS_TREE) {
      walk.count -= size + 1L;
    }
    boolean changed = (int) MAP_CHANGES.get(original) != (int) MAP_CHANGES.get(copy);
    return changed ? Outcome.CHANGED : outcome;
  }

  private static Outcome nodes(
      CopyWalk walk, int number, Object[] table, Object[] buckets, int size) {
    boolean newKeys = false;
    int left = size;
    for (int i = 0; i < table.length; i++) {
      Object last = null;
      for (Object node = table[i]; node != null; node = (Object) NEXT.get(node)) {
        if (node.getClass() != NODE || left-- == 0) {
          return node.getClass() != NODE ? Outcome.HAS_TREE : Outcome.CHANGED;
        }
        Object key = (Object) KEY.get(node);
        Object newKey = walk.element(number, key);
        Object value = walk.element(number, (Object) VALUE.get(node));
        Object fresh = newNode(false, (int) HASH.get(node), newKey, value, null);
        if (last == null) {
          buckets[i] = fresh;
        } else {
          NEXT.set(last, fresh);
        }
        last = fresh;
        newKeys |= newKey != key;
      }
    }
    return left != 0 ? Outcome.CHANGED : newKeys ? Outcome.NEW_KEYS : Outcome.SAME_KEYS;
  }

  /** The order within a bucket does not show in a linked map, so each node goes to its head. */
  private static Outcome linkedNodes(
      CopyWalk walk,
      int number,
      LinkedHashMap<?, ?> original,
      LinkedHashMap<?, ?> copy,
      Object[] buckets,
      int size) {
    boolean newKeys = false;
    int left = size;
    Object last = null;
    Object node = (Object) HEAD.get(original);
    for (; node != null; node = (Object) AFTER.get(node)) {
      if (node.getClass() != LINKED_NODE || left-- == 0) {
        return node.getClass() != LINKED_NODE ? Outcome.HAS_TREE : Outcome.CHANGED;
      }
      Object key = (Object) KEY.get(node);
      Object newKey = walk.element(number, key);
      Object value = walk.element(number, (Object) VALUE.get(node));
      int hash = (int) HASH.get(node);
      int bucket = hash & (buckets.length - 1);
      Object fresh = newNode(true, hash, newKey, value, buckets[bucket]);
      buckets[bucket] = fresh;
      BEFORE.set(fresh, last);
      if (last == null) {
        HEAD.set(copy, fresh);
      } else {
        AFTER.set(last, fresh);
      }
      last = fresh;
      newKeys |= newKey != key;
    }
    TAIL.set(copy, last);
    return left != 0 ? Outcome.CHANGED : newKeys ? Outcome.NEW_KEYS : Outcome.SAME_KEYS;
  }

  private static Object newNode(
      boolean linked,
      int hash,
      @Nullable Object key,
      @Nullable Object value,
      @Nullable Object next) {
    try {
      return linked
          ? (Object) NEW_LINKED_NODE.invokeExact(hash, key, value, next)
          : (Object) NEW_NODE.invokeExact(hash, key, value, next);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  /** The step of a path from a list to one of its elements. */
  static String step(ArrayList<?> list, Object child) {
    return Walk.indexStep((Object[]) (Object) LIST_ARRAY.get(list), child);
  }

  /** The step of a path from a map to one of its keys or values. */
  static String step(HashMap<?, ?> map, Object child) {
    Object[] table = (Object[]) (Object) TABLE.get(map);
    int left = (int) MAP_SIZE.get(map);
    for (int i = 0; table != null && i < table.length; i++) {
      Object node = table[i];
      for (; node != null && left-- > 0; node = (Object) NEXT.get(node)) {
        Map.Entry<?, ?> entry = (Map.Entry<?, ?>) node;
        if (entry.getValue() == child || entry.getKey() == child) {
          return entryStep(entry.getKey(), child);
        }
      }
    }
    return "[?]";
  }

  /** The step to a key, or else to the value that it has. */
  static String entryStep(@Nullable Object key, Object child) {
    return key == child ? ".(key)" : "[" + label(key) + "]";
  }

  /** It runs no code of the user's, which a collection's {@code toString} would. */
  private static String label(@Nullable Object key) {
    if (key instanceof Enum<?> constant) {
      return constant.name();
    } else if (key != null
        && !(Types.isJdk(key.getClass()) && Sharing.isSharedByJdk(key.getClass()))) {
      return "?";
    }
    String text = key instanceof String ? "\"" + key + "\"" : String.valueOf(key);
    return text.length() <= 60 ? text : text.substring(0, 60) + "...";
  }
}
