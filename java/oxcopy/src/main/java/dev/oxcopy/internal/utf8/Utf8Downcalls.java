package dev.oxcopy.internal.utf8;

import dev.oxcopy.internal.access.Downcalls;
import dev.oxcopy.internal.access.Unlocked;
import java.lang.invoke.MethodHandle;
import java.util.Objects;

/** The downcall that works on text where it lies in the heap. It checks both ranges for Rust. */
final class Utf8Downcalls {
  /** Bytes of input between two chances for a safepoint: at most a fifth of a millisecond. */
  private static final int SLICE = 64 << 10;

  private static final MethodHandle BYTES = Links.staged.bytes;
  private static final MethodHandle FROM_CHARS = Links.staged.fromChars;
  private static final MethodHandle TO_CHARS = Links.staged.toChars;

  private Utf8Downcalls() {}

  /** Does a job on a slice from the start of {@code from..to}. */
  static long step(int job, byte[] src, int from, int to, byte[] dst, int at, int room) {
    Objects.checkFromToIndex(from, to, src.length);
    Objects.checkFromIndexSize(at, room, dst.length);
    int length = Math.min(to - from, SLICE);
    try {
      return Downcalls.checked(
          (long)
              BYTES.invokeExact(
                  more(job, length < to - from), src, (long) from, length, dst, (long) at, room));
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
  }

  /** The same from chars, which the step counts as such. */
  static long step(int job, char[] src, int from, int to, byte[] dst, int at, int room) {
    Objects.checkFromToIndex(from, to, src.length);
    Objects.checkFromIndexSize(at, room, dst.length);
    int length = Math.min(to - from, SLICE / 2);
    try {
      long step =
          (long)
              FROM_CHARS.invokeExact(
                  more(job, length < to - from), src, 2L * from, 2 * length, dst, (long) at, room);
      return Step.scaled(Downcalls.checked(step), 1, 0);
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
  }

  /** The same to chars. */
  static long step(int job, byte[] src, int from, int to, char[] dst, int at, int room) {
    Objects.checkFromToIndex(from, to, src.length);
    Objects.checkFromIndexSize(at, room, dst.length);
    int length = Math.min(to - from, SLICE);
    int bytes = 2 * Math.min(room, 2 * SLICE);
    try {
      long step =
          (long)
              TO_CHARS.invokeExact(
                  more(job, length < to - from), src, (long) from, length, dst, 2L * at, bytes);
      return Step.scaled(Downcalls.checked(step), 0, 1);
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
  }

  private static int more(int job, boolean more) {
    return more ? job | Job.MORE : job;
  }
}
