package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.tables.Copy;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** Checks what a rule puts in an object's place, since the JVM does not check a raw store. */
final class Replacements {
  private Replacements() {}

  static void requireFitsField(
      Copy walk,
      int number,
      CopyPlan plan,
      Slot field,
      Object original,
      @Nullable Object replacement) {
    Object holder = walk.visited.get(number);
    if (holder instanceof Buffer) {
      // It would go on using the old one's offsets, with no bounds check.
      throw walk.refusal(number, "what is inside a buffer can't be replaced", null);
    }
    if (field.descriptor().equals("Ljava/lang/Class;")
        && Types.isJdk(field.declaredIn(holder.getClass()))) {
      // A field updater, for one, writes at a raw offset in any instance of that class.
      throw walk.refusal(
          number, "a class that the JDK checks types against can't be replaced", null);
    }
    if (replacement != null && replacement.getClass() != original.getClass()) {
      Class<?> type = plan.shape.typeOf(holder.getClass(), field);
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
