package dev.oxcopy;

import dev.oxcopy.internal.graph.tables.Refusal;

/**
 * Thrown when a graph can't be copied: it holds a resource or a held lock, passes the limit,
 * changed meanwhile, or has a hash table that would not find its keys. The message names the object
 * and the way past it. The original is unharmed, and nothing of the copy is left.
 */
public final class DeepCopyException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The way to the object at fault. */
  private final String path;

  DeepCopyException(Refusal refusal) {
    super(refusal.getMessage(), refusal.getCause());
    path = refusal.path;
  }

  /** {@return the way to the object at fault, such as {@code root.workers[2].thread}} */
  public String path() {
    return path;
  }
}
