package dev.oxcopy.internal.utf8;

import dev.oxcopy.internal.access.Downcalls;
import dev.oxcopy.internal.access.Unlocked;
import java.lang.invoke.MethodHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Hands one slice of a string to Rust: by a downcall where it lies, and else through {@link
 * Scratch}. Neither pins anything. Positions are in bytes. An array that is read must be one that
 * nothing writes, and one that is written must be new.
 */
final class StringSteps {
  /** The result if no scratch is free, or a downcall found the heap full. */
  static final long NONE = -1;

  private static final @Nullable MethodHandle DOWNCALL = StringLinks.staged.downcall;

  /** The most bytes in one step: at most some tens of microseconds. */
  static final int SLICE = DOWNCALL != null ? 64 << 10 : Scratch.INPUT;

  /** A search copies all of a slice to scratch however soon it ends, so its slices start small. */
  static final int FIRST_SEARCH_SLICE = DOWNCALL != null ? SLICE : 2 << 10;

  private StringSteps() {}

  /** For a job with no second range. */
  static long scan(int job, byte[] text, int from, int length, int argument) {
    return step(job, text, from, length, Steps.NOWHERE, 0, 0, false, argument);
  }

  /** For a job that reads {@code count} bytes of a second array. */
  static long compare(int job, byte[] text, int from, int length, byte[] other, int at, int count) {
    return step(job, text, from, length, other, at, count, false, count);
  }

  /** For a job that writes as many bytes into {@code result}. */
  static long change(
      int job, byte[] text, int from, int length, byte[] result, int at, int argument) {
    return step(job, text, from, length, result, at, length, true, argument);
  }

  /**
   * Changes a whole text in one call, if it would be copied to scratch anyway. Gives the text
   * itself if nothing changes, and null unless the result is whole and of the same form.
   */
  static byte @Nullable [] changeAtOnce(int op, byte[] text, boolean latin1, int argument) {
    Slot slot = DOWNCALL != null || text.length > SLICE ? null : Scratch.claim();
    if (slot == null) {
      return null;
    }
    try {
      Scratch scratch = slot.scratch();
      long step = scratch.stringStep(StringOp.on(op, latin1), text, 0, text.length, argument);
      int flags = StringOp.flags(step);
      if ((flags & StringOp.STOPPED) != 0 || StringOp.narrows(latin1, flags)) {
        return null;
      }
      return (flags & StringOp.DIFFERS) == 0 ? text : scratch.take(text.length);
    } finally {
      slot.taken = 0;
    }
  }

  private static long step(
      int job,
      byte[] text,
      int from,
      int length,
      byte[] second,
      int at,
      int count,
      boolean writes,
      int argument) {
    Objects.checkFromIndexSize(from, length, text.length);
    Objects.checkFromIndexSize(at, count, second.length);
    if (DOWNCALL != null) {
      try {
        return Downcalls.checked(
            (long)
                DOWNCALL.invokeExact(job, text, (long) from, length, second, (long) at, argument));
      } catch (OutOfMemoryError e) {
        return NONE;
      } catch (Throwable e) {
        throw Unlocked.unchecked(e);
      }
    }
    Slot slot = Scratch.claim();
    if (slot == null) {
      return NONE;
    }
    try {
      Scratch scratch = slot.scratch();
      if (!writes && count > 0) {
        scratch.load(second, at, count);
      }
      long step = scratch.stringStep(job, text, from, length, argument);
      if (writes) {
        scratch.store(second, at, StringOp.offset(step));
      }
      return step;
    } finally {
      slot.taken = 0;
    }
  }
}
