package dev.oxcopy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.testing.Fork;
import dev.oxcopy.testing.WholeShifts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Copies in JVMs whose heap is very small or very big. */
@Tag(Fork.TAG)
class HeapPressureTest {
  /**
   * Some threads copy while four allocate, in a heap that always has room. Prints how many
   * allocations failed, and how many bytes Rust copied.
   */
  public static final class Neighbours {
    private static volatile Object garbage;

    public static void main(String[] args) throws InterruptedException {
      Oxcopy.status();
      long end = System.nanoTime() + Long.parseLong(args[0]) * 1_000_000_000L;
      AtomicInteger failures = new AtomicInteger();
      byte[] src = new byte[32 << 20];
      byte[] dest = new byte[src.length];
      Runnable copy = () -> Intrinsics.arraycopy(src, 0, dest, 0, src.length);
      Runnable inRust = () -> NativeIntrinsics.arraycopy(src, 0, dest, 0, src.length);
      copy.run();
      List<Thread> threads = new ArrayList<>();
      for (int i = 0; i < 4 + Integer.parseInt(args[1]); i++) {
        Runnable work = i < 4 ? () -> garbage = new byte[8 << 20] : i % 2 == 0 ? copy : inRust;
        threads.add(new Thread(() -> repeat(work, end, failures)));
      }
      threads.forEach(Thread::start);
      for (Thread thread : threads) {
        thread.join();
      }
      System.out.print(failures + " " + Oxcopy.status().copiedBytes());
    }

    private static void repeat(Runnable work, long end, AtomicInteger failures) {
      while (System.nanoTime() < end) {
        try {
          work.run();
        } catch (OutOfMemoryError e) {
          failures.incrementAndGet();
        }
      }
    }
  }

  /** Copies to, from and across the 2 GiB mark of a {@code long[]}. */
  public static final class PastTwoGibibytes {
    public static void main(String[] args) {
      int mark = 1 << 28;
      int count = 3 << 20;
      long[] huge = new long[mark + count + 9];
      long[] values = new Random(1).longs(count).toArray();
      NativeIntrinsics.arraycopy(values, 0, huge, mark + 9, count);
      NativeIntrinsics.arraycopy(huge, mark + 9, huge, mark - 100, count);
      Intrinsics.arraycopy(huge, mark - 100, huge, mark + 1, count);
      System.out.print(
          Arrays.equals(values, NativeIntrinsics.copyOfRange(huge, mark + 1, mark + 1 + count)));
    }
  }

  /** On 17 and 21 this heap gives about a false error a second with {@code oxcopy.pins=always}. */
  @ParameterizedTest
  @ValueSource(strings = {"G1", "Parallel"})
  void copyingNeverStarvesAnotherThreadsAllocation(String collector) {
    List<String> flags = List.of("-XX:+Use" + collector + "GC", "-Xms160m", "-Xmx160m");
    assertThat(Fork.run(Neighbours.class, flags, "2", "2").success()).matches("0 [1-9]\\d+");
  }

  @ParameterizedTest
  @ValueSource(strings = {"heap", "stack"})
  void aShiftIsWholeOrNotBegun(String lacking) {
    String flags =
        "-XX:+UseG1GC -Xmx64m -Xss256k -XX:-UseGCOverheadLimit"
            + " -Doxcopy.copy.nativeFrom=256k -Doxcopy.copy.slice=256k";
    assertThat(Fork.run(WholeShifts.class, List.of(flags.split(" ")), lacking).success())
        .matches("[1-9]\\d+ whole, 0 broken");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-Xshare:auto", "-Xcheck:jni"})
  void offsetsPastTwoGibibytesAreRight(String flag) {
    assertThat(
            Fork.run(PastTwoGibibytes.class, List.of("-XX:+UseG1GC", "-Xmx2500m", flag)).success())
        .endsWith("true");
  }
}
