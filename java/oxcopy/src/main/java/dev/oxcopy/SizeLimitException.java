package dev.oxcopy;

import dev.oxcopy.internal.graph.size.SizeWalk;

/**
 * Thrown in place of a size that would be too low, because the walk was cut short: by a meter's
 * limit, or because another thread kept extending a chain ahead of it.
 */
public final class SizeLimitException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The way to the object that did not fit. */
  private final String path;

  /** The objects counted before it. */
  private final long count;

  /** Their bytes. */
  private final long bytes;

  SizeLimitException(SizeWalk walk) {
    super(String.valueOf(Footprint.cutoffOf(walk)));
    path = walk.stop().path;
    count = walk.count();
    bytes = walk.bytes();
  }

  /** {@return the way to the first object that did not fit, such as {@code root.table[3].value}} */
  public String path() {
    return path;
  }

  /** {@return how many objects were counted before it} */
  public long count() {
    return count;
  }

  /** {@return the bytes of those objects} */
  public long bytes() {
    return bytes;
  }
}
