package dev.oxcopy.internal.utf8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/**
 * A claim on one slot of the native library's scratch memory, for one call.
 *
 * <p>Java does the copying in and out. So nothing is pinned, and a buffer that is closed or
 * unmapped meanwhile makes the JDK throw, where it would crash native code.
 *
 * <p>A source or destination is an array or a buffer, of bytes or of chars.
 */
final class Scratch implements AutoCloseable {
  static final int SLOTS = Utf8Natives.slots();

  /** The most bytes of input in one step. */
  static final int INPUT = ((ByteBuffer) Utf8Natives.buffer(0, false)).capacity();

  /** The bytes of output that steps can leave one after another. */
  static final int OUTPUT = ((ByteBuffer) Utf8Natives.buffer(0, true)).capacity();

  /** Threads start their search within these, so the rest are touched only when all are taken. */
  private static final int HOME_SLOTS =
      Integer.highestOneBit(Math.min(4 * Runtime.getRuntime().availableProcessors(), SLOTS));

  /** Keeps each flag on a pair of cache lines of its own. */
  private static final int STRIDE = 32;

  private static final AtomicIntegerArray TAKEN = new AtomicIntegerArray((SLOTS + 1) * STRIDE);

  /** Each is made and read under its flag. */
  private static final @Nullable Scratch[] POOL = new Scratch[SLOTS];

  private final int slot;
  private final ByteBuffer input;
  private final ByteBuffer output;
  private final CharBuffer inputChars;
  private final CharBuffer outputChars;

  private Scratch(int slot) {
    this.slot = slot;
    input = (ByteBuffer) Utf8Natives.buffer(slot, false);
    output = (ByteBuffer) Utf8Natives.buffer(slot, true);
    inputChars = input.order(ByteOrder.nativeOrder()).asCharBuffer();
    outputChars = output.order(ByteOrder.nativeOrder()).asCharBuffer();
  }

  /** Never waits: returns null if every slot is taken. */
  static @Nullable Scratch claim() {
    int home = (int) Thread.currentThread().getId() & (HOME_SLOTS - 1);
    return tryTake(home) ? taken(home) : search(home);
  }

  @Override
  public void close() {
    release(slot);
  }

  /**
   * Does a job on as much of {@code from..to} as the input holds, into {@code room} bytes of the
   * output from {@code at}. The step counts bytes.
   */
  long step(int job, Object src, int from, int to, int at, int room) {
    int shift = Steps.shift(src);
    int length = Math.min(to - from, INPUT >> shift);
    if (src instanceof byte[] array) {
      input.put(0, array, from, length);
    } else if (src instanceof char[] array) {
      inputChars.put(0, array, from, length);
    } else if (src instanceof ByteBuffer buffer) {
      input.put(0, buffer, from, length);
    } else {
      inputChars.put(0, (CharBuffer) src, from, length);
    }
    int all = job | Job.STABLE_INPUT | Job.PRIVATE_OUTPUT | (length < to - from ? Job.MORE : 0);
    return Utf8Natives.step(all, slot, length << shift, at, room);
  }

  /** Copies out the first {@code count} bytes or chars of the output. */
  void store(Object dst, int offset, int count) {
    if (dst instanceof byte[] array) {
      output.get(0, array, offset, count);
    } else if (dst instanceof char[] array) {
      outputChars.get(0, array, offset, count);
    } else if (dst instanceof ByteBuffer buffer) {
      buffer.put(offset, output, 0, count);
    } else {
      ((CharBuffer) dst).put(offset, outputChars, 0, count);
    }
  }

  /** The first {@code length} bytes of the output, in a new array. */
  byte[] take(int length) {
    byte[] bytes = new byte[length];
    output.get(0, bytes);
    return bytes;
  }

  private static @Nullable Scratch search(int home) {
    for (int i = 1; i < SLOTS; i++) {
      int slot = (home + i) % SLOTS;
      if (TAKEN.get(flag(slot)) == 0 && tryTake(slot)) {
        return taken(slot);
      }
    }
    return null;
  }

  private static Scratch taken(int slot) {
    Scratch scratch = POOL[slot];
    if (scratch == null) {
      try {
        scratch = new Scratch(slot);
      } catch (Error e) {
        release(slot);
        throw e;
      }
      POOL[slot] = scratch;
    }
    return scratch;
  }

  private static boolean tryTake(int slot) {
    return TAKEN.compareAndSet(flag(slot), 0, 1);
  }

  private static void release(int slot) {
    TAKEN.setRelease(flag(slot), 0);
  }

  /** The first line is left to the array's length, which every thread reads. */
  private static int flag(int slot) {
    return (slot + 1) * STRIDE;
  }
}
