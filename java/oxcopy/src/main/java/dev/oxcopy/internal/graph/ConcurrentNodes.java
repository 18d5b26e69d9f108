package dev.oxcopy.internal.graph;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The entries of a {@code ConcurrentHashMap} with the hashes that they are filed under. Reading
 * them, and filing their copies under the same hashes, calls no method of a key.
 */
final class ConcurrentNodes {
  private static final Class<?> MAP = ConcurrentHashMap.class;
  private static final Class<?> NODE = Unlocked.jdkClass(MAP.getName() + "$Node");
  private static final long HASH = Member.of(NODE, "hash").offset('I');
  private static final long KEY = Member.of(NODE, "key").offset('L');
  private static final long VALUE = Member.of(NODE, "val").offset('L');
  private static final long NEXT = Member.of(NODE, "next").offset('L');

  private final List<Map.Entry<?, ?>> nodes;

  /**
   * Those that a second reading found too. A node is never put back, so they were all in at once.
   */
  private final Set<Object> lasting = Collections.newSetFromMap(new IdentityHashMap<>());

  ConcurrentNodes(Object map) {
    nodes = read(map);
    lasting.addAll(read(map));
  }

  private static List<Map.Entry<?, ?>> read(Object map) {
    List<Map.Entry<?, ?>> nodes = new ArrayList<>();
    Enumeration<?> keys = ((ConcurrentHashMap<?, ?>) HashTable.CONCURRENT.plain(map)).keys();
    Member last = Member.named(keys, "lastReturned");
    while (keys.hasMoreElements()) {
      keys.nextElement();
      nodes.add((Map.Entry<?, ?>) last.get(keys));
    }
    return nodes;
  }

  /** Keys that the map held together. */
  List<Object> lastingKeys() {
    return nodes.stream().filter(lasting::contains).<Object>map(Map.Entry::getKey).toList();
  }

  /** Keys and values, alternating. */
  Object[] contents() {
    Object[] contents = new Object[2 * nodes.size()];
    for (int i = 0; i < nodes.size(); i++) {
      contents[2 * i] = nodes.get(i).getKey();
      contents[2 * i + 1] = nodes.get(i).getValue();
    }
    return contents;
  }

  /**
   * The hash of each entry.
   *
   * @throws ConcurrentModificationException if a key may have been read twice, because it was
   *     removed and put back meanwhile
   */
  int[] hashes() {
    int[] hashes = new int[nodes.size()];
    Map<Integer, Object> first = new HashMap<>();
    for (int i = 0; i < hashes.length; i++) {
      Object node = nodes.get(i);
      hashes[i] = Unlocked.getInt(node, HASH);
      Object twin = first.putIfAbsent(hashes[i], node);
      if (twin != null && !(lasting.contains(twin) && lasting.contains(node))) {
        throw new ConcurrentModificationException();
      }
    }
    return hashes;
  }

  /** Gives an unpublished map these contents, in as many buckets as the original has. */
  static void file(Object original, Object copy, Object[] contents, int[] hashes) {
    Member table = Member.of(MAP, "table");
    int length = table.get(original) instanceof Object[] old ? old.length : 16;
    Object[] buckets = (Object[]) Array.newInstance(NODE, length);
    for (int i = hashes.length - 1; i >= 0; i--) {
      Object node = Unlocked.allocate(NODE);
      int bucket = hashes[i] & (length - 1);
      Unlocked.putInt(node, HASH, hashes[i]);
      Unlocked.putReference(node, KEY, contents[2 * i]);
      Unlocked.putReference(node, VALUE, contents[2 * i + 1]);
      Unlocked.putReference(node, NEXT, buckets[bucket]);
      buckets[bucket] = node;
    }
    Object filled = new ConcurrentHashMap<>();
    table.set(filled, buckets);
    Member.of(MAP, "baseCount").setBits(filled, hashes.length);
    Member.of(MAP, "sizeCtl").setBits(filled, length - length / 4);
    HashTable.CONCURRENT.replaceContents(copy, filled);
  }
}
