package dev.oxcopy.internal.graph;

import org.jspecify.annotations.Nullable;

/** Ends a copy. The public class turns it into a {@code DeepCopyException}. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  public final String path;

  Refusal(Object object, String path, String reason, @Nullable Throwable cause) {
    super(
        "can't copy the " + object.getClass().getTypeName() + " at " + path + ": " + reason,
        cause,
        false,
        false);
    this.path = path;
  }
}
