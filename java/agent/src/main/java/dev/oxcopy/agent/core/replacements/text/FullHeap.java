package dev.oxcopy.agent.core.replacements.text;

import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.config.Settings;
import org.jspecify.annotations.Nullable;

/**
 * The library declines in silence when a downcall finds the heap full, and has next to no other
 * reason to decline a lenient one. An error makes the hook say so, as it hands over to the JDK.
 */
final class FullHeap {
  private static final boolean DOWNCALLS = Settings.current().textUsesDowncalls();

  /** Made now, as there will be no heap to make it with. */
  @SuppressWarnings("StaticAssignmentOfThrowable")
  private static final OutOfMemoryError ERROR =
      new OutOfMemoryError("no heap for a call into Rust");

  static {
    // Links the call while there is heap for that.
    Headroom.hasHeap();
  }

  private FullHeap() {}

  /** Returns the library's result, unless that is a refusal for want of heap. */
  static <T> @Nullable T check(@Nullable T result, boolean strict) {
    if (result == null && !strict && DOWNCALLS && !Headroom.hasHeap()) {
      throw ERROR;
    }
    return result;
  }
}
