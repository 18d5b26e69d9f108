package dev.oxcopy.internal.utf8;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * A claim on one slot of the native library's scratch memory, for one call.
 *
 * <p>Java does the copying in and out. So nothing is pinned, and a buffer that is closed or
 * unmapped meanwhile makes the JDK throw, where it would crash native code.
 *
 * <p>A source or destination here is a {@code byte[]} or a {@code ByteBuffer}. Each step reads as
 * much of {@code from..to} as fits, and returns what {@link #read} and {@link #made} take apart.
 */
final class Utf8Scratch implements AutoCloseable {
  static final int SLICE = Utf8Natives.sliceBytes();

  private static final int INPUT = Utf8Natives.inputOffset();

  /** As in Rust. */
  static final int SLOTS = 256;

  /** Threads start their search within these, so the rest are touched only when all are taken. */
  private static final int HOME_SLOTS =
      Math.min(Integer.highestOneBit(4 * Runtime.getRuntime().availableProcessors()), SLOTS);

  /** Keeps each flag on a pair of cache lines of its own. */
  private static final int STRIDE = 32;

  private static final AtomicIntegerArray TAKEN = new AtomicIntegerArray((SLOTS + 1) * STRIDE);

  /** Each is made and read under its flag. */
  private static final Utf8Scratch[] POOL = new Utf8Scratch[SLOTS];

  private final int slot;
  private final ByteBuffer memory;

  private Utf8Scratch(int slot) {
    this.slot = slot;
    memory = (ByteBuffer) Utf8Natives.buffer(slot);
  }

  /** Never waits: returns null if every slot is taken. */
  static Utf8Scratch claim() {
    int home = (int) Thread.currentThread().getId() & (HOME_SLOTS - 1);
    return tryTake(home) ? taken(home) : search(home);
  }

  @Override
  public void close() {
    release(slot);
  }

  /** Bytes of input that a step took. It leaves a character that the slice cut. */
  static int read(long step) {
    return (int) step;
  }

  /** Bytes when encoding, and chars when decoding. */
  static int made(long step) {
    return (int) (step >>> 32) & Integer.MAX_VALUE;
  }

  /** Whether a decoded char is beyond Latin1. */
  static boolean isWide(long step) {
    return step < 0;
  }

  long encode(byte[] value, int from, int to, boolean latin1) {
    return Utf8Natives.encode(slot, load(value, from, to), latin1, to - from > SLICE);
  }

  /** As {@link #encode}, with no output. */
  long measure(byte[] value, int from, int to, boolean latin1) {
    return Utf8Natives.measure(slot, load(value, from, to), latin1, to - from > SLICE);
  }

  /** The output is Latin1 if that is asked for and the step is not wide, and else UTF16. */
  long decode(Object src, int from, int to, boolean latin1) {
    return Utf8Natives.decode(slot, load(src, from, to), latin1, to - from > SLICE);
  }

  /** Foretells {@link #decode}, rightly if the whole text is valid. */
  long survey(Object src, int from, int to) {
    return Utf8Natives.survey(slot, load(src, from, to));
  }

  /** Returns the bytes read, or -1 if they are malformed. */
  int validate(Object src, int from, int to) {
    return Utf8Natives.validate(slot, load(src, from, to), to - from > SLICE);
  }

  /** Copies out the last step's output. */
  void store(Object dst, int offset, int length) {
    if (dst instanceof byte[] array) {
      memory.get(0, array, offset, length);
    } else {
      ((ByteBuffer) dst).put(offset, memory, 0, length);
    }
  }

  private int load(Object src, int from, int to) {
    int length = Math.min(to - from, SLICE);
    if (src instanceof byte[] array) {
      memory.put(INPUT, array, from, length);
    } else {
      memory.put(INPUT, (ByteBuffer) src, from, length);
    }
    return length;
  }

  private static Utf8Scratch search(int home) {
    for (int i = 1; i < SLOTS; i++) {
      int slot = home ^ i;
      if (TAKEN.get(flag(slot)) == 0 && tryTake(slot)) {
        return taken(slot);
      }
    }
    return null;
  }

  private static Utf8Scratch taken(int slot) {
    if (POOL[slot] == null) {
      try {
        POOL[slot] = new Utf8Scratch(slot);
      } catch (Error e) {
        release(slot);
        throw e;
      }
    }
    return POOL[slot];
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
