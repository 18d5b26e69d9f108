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
  /** The two spaces outside the heap. A mapped file can be paged out, and is not charged. */
  static final int MAPPED = -2;

  static final int OFF_HEAP = -1;

  /** A region of the object numbered {@code owner}. */
  private record Region(int space, long start, long length, int owner)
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

  void add(int owner, @Nullable Object array, long start, long length, boolean mapped) {
    arrays = arrays != null || array == null ? arrays : new Visited();
    int space = array != null ? arrays.numberOf(array) : mapped ? MAPPED : OFF_HEAP;
    regions.add(new Region(space, start, length, owner));
  }

  /** Charges every region, but none in an array that the walk has counted whole. */
  void settle(SizeWalk walk) {
    regions.sort(null);
    int space = Integer.MIN_VALUE;
    long covered = 0;
    for (Region region : regions) {
      if (region.space() != space) {
        space = region.space();
        covered = region.start();
      }
      long end = sum(region.start(), region.length());
      if (end > covered && (space < 0 || walk.visited.find(arrays.get(space)) < 0)) {
        long fresh = Math.min(region.length(), end - Math.max(covered, region.start()));
        walk.charge(region.owner(), space, fresh < 0 ? region.length() : fresh);
        covered = end;
      }
    }
  }

  /** A sum that stops at the largest {@code long}, which a segment may claim as its size. */
  static long sum(long total, long bytes) {
    return total > Long.MAX_VALUE - bytes ? Long.MAX_VALUE : total + bytes;
  }
}
