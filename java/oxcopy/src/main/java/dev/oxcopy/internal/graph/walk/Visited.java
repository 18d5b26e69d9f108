package dev.oxcopy.internal.graph.walk;

import org.jspecify.annotations.Nullable;

/**
 * The objects that a walk has met, numbered in that order: an identity set, a queue and a record of
 * paths in one.
 *
 * <p>The hash table holds numbers, not references. References stored at random places in a big
 * array cost the collector far more than the look-up itself; here they are only ever appended.
 */
public final class Visited extends Column {
  /** What the largest table holds. */
  public static final int MAX = 800_000_000;

  /** The parent of a root. */
  public static final int NONE = -1;

  /**
   * So few objects are searched one by one. That spares a small graph the table, and its objects
   * their first identity hashes, each of which is a call into the JVM.
   */
  private static final int FEW = 16;

  /** A table of up to this many bits is small, so it grows fourfold. */
  private static final int SMALL_BITS = 15;

  /** Up to this many bits, the table and its objects are near enough to need no prefetching. */
  private static final int CACHED_BITS = 17;

  /** How many objects {@link #grow} moves at a time. */
  private static final int RUN = 128;

  /** Has no use but to keep prefetching loads from being optimized away. */
  public int prefetched;

  /** For each object: its parent's number times two, plus one for a leaf. */
  private final Ints links = new Ints();

  /** The low {@link #bits} of an entry are a number plus one, and the rest are more of the hash. */
  private int @Nullable [] table;

  /** The entry that the object of the last ticket would get, less its number. */
  private int ticketTag;

  private int bits = 5;
  private int size;

  /**
   * Says how many objects the last walk from a root of this class met. Programs walk like graphs
   * again and again, and a table that starts at the right size is never rehashed.
   */
  public void expect(int count) {
    expected = count;
    links.expected = count;
  }

  /** What to {@link #expect} next time. It is capped, so that a wrong guess costs little. */
  public int asExpectation() {
    return size <= FEW ? 0 : Math.min(size, 3 << (SMALL_BITS - 1));
  }

  public int size() {
    return size;
  }

  public int parent(int number) {
    return links.get(number) >> 1;
  }

  public boolean isLeaf(int number) {
    return (links.get(number) & 1) != 0;
  }

  /** The object's number, or if it is new, a negative ticket for {@link #add}. */
  public int find(Object object) {
    if (size <= FEW) {
      for (int number = 0; number < size; number++) {
        if (get(number) == object) {
          return number;
        }
      }
      return -1;
    }
    int hash = hash(object);
    int mask = table.length - 1;
    int tag = hash << bits;
    for (int at = hash >>> -bits; ; at = (at + 1) & mask) {
      int entry = table[at];
      if (entry == 0) {
        ticketTag = tag;
        return ~at;
      }
      if ((entry & ~mask) == tag && get((entry & mask) - 1) == object) {
        return (entry & mask) - 1;
      }
    }
  }

  /** Adds an object by the ticket that the last {@link #find} gave, and numbers it. */
  public int add(int ticket, Object object, int parent, boolean leaf) {
    int number = size++;
    append(number, object);
    links.add(parent << 1 | (leaf ? 1 : 0));
    if (number > FEW) {
      table[~ticket] = ticketTag | size;
    }
    if (size > FEW && (number == FEW || size > table.length - (table.length >> 2))) {
      grow();
    }
    return number;
  }

  /** The number of an object, which is added as a root if it is new. */
  public int numberOf(Object object) {
    int number = find(object);
    return number >= 0 ? number : add(number, object, NONE, false);
  }

  public boolean outgrewCache() {
    return bits > CACHED_BITS;
  }

  /** Loads what {@link #find} will need. Keep the result, or the compiler drops the load. */
  public int prefetch(Object object) {
    return table[hash(object) >>> -bits];
  }

  private static int hash(Object object) {
    return System.identityHashCode(object) * 0x9E3779B9;
  }

  /**
   * The hashes come from the objects again, so the old table can go before the new is filled. They
   * are fetched a run at a time, in a loop with no probing in it, so that the cache misses overlap.
   */
  private void grow() {
    bits += bits < SMALL_BITS - 1 ? 2 : 1;
    while (expected > 3 << (bits - 2)) {
      bits++;
    }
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
      for (int i = 0; i < count && outgrewCache(); i++) {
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
