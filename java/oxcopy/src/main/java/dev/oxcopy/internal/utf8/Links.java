package dev.oxcopy.internal.utf8;

import dev.oxcopy.internal.access.Downcalls;
import dev.oxcopy.internal.access.StringStorage;
import dev.oxcopy.internal.access.Unlocked;
import dev.oxcopy.internal.config.Settings;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * All that transcoding in Rust takes from the library and from the JDK.
 *
 * <p>The JIT needs these as constants, but a static initializer that fails is never run again. So
 * they are made here, where an error leaves nothing behind, and the initializers of this package
 * only take them from {@link #staged}.
 */
final class Links {
  static @Nullable Links staged;

  final StringStorage storage = StringStorage.access(MethodHandles.lookup());
  final boolean compact = storage.isLatin1("a");
  final MethodHandle adopt =
      Unlocked.constructor(MethodHandles.lookup(), String.class, byte[].class, byte.class);
  final MethodHandle hasNegatives =
      Unlocked.method(
          MethodHandles.lookup(),
          "java.lang.StringCoding",
          "hasNegatives",
          byte[].class,
          int.class,
          int.class);

  final List<String> jobBits = List.of(Utf8Natives.jobBits().split(",", -1));
  final byte[] nowhere = {};

  final int scratchInput = ((ByteBuffer) Utf8Natives.buffer(0, false)).capacity();
  final int scratchOutput = ((ByteBuffer) Utf8Natives.buffer(0, true)).capacity();
  final Slot[] slots = new Slot[Utf8Natives.slots()];
  final AtomicIntegerFieldUpdater<Slot> slotTaken =
      AtomicIntegerFieldUpdater.newUpdater(Slot.class, "taken");
  final int homeSlots =
      Integer.highestOneBit(Math.min(4 * Runtime.getRuntime().availableProcessors(), slots.length));

  // Null if calls go through JNI.
  @Nullable MethodHandle bytes;
  @Nullable MethodHandle fromChars;
  @Nullable MethodHandle toChars;

  private Links() {
    for (int index = 0; index < slots.length; index++) {
      slots[index] = new Slot(index);
    }
    if (Settings.current().textUsesDowncalls()) {
      linkDowncalls();
    }
  }

  /** Must come before any other use of a class that works with Rust. It needs the library. */
  static synchronized void stage() {
    if (staged == null) {
      staged = new Links();
    }
  }

  /** Links a function on two ranges of text. */
  static Downcalls link(String name) {
    Class<?> array = Object.class;
    Class<?>[] parameters = {int.class, array, long.class, int.class, array, long.class, int.class};
    return Downcalls.link(MethodHandles.lookup(), name, parameters);
  }

  private void linkDowncalls() {
    try {
      Downcalls transcode = link("transcode");
      fromChars = transcode.taking(char[].class, byte[].class);
      toChars = transcode.taking(byte[].class, char[].class);
      bytes = transcode.taking(byte[].class, byte[].class);
    } catch (UnsatisfiedLinkError unsupported) {
      // JNI serves instead.
    }
  }
}
