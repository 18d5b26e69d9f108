package dev.oxcopy.internal.utf8;

import java.nio.BufferOverflowException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Has Rust encode a whole text: a string's storage or a {@code char[]}. {@code options} are the
 * {@link Job} bits that say which, and whether to be strict.
 *
 * <p>Each method declines if a strict job meets an error, if no scratch is free, or if another
 * thread changed the text after it was measured.
 */
final class Encoding {
  static final int DECLINED = -1;

  /** Up to this many bytes, a second call to measure costs more than a spare array and a copy. */
  private static final int SHORT = 384;

  private Encoding() {}

  /** Returns null to decline. */
  static byte @Nullable [] toArray(int options, Object src, int from, int to) {
    int job = Job.ENCODE | Job.PRIVATE_OUTPUT | options;
    long worst = worstCase(options, src, to - from);
    if (!Steps.isInPlace(src)) {
      if (worst <= Scratch.OUTPUT) {
        return throughScratch(job, src, from, to);
      }
    } else if (worst <= SHORT) {
      byte[] spare = new byte[(int) worst];
      long step = Steps.one(job, src, from, to, spare, 0, spare.length);
      return Step.read(step) == to - from ? Arrays.copyOf(spare, Step.made(step)) : null;
    }
    return measured(options, src, from, to);
  }

  /**
   * Gives the number of bytes written, or {@link #DECLINED}.
   *
   * @throws BufferOverflowException if they don't fit; nothing is then written
   */
  static int into(int options, Object src, int from, int to, Object dst, int at, int room) {
    if (worstCase(options, src, to - from) > room) {
      long length = Steps.measure(options, src, from, to);
      if (length < 0) {
        return DECLINED;
      } else if (length > room) {
        throw new BufferOverflowException();
      }
    }
    long step = Steps.all(Job.ENCODE | Job.MEASURED | options, src, from, to, dst, at, room);
    return Step.read(step) == to - from ? Step.made(step) : DECLINED;
  }

  private static byte @Nullable [] measured(int options, Object src, int from, int to) {
    long length = Steps.measure(options, src, from, to);
    if (length < 0) {
      return null;
    }
    byte[] utf8 = JdkTranscoder.allocate(length);
    int job = Job.ENCODE | Job.PRIVATE_OUTPUT | Job.MEASURED | options;
    long step = Steps.all(job, src, from, to, utf8, 0, utf8.length);
    return Step.read(step) == to - from && Step.made(step) == length ? utf8 : null;
  }

  private static byte @Nullable [] throughScratch(int job, Object src, int from, int to) {
    Slot slot = Scratch.claim();
    if (slot == null) {
      return null;
    }
    try {
      Scratch scratch = slot.scratch();
      long step = Steps.into(scratch, job, src, from, to);
      return Step.read(step) == to - from ? scratch.take(Step.made(step)) : null;
    } finally {
      slot.taken = 0;
    }
  }

  private static long worstCase(int options, Object src, int length) {
    return (options & Job.LATIN1) != 0 ? 2L * length : ((3L * length) << Steps.shift(src)) >> 1;
  }
}
