package dev.oxcopy.stress.scenarios;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.Intrinsics;
import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.Oxcopy;
import dev.oxcopy.Sizes;
import dev.oxcopy.Utf8;

/**
 * Four threads allocate 8 MiB at a time in a heap that always has room, while others use each
 * public class. Any {@link OutOfMemoryError} is a false one.
 */
public final class Neighbours {
  private static volatile Object garbage;

  private Neighbours() {}

  public static void main(String[] args) throws Exception {
    byte[] src = new byte[16 << 20];
    byte[] dest = new byte[src.length];
    String text = "한글 é".repeat(50_000);
    Object[] graph = {new long[50_000], new StringBuilder(text)};
    Threads.reachingRust(
        () -> {
          Threads.forever(() -> Intrinsics.arraycopy(src, 0, dest, 0, src.length));
          Threads.forever(() -> NativeIntrinsics.arraycopy(src, 0, dest, 0, src.length));
          for (int i = 0; i < 4; i++) {
            Threads.forever(() -> garbage = new byte[8 << 20]);
          }
          Threads.forever(() -> Sizes.deep(DeepCopy.of(graph)));
          Threads.forever(() -> Utf8.decode(Utf8.encode(text)));
          Thread.sleep(1000L * Integer.parseInt(args[0]));
        });
    System.out.print((Oxcopy.status().copiedBytes() >> 20) + " MiB copied in Rust");
  }
}
