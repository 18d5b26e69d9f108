package dev.oxcopy.internal.graph;

import java.util.Arrays;

/**
 * The objects that a walk has met, numbered in that order: an identity set, a queue and a record of
 * paths in one.
 *
 * <p>The hash table holds numbers, not references. References stored at random places in a big
 * array cost the collector far more than the look-up itself; here they are only ever appended.
 */
final class Visited {
  /** What the largest table holds. */
  static final int MAX = 800_000_000;

  /** The parent of a root. */
  static final int NONE = -1;

  private static final int FIRST_BITS = 5;

  /** A table of up to this many bits is small, so it grows faster and needs no prefetching. */
  private static final int SMALL_BITS = 13;

  /** How many objects {@link #grow} moves at a time. */
  private static final int RUN = 128;

  /** Has no use but to keep prefetching loads from being optimized away. */
  int prefetched;

  private final Column objects = new Column();

  /** For each object, in a column's chunks: its parent's number times two, plus one for a leaf. */
  private int[][] links = {new int[Column.FIRST]};

  /** The low {@link #bits} of an entry are a number plus one, and the rest are more of the hash. */
  private int[] table = new int[1 << FIRST_BITS];

  private int bits = FIRST_BITS;
  private int size;

  int size() {
    return size;
  }

  Object get(int number) {
    return objects.get(number);
  }

  int parent(int number) {
    return link(number) >> 1;
  }

  boolean isLeaf(int number) {
    return (link(number) & 1) != 0;
  }

  private int link(int number) {
    return links[number >>> Column.SHIFT][number & Column.MASK];
  }

  /** The object's number, or if it is new, a negative ticket for {@link #add}. */
  int find(Object object) {
    int hash = hash(object);
    int mask = table.length - 1;
    int tag = hash << bits;
    for (int at = hash >>> -bits; ; at = (at + 1) & mask) {
      int entry = table[at];
      if (entry == 0) {
        return ~at;
      }
      if ((entry & ~mask) == tag && get((entry & mask) - 1) == object) {
        return (entry & mask) - 1;
      }
    }
  }

  /** Adds an object by the ticket that it was given since the last addition, and numbers it. */
  int add(int ticket, Object object, int parent, boolean leaf) {
    int number = size++;
    objects.append(number, object);
    appendLink(number, parent << 1 | (leaf ? 1 : 0));
    table[~ticket] = hash(object) << bits | size;
    if (size > table.length - (table.length >> 2)) {
      grow();
    }
    return number;
  }

  boolean outgrewCache() {
    return bits > SMALL_BITS;
  }

  /** Loads what {@link #find} will need. Keep the result, or the compiler drops the load. */
  int prefetch(Object object) {
    return table[hash(object) >>> -bits];
  }

  private static int hash(Object object) {
    return System.identityHashCode(object) * 0x9E3779B9;
  }

  private void appendLink(int number, int link) {
    int chunk = number >>> Column.SHIFT;
    int at = number & Column.MASK;
    if (at == 0 && chunk > 0) {
      links = chunk < links.length ? links : Arrays.copyOf(links, 2 * chunk);
      links[chunk] = new int[Column.MASK + 1];
    } else if (at == links[chunk].length) {
      links[chunk] = Arrays.copyOf(links[chunk], Column.GROWTH * at);
    }
    links[chunk][at] = link;
  }

  /**
   * The hashes come from the objects again, so the old table can go before the new is filled. They
   * are fetched a run at a time, in a loop with no probing in it, so that the cache misses overlap.
   */
  private void grow() {
    bits += bits < SMALL_BITS ? 2 : 1;
    int[] grown = new int[1 << bits];
    table = grown;
    int mask = grown.length - 1;
    int[] hashes = new int[Math.min(size, RUN)];
    for (int first = 0; first < size; first += RUN) {
      int count = Math.min(RUN, size - first);
      for (int i = 0; i < count; i++) {
        hashes[i] = hash(get(first + i));
      }
      int sum = 0;
      for (int i = 0; i < count; i++) {
        sum += grown[hashes[i] >>> -bits];
      }
      prefetched += sum;
      for (int i = 0; i < count; i++) {
        int at = hashes[i] >>> -bits;
        while (grown[at] != 0) {
          at = (at + 1) & mask;
        }
        grown[at] = hashes[i] << bits | (first + i + 1);
      }
    }
  }
}
