package dev.oxcopy.internal.graph.size;

import dev.oxcopy.internal.graph.walk.Visited;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stretches of memory that the buffers in one walk cover: outside the heap, or in an array of
 * which they use only a part. Bytes that several cover are charged once, to the one that starts
 * first.
 */
final class Regions {
  /** Where a region lies. */
  enum Place {
    HEAP,
    OFF_HEAP,
    /** A mapped file, which the system can page out, and which is not charged. */
    MAPPED
  }

  /** Takes the bytes that one object is charged for one of its regions. */
  interface Account {
    void charge(int owner, Place place, long bytes);
  }

  /**
   * A region of the object numbered {@code owner}.
   *
   * @param space tells apart the arrays, and the two kinds of memory outside the heap
   */
  private record Region(int space, long start, long length, int owner, Place place)
      implements Comparable<Region> {
    @Override
    public int compareTo(Region other) {
      int order = Integer.compare(space, other.space);
      order = order != 0 ? order : Long.compare(start, other.start);
      return order != 0 ? order : Long.compare(other.length, length);
    }
  }

  private final List<Region> regions = new ArrayList<>(2);

  /** The arrays that regions lie in, whose numbers are their spaces. */
  private @Nullable Visited arrays;

  void addOffHeap(int owner, long address, long length, boolean mapped) {
    Place place = mapped ? Place.MAPPED : Place.OFF_HEAP;
    regions.add(new Region(mapped ? -2 : -1, address, length, owner, place));
  }

  void addInArray(int owner, Object array, long offset, long length) {
    arrays = arrays != null ? arrays : new Visited();
    regions.add(new Region(arrays.numberOf(array), offset, length, owner, Place.HEAP));
  }

  /** Charges every region, but none in an array that the walk has counted whole. */
  void settle(Visited counted, Account account) {
    regions.sort(null);
    int space = Integer.MIN_VALUE;
    long covered = 0;
    for (Region region : regions) {
      if (region.space() != space) {
        space = region.space();
        covered = region.start();
      }
      long end = sum(region.start(), region.length());
      if (end > covered && (space < 0 || counted.find(arrays.get(space)) < 0)) {
        long fresh = Math.min(region.length(), end - Math.max(covered, region.start()));
        account.charge(region.owner(), region.place(), fresh < 0 ? region.length() : fresh);
        covered = end;
      }
    }
  }

  /** A sum that stops at the largest {@code long}, which a segment may claim as its size. */
  static long sum(long total, long bytes) {
    return total > Long.MAX_VALUE - bytes ? Long.MAX_VALUE : total + bytes;
  }
}
