package dev.oxcopy.internal.utf8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One slot of the native library's scratch memory, which a thread claims for one call.
 *
 * <p>Java does the copying in and out. So nothing is pinned, and a buffer that is closed or
 * unmapped meanwhile makes the JDK throw, where it would crash native code.
 *
 * <p>A source or destination is an array or a buffer, of bytes or of chars.
 */
final class Scratch {
  /** The most bytes of input in one step. */
  static final int INPUT = Links.staged.scratchInput;

  /** The bytes of output that steps can leave one after another. */
  static final int OUTPUT = Links.staged.scratchOutput;

  private static final Slot[] SLOTS = Links.staged.slots;
  private static final AtomicIntegerFieldUpdater<Slot> TAKEN = Links.staged.slotTaken;

  /** Threads start their search within these, so the rest are touched only when all are taken. */
  private static final int HOME_SLOTS = Links.staged.homeSlots;

  private final int slot;
  private final ByteBuffer input;
  private final ByteBuffer output;
  private final CharBuffer inputChars;
  private final CharBuffer outputChars;

  Scratch(int slot) {
    this.slot = slot;
    input = (ByteBuffer) Utf8Natives.buffer(slot, false);
    output = (ByteBuffer) Utf8Natives.buffer(slot, true);
    inputChars = input.order(ByteOrder.nativeOrder()).asCharBuffer();
    outputChars = output.order(ByteOrder.nativeOrder()).asCharBuffer();
  }

  /**
   * Never waits: returns null if every slot is taken. Nothing is called once the claim is made, so
   * the caller always gets to clear {@link Slot#taken}.
   */
  static @Nullable Slot claim() {
    int home = (int) Thread.currentThread().getId() & (HOME_SLOTS - 1);
    Slot slot = SLOTS[home];
    return TAKEN.compareAndSet(slot, 0, 1) ? slot : search(home);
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

  /** Does a {@link StringOp} on a range that the input holds. The output is its second range. */
  long stringStep(int job, byte[] text, int from, int length, int argument) {
    input.put(0, text, from, length);
    return Utf8Natives.stringStep(job, slot, length, argument);
  }

  /** Copies bytes into the output, for a job that reads it. */
  void load(byte[] bytes, int from, int length) {
    output.put(0, bytes, from, length);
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

  private static @Nullable Slot search(int home) {
    for (int i = 1; i < SLOTS.length; i++) {
      Slot slot = SLOTS[(home + i) % SLOTS.length];
      if (slot.taken == 0 && TAKEN.compareAndSet(slot, 0, 1)) {
        return slot;
      }
    }
    return null;
  }
}
