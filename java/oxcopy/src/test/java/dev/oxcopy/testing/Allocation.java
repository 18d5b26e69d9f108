package dev.oxcopy.testing;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Counts what code allocates once the JIT has compiled it. */
public final class Allocation {
  private Allocation() {}

  /**
   * Repeats a round until it allocates under {@code limit} bytes, or for a minute. Gives the last.
   */
  public static long settled(long limit, Runnable round) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long deadline = System.nanoTime() + 60_000_000_000L;
    while (true) {
      long before = threads.getCurrentThreadAllocatedBytes();
      round.run();
      long allocated = threads.getCurrentThreadAllocatedBytes() - before;
      if (allocated < limit || System.nanoTime() > deadline) {
        return allocated;
      }
    }
  }
}
