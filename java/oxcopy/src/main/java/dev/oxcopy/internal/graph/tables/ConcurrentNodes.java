package dev.oxcopy.internal.graph.tables;

import static java.lang.invoke.MethodType.methodType;

import dev.oxcopy.internal.graph.layout.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The entries of a {@code ConcurrentHashMap} with the hashes that they are filed under. Reading
 * them, and filing their copies under the same hashes, calls no method of a key.
 */
public final class ConcurrentNodes {
  private static final Class<?> NODE =
      Handles.jdkClass("java.util.concurrent.ConcurrentHashMap$Node");
  private static final MethodHandle NEW_NODE =
      Handles.constructor(NODE, int.class, Object.class, Object.class, NODE);
  private static final MethodHandle KEYS =
      Handles.method(ConcurrentHashMap.class, "keys", methodType(Enumeration.class));
  private static final VarHandle HASH = Handles.field(NODE, "hash");
  private static final VarHandle TABLE = Handles.field(ConcurrentHashMap.class, "table");
  private static final VarHandle COUNT = Handles.field(ConcurrentHashMap.class, "baseCount");
  private static final VarHandle THRESHOLD = Handles.field(ConcurrentHashMap.class, "sizeCtl");
  private static final VarHandle LAST_NODE =
      Handles.field(
          Handles.jdkClass("java.util.concurrent.ConcurrentHashMap$KeyIterator"), "lastReturned");

  /** The map itself turns a bucket of more entries than this into a tree. */
  private static final int LONGEST_BUCKET = 8;

  private final List<Map.Entry<?, ?>> nodes;
  private final int buckets;

  /** Whether a bucket is too long to be left as a list. */
  public final boolean crowded;

  public ConcurrentNodes(ConcurrentHashMap<?, ?> map) {
    nodes = read(map);
    buckets = (Object) TABLE.getAcquire(map) instanceof Object[] table ? table.length : 0;
    int[] hashes = new int[nodes.size()];
    Arrays.setAll(hashes, i -> (int) HASH.get(nodes.get(i)));
    Arrays.sort(hashes);
    int[] lengths = new int[buckets];
    boolean twins = false;
    boolean crowded = false;
    for (int i = 0; i < hashes.length; i++) {
      twins |= i > 0 && hashes[i] == hashes[i - 1];
      crowded |= ++lengths[hashes[i] & (buckets - 1)] > LONGEST_BUCKET;
    }
    this.crowded = crowded;
    if (twins) {
      // A key that is removed and put back meanwhile is read twice. Keep the ones that last.
      Set<Object> lasting = Copy.identitySet();
      read(map).forEach(node -> lasting.add(node.getKey()));
      nodes.removeIf(node -> !lasting.remove(node.getKey()));
    }
  }

  private static List<Map.Entry<?, ?>> read(ConcurrentHashMap<?, ?> map) {
    List<Map.Entry<?, ?>> nodes = new ArrayList<>();
    try {
      for (Enumeration<?> keys = (Enumeration<?>) KEYS.invokeExact(map); keys.hasMoreElements(); ) {
        keys.nextElement();
        nodes.add((Map.Entry<?, ?>) (Object) LAST_NODE.get(keys));
      }
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
    return nodes;
  }

  /** Keys and values, alternating. */
  public Object[] contents() {
    Object[] contents = new Object[2 * nodes.size()];
    for (int i = 0; i < nodes.size(); i++) {
      contents[2 * i] = nodes.get(i).getKey();
      contents[2 * i + 1] = nodes.get(i).getValue();
    }
    return contents;
  }

  /**
   * Gives a blank map the copies of the {@link #contents}, in as many buckets as the original has.
   */
  public void file(Object copy, Object[] contents) {
    Object[] table = buckets == 0 ? null : (Object[]) Array.newInstance(NODE, buckets);
    try {
      for (int i = nodes.size() - 1; i >= 0; i--) {
        int hash = (int) HASH.get(nodes.get(i));
        int at = hash & (buckets - 1);
        table[at] =
            (Object) NEW_NODE.invokeExact(hash, contents[2 * i], contents[2 * i + 1], table[at]);
      }
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
    TABLE.set(copy, (Object) table);
    COUNT.set(copy, (long) nodes.size());
    THRESHOLD.set(copy, buckets - buckets / 4);
  }
}
