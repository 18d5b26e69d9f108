package dev.oxcopy.internal.copy;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Keeps pins from causing errors under a collector that skips a collection while an array is
 * pinned.
 *
 * <p>An allocation fails when pins have put off three collections in a row. A collection that was
 * put off runs as the last pin is released. So if only one thread pins at a time, that thread sees
 * each such collection, and can keep all pins away until the allocation has long been served.
 *
 * <p>Before JDK 21 a skipped {@code System.gc()} is not repeated, so there no pin is allowed while
 * the JDK {@link OffHeapUse may need one}.
 */
final class PinGuard {
  /** Time outside collections: a long pause must not use up the rest. */
  private static final long REST_MILLIS = 200;

  private static final AtomicIntegerFieldUpdater<PinGuard> TAKEN =
      AtomicIntegerFieldUpdater.newUpdater(PinGuard.class, "taken");

  private final @Nullable OffHeapUse offHeap;
  private final GarbageCollectorMXBean[] collectors =
      ManagementFactory.getGarbageCollectorMXBeans().toArray(new GarbageCollectorMXBean[0]);

  /**
   * 1 while held. It is freed by a store, as any call could overflow the stack and leave it held.
   */
  volatile int taken;

  // Only the thread that holds `taken` touches these.
  private long collectionsBefore;
  private boolean resting;
  private long restStart;

  PinGuard(int jdk) {
    offHeap = jdk < 21 ? new OffHeapUse() : null;
  }

  /**
   * Never waits. If it returns true, make one pin, call {@link #afterPin} and clear {@link #taken}.
   */
  boolean tryAcquire() {
    if (!TAKEN.compareAndSet(this, 0, 1)) {
      return false;
    }
    boolean granted = false;
    try {
      resting = resting && runningMillis() - restStart < REST_MILLIS;
      collectionsBefore = collections();
      granted = !resting && (offHeap == null || !offHeap.isHigh());
      return granted;
    } finally {
      if (!granted) {
        taken = 0;
      }
    }
  }

  void afterPin() {
    if (collections() != collectionsBefore) {
      resting = true;
      restStart = runningMillis();
    }
  }

  private long collections() {
    long count = 0;
    for (GarbageCollectorMXBean collector : collectors) {
      count += collector.getCollectionCount();
    }
    return count;
  }

  private long runningMillis() {
    long millis = System.nanoTime() / 1_000_000;
    for (GarbageCollectorMXBean collector : collectors) {
      millis -= collector.getCollectionTime();
    }
    return millis;
  }
}
