package dev.oxcopy.internal.graph.tables;

import dev.oxcopy.internal.graph.layout.Types;
import org.jspecify.annotations.Nullable;

/** Ends a copy. The public class turns it into a {@code DeepCopyException}. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  public final String path;

  public Refusal(Object object, String path, String reason, @Nullable Throwable cause) {
    super(
        "can't copy the " + object.getClass().getTypeName() + " at " + path + ": " + reason,
        cause,
        false,
        false);
    this.path = path;
  }

  /** The class, or else its nearest supertype, as a user's code can name it. */
  public static String nameOf(Class<?> type) {
    for (Class<?> at : Types.supertypes(type)) {
      if (at != Object.class && isNameable(at)) {
        return at.getCanonicalName();
      }
    }
    return type.getName();
  }

  public static boolean isNameable(Class<?> type) {
    try {
      return Types.isNameable(type) && type.getCanonicalName() != null;
    } catch (LinkageError outerClassMissing) {
      return false;
    }
  }
}
