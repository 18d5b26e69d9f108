package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.tables.Copy;
import java.nio.Buffer;
import java.util.IdentityHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One call of a custom copier, through which it asks for its parts. This also checks what a rule
 * puts in an object's place, since the JVM does not check a raw store.
 */
final class CustomCall implements UnaryOperator<@Nullable Object> {
  private final CopyWalk walk;
  private final int whole;
  private @Nullable Thread owner = Thread.currentThread();
  private boolean askedForParts;

  CustomCall(CopyWalk walk, int whole) {
    this.walk = walk;
    this.whole = whole;
  }

  /** A result that holds none of this walk's copies is kept for the next, if there is one. */
  @Nullable Object run(CopyPlan.Custom copier) {
    Object original = walk.original(whole);
    IdentityHashMap<Object, Object> earlier = walk.findings().customCopies;
    try {
      Object copy =
          earlier.containsKey(original) ? earlier.get(original) : copier.apply(original, this);
      if (!askedForParts) {
        earlier.put(original, copy);
      }
      return copy;
    } finally {
      owner = null;
    }
  }

  @Override
  public @Nullable Object apply(@Nullable Object part) {
    if (walk.parts == null || !Thread.currentThread().equals(owner)) {
      throw new IllegalStateException("parts are copied only in the copier's call and thread");
    }
    askedForParts = true;
    return walk.parts.copy(whole, part);
  }

  static void requireFitsField(
      Copy walk, int number, Slot field, Object original, @Nullable Object replacement) {
    Object holder = walk.original(number);
    if (holder instanceof Buffer) {
      // It would go on using the old one's offsets, with no bounds check.
      throw walk.refusal(number, "what is inside a buffer can't be replaced", null);
    }
    if (field.descriptor().equals("Ljava/lang/Class;") && field.isJdkIn(holder.getClass())) {
      // A field updater, for one, writes at a raw offset in any instance of that class.
      throw walk.refusal(
          number, "a class that the JDK checks types against can't be replaced", null);
    }
    if (replacement != null && replacement.getClass() != original.getClass()) {
      Class<?> type = field.typeIn(holder.getClass());
      requireFit(walk, number, original, replacement, type != null ? type : original.getClass());
    }
  }

  static void requireFit(
      Copy walk, int holder, Object original, Object replacement, Class<?> type) {
    if (!type.isInstance(replacement)) {
      throw new ClassCastException(
          "a copier gave a "
              + replacement.getClass().getTypeName()
              + " for "
              + walk.path(holder, original)
              + ", which holds a "
              + type.getTypeName());
    }
  }
}
