package dev.oxcopy.internal.utf8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Has Rust decode a whole text, in a {@code byte[]} or a {@code ByteBuffer}, to a string with the
 * coder that the JDK would give it.
 *
 * <p>Another thread may be changing the bytes, so the coder always follows from the reading that
 * made the chars. Each method returns null to decline: if a strict job meets an error, if no
 * scratch is free, or if two readings disagree.
 */
final class Decoding {
  /** Up to this many bytes, a second call to survey costs more than a spare array and a copy. */
  private static final int SHORT = 256;

  /**
   * The array for longer text is not grown but dropped, as both would take more heap than the JDK
   * does.
   */
  private static final int MAX_GROWN = 256 << 10;

  private Decoding() {}

  static @Nullable String toString(Object src, int from, int to, boolean strict) {
    int job = Job.DECODE | Job.PRIVATE_OUTPUT | Job.strictIf(strict);
    int length = to - from;
    if (!Steps.isInPlace(src)) {
      if (length <= Scratch.OUTPUT / 2) {
        return throughScratch(job, src, from, to);
      }
    } else if (length <= SHORT) {
      byte[] spare = new byte[2 * length];
      long step = Steps.one(job | narrowest() | Job.WIDEN, src, from, to, spare, 0, spare.length);
      return Step.read(step) == length ? adopt(Arrays.copyOf(spare, Step.made(step)), step) : null;
    }
    return surveyed(job, src, from, to);
  }

  private static @Nullable String throughScratch(int job, Object src, int from, int to) {
    Slot slot = Scratch.claim();
    if (slot == null) {
      return null;
    }
    try {
      Scratch scratch = slot.scratch();
      // Rust can change the coder by itself only within one slice.
      boolean oneSlice = to - from <= Scratch.INPUT;
      long step =
          Steps.into(scratch, job | narrowest() | (oneSlice ? Job.WIDEN : 0), src, from, to);
      if (!oneSlice && Strings.COMPACT && Step.isStopped(step)) {
        step = Steps.into(scratch, job, src, from, to);
        if (!Step.isWide(step)) {
          return null;
        }
      }
      return Step.read(step) == to - from ? adopt(scratch.take(Step.made(step)), step) : null;
    } finally {
      slot.taken = 0;
    }
  }

  /** Counts first, so that valid text is decoded straight into an array of the right size. */
  private static @Nullable String surveyed(int job, Object src, int from, int to) {
    long chars = 0;
    boolean latin1 = Strings.COMPACT;
    for (int at = from; at < to; ) {
      long step = Steps.one(Job.SURVEY, src, at, to, Steps.NOWHERE, 0, 0);
      if (step == Step.NONE) {
        return null;
      }
      chars += Step.made(step);
      latin1 &= !Step.isWide(step);
      at += Step.read(step);
    }
    int expected = (int) Math.min(chars, to - from);
    // Each attempt is a call of its own, so that its array is garbage before the next one
    // allocates.
    String s =
        latin1
            ? narrow(job | Job.MEASURED, src, from, to, expected)
            : wide(job | Job.MEASURED, src, from, to, expected);
    // Errors can make more chars than were counted, and wider ones.
    boolean retries = s == null && (job & Job.STRICT) == 0;
    return retries ? wide(job | Job.MEASURED, src, from, to, to - from) : s;
  }

  private static @Nullable String narrow(int job, Object src, int from, int to, int expected) {
    byte[] value = new byte[expected];
    long step = Steps.all(job | Job.LATIN1, src, from, to, value, 0, expected);
    return Step.read(step) == to - from && Step.made(step) == expected
        ? Strings.adopt(value, true)
        : null;
  }

  /**
   * Nothing here trusts {@code expected}: the text may be malformed, or changed since the survey.
   */
  private static @Nullable String wide(int job, Object src, int from, int to, int expected) {
    byte[] value = JdkTranscoder.allocate(2L * expected);
    long step = Steps.all(job, src, from, to, value, 0, value.length);
    int rest = from + Step.read(step);
    if (rest < to && !Step.isStopped(step) && to - from <= MAX_GROWN) {
      int made = Step.made(step);
      value = Arrays.copyOf(value, made + 2 * (to - rest));
      step = Step.plus(step, Steps.all(job, src, rest, to, value, made, value.length - made));
    }
    if (Step.read(step) < to - from || (Strings.COMPACT && !Step.isWide(step))) {
      return null;
    }
    int size = Step.made(step);
    return Strings.adopt(size == value.length ? value : Arrays.copyOf(value, size), false);
  }

  /** Tries Latin1 first, where strings can be that. */
  private static int narrowest() {
    return Strings.COMPACT ? Job.LATIN1 : 0;
  }

  private static String adopt(byte[] value, long step) {
    return Strings.adopt(value, Strings.COMPACT && !Step.isWide(step));
  }
}
