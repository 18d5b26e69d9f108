package dev.oxcopy.bench.copy;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.bench.Check;
import dev.oxcopy.bench.Size;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Copies a huge array while another thread allocates. Each collection must wait for the copy to
 * reach a safepoint, and the score is the longest that the other thread stands still.
 */
@State(Scope.Thread)
public class StallBench {
  @Param("1g")
  public String size;

  private int[] src;
  private int[] dest;

  /** The other thread. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Neighbour {
    private volatile long worst;
    private volatile boolean stop;
    private volatile Object garbage;
    private Thread thread;

    public long worstStall() {
      return worst;
    }

    @Setup(Level.Iteration)
    public void start() {
      worst = 0;
      stop = false;
      thread = new Thread(this::allocate);
      thread.start();
    }

    @TearDown(Level.Iteration)
    public void finish() throws InterruptedException {
      stop = true;
      thread.join();
      Check.that(garbage != null);
    }

    /** Allocates 256 KiB about every millisecond, as a thread that serves requests might. */
    private void allocate() {
      for (long last = System.nanoTime(); !stop; ) {
        garbage = new byte[256 << 10];
        LockSupport.parkNanos(1_000_000);
        long now = System.nanoTime();
        worst = Math.max(worst, now - last - 1_000_000);
        last = now;
      }
    }
  }

  @Setup
  public void setUp() {
    src = Samples.ints(Size.parse(size));
    dest = new int[src.length];
  }

  @TearDown
  public void check() {
    Check.that(Arrays.equals(dest, src));
  }

  @Benchmark
  public void jdk(Neighbour neighbour) {
    System.arraycopy(src, 0, dest, 0, src.length);
  }

  @Benchmark
  public void routed(Neighbour neighbour) {
    Intrinsics.arraycopy(src, 0, dest, 0, src.length);
  }

  @Benchmark
  public void slices(Neighbour neighbour) {
    JavaCopies.inSlices(src, dest, 0, src.length);
  }
}
