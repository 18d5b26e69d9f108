package dev.oxcopy.stress.scenarios;

import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.Oxcopy;
import dev.oxcopy.Status;
import java.util.List;

/** Threads whose first failure ends the JVM with an error. */
final class Threads {
  /** What a thread does. */
  interface Work {
    void run() throws Exception;
  }

  private Threads() {}

  static Thread platform(Work work) {
    Thread thread = new Thread(strict(work));
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** A platform thread on JDK 17. */
  static Thread virtual(Work work) throws ReflectiveOperationException {
    if (Runtime.version().feature() < 21) {
      return platform(work);
    }
    return (Thread)
        Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, strict(work));
  }

  static void forever(Work step) {
    platform(
        () -> {
          while (true) {
            step.run();
          }
        });
  }

  static void join(List<Thread> threads) throws InterruptedException {
    for (Thread thread : threads) {
      thread.join();
    }
  }

  /** Throws unless text reaches Rust during {@code work}, and a copy still does after it. */
  static void reachingRust(Work work) throws Exception {
    Status before = Oxcopy.status();
    work.run();
    long copied = Oxcopy.status().copiedBytes();
    byte[] big = new byte[1 << 20];
    NativeIntrinsics.arraycopy(big, 0, big, 1 << 19, 1 << 19);
    Status after = Oxcopy.status();
    if (after.copiedBytes() == copied || after.utf8Bytes() == before.utf8Bytes()) {
      throw new AssertionError("Rust was left out: " + after);
    }
  }

  private static Runnable strict(Work work) {
    return () -> {
      try {
        work.run();
      } catch (Throwable e) {
        e.printStackTrace();
        Runtime.getRuntime().halt(1);
      }
    };
  }
}
