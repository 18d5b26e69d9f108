package dev.oxcopy;

import dev.oxcopy.internal.graph.SizeWalk;

/** Thrown in place of a deep size that a meter's limit would make an undercount. */
public final class SizeLimitException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The way to the object that did not fit. */
  private final String path;

  /** The objects counted before it. */
  private final long count;

  /** Their bytes. */
  private final long bytes;

  SizeLimitException(SizeWalk walk) {
    super(new Footprint.Cutoff(walk.stop().limit, walk.stop().path).toString());
    path = walk.stop().path;
    count = walk.count();
    bytes = walk.bytes();
  }

  /** Returns the way to the first object that did not fit, such as {@code root.table[3].value}. */
  public String path() {
    return path;
  }

  /** Returns how many objects were counted before it. */
  public long count() {
    return count;
  }

  /** Returns the bytes of those objects. */
  public long bytes() {
    return bytes;
  }
}
