package dev.oxcopy.internal.graph;

import java.lang.invoke.MethodHandle;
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
  private static final long LIST_ARRAY = Member.of(ArrayList.class, "elementData").offset('[');
  private static final long LIST_SIZE = Member.of(ArrayList.class, "size").offset('I');
  private static final long LIST_CHANGES = Member.of(ArrayList.class, "modCount").offset('I');

  private static final Class<?> NODE = Unlocked.jdkClass("java.util.HashMap$Node");
  private static final Class<?> LINKED_NODE = Unlocked.jdkClass("java.util.LinkedHashMap$Entry");
  private static final MethodHandle NEW_NODE = constructor(NODE);
  private static final MethodHandle NEW_LINKED_NODE = constructor(LINKED_NODE);
  private static final long HASH = Member.of(NODE, "hash").offset('I');
  private static final long KEY = Member.of(NODE, "key").offset('L');
  private static final long VALUE = Member.of(NODE, "value").offset('L');
  private static final long NEXT = Member.of(NODE, "next").offset('L');
  private static final long BEFORE = Member.of(LINKED_NODE, "before").offset('L');
  private static final long AFTER = Member.of(LINKED_NODE, "after").offset('L');
  private static final long TABLE = Member.of(HashMap.class, "table").offset('[');
  private static final long MAP_SIZE = Member.of(HashMap.class, "size").offset('I');
  private static final long MAP_CHANGES = Member.of(HashMap.class, "modCount").offset('I');
  private static final long HEAD = Member.of(LinkedHashMap.class, "head").offset('L');
  private static final long TAIL = Member.of(LinkedHashMap.class, "tail").offset('L');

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
    return Unlocked.constructor(node, int.class, Object.class, Object.class, NODE);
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
    int changes = Unlocked.getInt(original, LIST_CHANGES);
    int size = Unlocked.getInt(original, LIST_SIZE);
    Object[] elements = (Object[]) Unlocked.getReference(original, LIST_ARRAY);
    if (elements == null || size > elements.length) {
      return false;
    }
    // An empty array is one of two constants, which the list tells apart.
    Object[] copies = elements.length == 0 ? elements : new Object[elements.length];
    Unlocked.putReference(copy, LIST_ARRAY, copies);
    Unlocked.putInt(copy, LIST_CHANGES, changes);
    Unlocked.putInt(copy, LIST_SIZE, size);
    walk.count(elements.length == 0 ? 0 : 1);
    walk.elements(number, elements, copies, size, false);
    return Unlocked.getInt(original, LIST_CHANGES) == changes;
  }

  /** Gives its nodes to a map that already has the original's size and count of changes. */
  static Outcome map(CopyWalk walk, int number, HashMap<?, ?> original, HashMap<?, ?> copy) {
    Object[] table = (Object[]) Unlocked.getReference(original, TABLE);
    int size = Unlocked.getInt(copy, MAP_SIZE);
    if (table == null) {
      return size == 0 ? Outcome.SAME_KEYS : Outcome.CHANGED;
    }
    Object[] buckets = (Object[]) Array.newInstance(NODE, table.length);
    Unlocked.putReference(copy, TABLE, buckets);
    walk.count(size + 1L);
    Outcome outcome =
        original instanceof LinkedHashMap<?, ?> linked
            ? linkedNodes(walk, number, linked, (LinkedHashMap<?, ?>) copy, buckets, size)
            : nodes(walk, number, table, buckets, size);
    if (outcome == Outcome.HAS_TREE) {
      walk.count(-size - 1L);
    }
    boolean changed = Unlocked.getInt(original, MAP_CHANGES) != Unlocked.getInt(copy, MAP_CHANGES);
    return changed ? Outcome.CHANGED : outcome;
  }

  private static Outcome nodes(
      CopyWalk walk, int number, Object[] table, Object[] buckets, int size) {
    boolean newKeys = false;
    int left = size;
    for (int i = 0; i < table.length; i++) {
      Object last = null;
      for (Object node = table[i]; node != null; node = Unlocked.getReference(node, NEXT)) {
        if (node.getClass() != NODE || left-- == 0) {
          return node.getClass() != NODE ? Outcome.HAS_TREE : Outcome.CHANGED;
        }
        Object key = Unlocked.getReference(node, KEY);
        Object newKey = walk.element(number, key);
        Object value = walk.element(number, Unlocked.getReference(node, VALUE));
        Object fresh = newNode(false, Unlocked.getInt(node, HASH), newKey, value, null);
        if (last == null) {
          buckets[i] = fresh;
        } else {
          Unlocked.putReference(last, NEXT, fresh);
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
    Object node = Unlocked.getReference(original, HEAD);
    for (; node != null; node = Unlocked.getReference(node, AFTER)) {
      if (node.getClass() != LINKED_NODE || left-- == 0) {
        return node.getClass() != LINKED_NODE ? Outcome.HAS_TREE : Outcome.CHANGED;
      }
      Object key = Unlocked.getReference(node, KEY);
      Object newKey = walk.element(number, key);
      Object value = walk.element(number, Unlocked.getReference(node, VALUE));
      int hash = Unlocked.getInt(node, HASH);
      int bucket = hash & (buckets.length - 1);
      Object fresh = newNode(true, hash, newKey, value, buckets[bucket]);
      buckets[bucket] = fresh;
      Unlocked.putReference(fresh, BEFORE, last);
      Unlocked.putReference(last == null ? copy : last, last == null ? HEAD : AFTER, fresh);
      last = fresh;
      newKeys |= newKey != key;
    }
    Unlocked.putReference(copy, TAIL, last);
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
      throw Unlocked.unchecked(e);
    }
  }

  /** The step of a path from a list to one of its elements. */
  static String step(ArrayList<?> list, Object child) {
    return Walk.indexStep((Object[]) Unlocked.getReference(list, LIST_ARRAY), child);
  }

  /** The step of a path from a map to one of its keys or values. */
  static String step(HashMap<?, ?> map, Object child) {
    Object[] table = (Object[]) Unlocked.getReference(map, TABLE);
    int left = Unlocked.getInt(map, MAP_SIZE);
    for (int i = 0; table != null && i < table.length; i++) {
      Object node = table[i];
      for (; node != null && left-- > 0; node = Unlocked.getReference(node, NEXT)) {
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
        && !(JdkTypes.isJdk(key.getClass()) && JdkTypes.isShared(key.getClass()))) {
      return "?";
    }
    String text = key instanceof String ? "\"" + key + "\"" : String.valueOf(key);
    return text.length() <= 60 ? text : text.substring(0, 60) + "...";
  }
}
