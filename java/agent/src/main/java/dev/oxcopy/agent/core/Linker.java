package dev.oxcopy.agent.core;

import dev.oxcopy.agent.Startup;
import dev.oxcopy.internal.config.Headroom;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The thread that loads the library, and links and tests each replacement. It has a whole stack and
 * holds no lock of the application's. No hook serves it but the one that it is testing, so the work
 * of linking can't need a hook in turn.
 */
final class Linker implements Runnable {
  /** An application's thread waits no longer, as it may hold a lock that linking needs. */
  private static final long PATIENCE_MILLIS = 2000;

  /**
   * The JDK's classes with a static initializer that a late job would be the first to use. Another
   * thread could fill the heap just then, and the application would lose the class for good.
   */
  private static final List<String> NEEDED_LATER =
      List.of(
          "java.lang.CharacterData00",
          "java.lang.CharacterData01",
          "java.lang.invoke.VarForm",
          "java.lang.invoke.VarHandleByteArrayAsLongs$ArrayHandle",
          "java.lang.invoke.VarHandles",
          "java.nio.DirectCharBufferU",
          "java.nio.HeapByteBufferR",
          "java.util.concurrent.atomic.AtomicIntegerFieldUpdater$AtomicIntegerFieldUpdaterImpl",
          "sun.nio.cs.Surrogate$Parser",
          "sun.nio.cs.US_ASCII$Encoder");

  /** Started at once: later there may be no memory, stack or permission for that. */
  final Thread thread = Startup.thread(this, "oxcopy-agent");

  /** The first is running. The list is its own lock. */
  private final List<Runnable> jobs = new ArrayList<>();

  /** Loads what {@link #runForCaller} needs, which must not happen inside a hook. */
  static void prepare() {
    isInJdksLinking();
    Headroom.hasStackForSlices();
    for (String name : NEEDED_LATER) {
      try {
        Class.forName(name, true, null);
      } catch (ClassNotFoundException e) {
        // Then no job can need it.
      }
    }
  }

  /** Queues a job, unless it is queued already. */
  boolean submit(Runnable job) {
    synchronized (jobs) {
      jobs.notifyAll();
      return !jobs.contains(job) && jobs.add(job);
    }
  }

  /** Waits until every job so far is done. */
  void awaitAll() {
    await(Long.MAX_VALUE);
  }

  /**
   * Runs a job for a thread that is inside a hook, if this is a safe moment. That thread waits, so
   * that it neither fills the heap meanwhile nor gets its work done without the replacement.
   */
  void runForCaller(Runnable job) {
    if (Headroom.hasStackForSlices() && Headroom.hasHeap() && !isInJdksLinking() && submit(job)) {
      await(PATIENCE_MILLIS);
    }
  }

  private void await(long millis) {
    long start = System.nanoTime();
    boolean interrupted = false;
    synchronized (jobs) {
      for (long left = millis; left > 0 && !jobs.isEmpty(); ) {
        try {
          // Parking instead could use up a permit that the application has given this thread.
          jobs.wait(left);
        } catch (InterruptedException e) {
          interrupted = true;
        }
        left = millis - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Whether this thread is loading, linking or initializing something that a job could need. */
  private static boolean isInJdksLinking() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String type = frame.getClassName();
      String method = frame.getMethodName();
      if ("java.base".equals(frame.getModuleName())
          && (method.equals("<clinit>")
              || method.equals("loadClass")
              || (type.startsWith("java.lang.invoke.") && !type.endsWith(".MethodHandle")))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void run() {
    while (true) {
      try {
        runNext();
      } catch (InterruptedException | RuntimeException | Error e) {
        // An application may interrupt every thread. A job that met a full heap is asked for again.
      }
    }
  }

  private void runNext() throws InterruptedException {
    Runnable job;
    synchronized (jobs) {
      while (jobs.isEmpty()) {
        jobs.wait();
      }
      job = jobs.get(0);
    }
    try {
      job.run();
    } finally {
      synchronized (jobs) {
        jobs.remove(0);
        jobs.notifyAll();
      }
    }
  }
}
