package dev.oxcopy.internal.graph;

/** Leaves a walk or a {@code forEach} early. It has no stack trace, and never reaches a user. */
final class Unwind extends RuntimeException {
  private static final long serialVersionUID = 1;

  Unwind() {
    super(null, null, false, false);
  }
}
