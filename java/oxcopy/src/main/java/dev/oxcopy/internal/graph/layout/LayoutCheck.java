package dev.oxcopy.internal.graph.layout;

import java.lang.invoke.VarHandle;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * Confirms what raw access relies on: that a field of a reference type holds a pointer, and lies
 * apart from all others. A JVM with value classes may store such a field flat, and reading its bits
 * as a pointer would corrupt the heap.
 */
final class LayoutCheck {
  /** The collector may move an object between two readings of a pointer to it. */
  private static final int TRIES = 8;

  /** A JVM that flattens anything does so with a final field of a small value class. */
  private record Probe(
      Integer number, Object sameNumber, Optional<?> wrapper, Object sameWrapper) {}

  private LayoutCheck() {}

  /** Tries this JVM out, before any field is read as a reference. */
  static void confirmJvm() {
    Integer number = 1000;
    Optional<?> wrapper = Optional.of("");
    Object probe = new Probe(number, number, wrapper, wrapper);
    confirmPointer(probe, "number", "sameNumber");
    confirmPointer(probe, "wrapper", "sameWrapper");
  }

  /** The first field must hold the same bits as the second, which is an {@code Object}. */
  static void confirmPointer(Object probe, String typed, String untyped) {
    Object holder = Memory.escaped(probe);
    long first = Memory.offset(probe.getClass(), typed);
    long second = Memory.offset(probe.getClass(), untyped);
    for (int i = 0; i < TRIES; i++) {
      if (Memory.getInt(holder, first) == Memory.getInt(holder, second)) {
        return;
      }
      VarHandle.fullFence();
    }
    throw refusal("it does not store the field " + typed + " as a pointer");
  }

  /** Each field must be aligned, and end before the next begins. */
  static void confirmApart(Class<?> type, List<Slot> slots) {
    BitSet taken = new BitSet();
    for (Slot slot : slots) {
      int start = Math.toIntExact(slot.offset());
      int width = Geometry.width(slot.descriptor(), Memory.REFERENCE_SIZE);
      if (start < Long.BYTES || start % width != 0 || !taken.get(start, start + width).isEmpty()) {
        throw refusal(type.getName() + "." + slot.name() + " does not lie as a plain field does");
      }
      taken.set(start, start + width);
    }
  }

  static UnsupportedOperationException refusal(String reason) {
    return new UnsupportedOperationException("oxcopy can't read objects in this JVM: " + reason);
  }
}
