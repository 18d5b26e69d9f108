package dev.oxcopy.testing;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.Intrinsics;
import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.Oxcopy;
import dev.oxcopy.Sizes;
import dev.oxcopy.Utf8;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Makes the first call of each public class with no {@code heap} or no {@code stack} left, and
 * again as a little comes free, until it succeeds. Then all must work, the JDK too. A second
 * argument of {@code status} calls that first.
 */
public final class Cramped {
  private static final EveryCall CALLS = new EveryCall();
  private static final boolean[] DONE = new boolean[EveryCall.KINDS];
  private static Object[] ballast;

  private Cramped() {}

  public static void main(String[] args) throws IOException {
    // The JDK can't open its first jar at such a time, whoever's it is. This initializes nothing.
    Class<?>[] loaded = {
      Intrinsics.class, NativeIntrinsics.class, Utf8.class, Sizes.class, DeepCopy.class
    };
    if (args[1].equals("status")) {
      Oxcopy.status();
    }
    if (args[0].equals("heap")) {
      freeLittleByLittle();
    } else {
      dive();
    }
    for (int kind = 0; kind < loaded.length; kind++) {
      CALLS.make(kind);
    }
    Path file = Files.writeString(Files.createTempFile("cramped", null), String.format("%d", 1));
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.DELETE_ON_CLOSE)) {
      String status = Oxcopy.status().toString();
      boolean right =
          channel.map(FileChannel.MapMode.READ_ONLY, 0, 1).get() == '1'
              && status.contains("long UTF-8: in Rust")
              && status.contains("Sizes and DeepCopy: ready")
              && !status.contains("could not be linked");
      System.out.print(right ? "all set up" : status);
    }
  }

  private static void call() {
    for (int kind = 0; kind < DONE.length; kind++) {
      try {
        if (!DONE[kind]) {
          CALLS.make(kind);
          DONE[kind] = true;
        }
      } catch (VirtualMachineError noRoom) {
        // It is tried again with more.
      }
    }
  }

  private static void freeLittleByLittle() {
    Object[] spares = new Object[24];
    for (int i = 0; i < spares.length; i++) {
      spares[i] = new byte[(1 << (i / 2)) << 9];
    }
    for (int size = 1 << 16; size > 0; size /= 16) {
      try {
        while (true) {
          // Bytes, as the JVM may collect on each allocation now, and would trace every reference.
          ballast = new Object[] {ballast, size == 1 ? null : new byte[4 * size]};
        }
      } catch (OutOfMemoryError expected) {
        // Full.
      }
    }
    for (int i = 0; i < spares.length; spares[i++] = null) {
      call();
    }
    ballast = null;
  }

  private static void dive() {
    try {
      dive();
    } catch (StackOverflowError e) {
      // The end of the stack.
    }
    call();
  }
}
