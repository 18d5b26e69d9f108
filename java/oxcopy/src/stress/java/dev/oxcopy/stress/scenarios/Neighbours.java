package dev.oxcopy.stress.scenarios;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.Intrinsics;
import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.Oxcopy;
import dev.oxcopy.Sizes;
import dev.oxcopy.Utf8;
import dev.oxcopy.stress.scenarios.Threads.Work;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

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
    List<Work> steps = new ArrayList<>(Collections.nCopies(4, () -> garbage = new byte[8 << 20]));
    steps.add(() -> Intrinsics.arraycopy(src, 0, dest, 0, src.length));
    steps.add(() -> NativeIntrinsics.arraycopy(src, 0, dest, 0, src.length));
    steps.add(() -> Sizes.deep(DeepCopy.of(graph)));
    steps.add(() -> Utf8.decode(Utf8.encode(text)));
    Threads.reachingRust(() -> repeat(steps, Integer.parseInt(args[0])));
    System.out.print((Oxcopy.status().copiedBytes() >> 20) + " MiB copied in Rust");
  }

  /** The threads must end first: JDK 25's Shenandoah fails allocations while the JVM exits. */
  private static void repeat(List<Work> steps, int seconds) throws InterruptedException {
    long end = System.nanoTime() + seconds * 1_000_000_000L;
    List<Thread> threads = new ArrayList<>();
    for (Work step : steps) {
      threads.add(
          Threads.platform(
              () -> {
                while (System.nanoTime() < end) {
                  step.run();
                }
              }));
    }
    Threads.join(threads);
  }
}
