package dev.oxcopy.internal.utf8;

import java.nio.CharBuffer;

/**
 * Feeds text to Rust a slice at a time: by a downcall where it lies in arrays, and else through
 * {@link Scratch}. Neither pins anything.
 *
 * <p>A source or destination is an array or a buffer, of bytes or of chars, and positions count its
 * elements. A string's storage is bytes. If no scratch is free a job ends early, and the caller
 * leaves the text to Java.
 */
final class Steps {
  /** The destination of a job that only counts or validates. */
  static final byte[] NOWHERE = Links.staged.nowhere;

  static final boolean DOWNCALLS = Links.staged.bytes != null;

  private Steps() {}

  /**
   * Does a job on as much of {@code from..to} as it takes and as fits. Gives the sum of the steps.
   */
  static long all(int job, Object src, int from, int to, Object dst, int at, int room) {
    long total = Step.NONE;
    while (true) {
      int read = Step.read(total);
      int made = Step.made(total);
      long step = one(job, src, from + read, to, dst, at + made, room - made);
      total = Step.plus(total, step);
      if (isLast(step, to - from - read)) {
        return total;
      }
    }
  }

  /** The bytes that encoding would make, or -1 if the job ended early. */
  static long measure(int source, Object src, int from, int to) {
    long length = 0;
    while (from < to) {
      long step = one(Job.MEASURE | source, src, from, to, NOWHERE, 0, 0);
      if (Step.read(step) == 0) {
        return -1;
      }
      length += Step.made(step);
      from += Step.read(step);
    }
    return length;
  }

  /** As {@link #all}, into the scratch's own output, which must hold the worst case. */
  static long into(Scratch scratch, int job, Object src, int from, int to) {
    long total = Step.NONE;
    while (true) {
      int read = Step.read(total);
      int made = Step.made(total);
      long step = scratch.step(job, src, from + read, to, made, Scratch.OUTPUT - made);
      step = Step.scaled(step, shift(src), 0);
      total = Step.plus(total, step);
      if (isLast(step, to - from - read)) {
        return total;
      }
    }
  }

  /** Whether Rust can work on this memory where it lies. */
  static boolean isInPlace(Object memory) {
    return DOWNCALLS && (memory instanceof byte[] || memory instanceof char[]);
  }

  /** Turns a number of elements into bytes. */
  static int shift(Object memory) {
    return memory instanceof char[] || memory instanceof CharBuffer ? 1 : 0;
  }

  /** Does a job on one slice. */
  static long one(int job, Object src, int from, int to, Object dst, int at, int room) {
    try {
      return cross(job, src, from, to, dst, at, room);
    } catch (OutOfMemoryError e) {
      // A downcall can take a few small objects. A slot of scratch that has been used takes none.
      try {
        return throughScratch(job, src, from, to, dst, at, room);
      } catch (OutOfMemoryError again) {
        return Step.NONE;
      }
    }
  }

  private static long cross(int job, Object src, int from, int to, Object dst, int at, int room) {
    if (DOWNCALLS) {
      if (src instanceof byte[] bytes && dst instanceof byte[] out) {
        return Utf8Downcalls.step(job, bytes, from, to, out, at, room);
      } else if (src instanceof char[] chars && dst instanceof byte[] out) {
        return Utf8Downcalls.step(job, chars, from, to, out, at, room);
      } else if (src instanceof byte[] bytes && dst instanceof char[] out) {
        return Utf8Downcalls.step(job, bytes, from, to, out, at, room);
      }
    }
    return throughScratch(job, src, from, to, dst, at, room);
  }

  private static long throughScratch(
      int job, Object src, int from, int to, Object dst, int at, int room) {
    Slot slot = Scratch.claim();
    if (slot == null) {
      return Step.NONE;
    }
    try {
      Scratch scratch = slot.scratch();
      int bytes = Math.min(room, Scratch.OUTPUT >> shift(dst)) << shift(dst);
      long step = Step.scaled(scratch.step(job, src, from, to, 0, bytes), shift(src), shift(dst));
      if (dst != NOWHERE) {
        scratch.store(dst, at, Step.made(step));
      }
      return step;
    } finally {
      slot.taken = 0;
    }
  }

  /** A step that took far less than a slice has run out of room, or of whole characters. */
  private static boolean isLast(long step, int left) {
    return Step.read(step) == left || Step.read(step) < Scratch.INPUT / 4 || Step.isStopped(step);
  }
}
