package dev.oxcopy.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.Cache;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import org.junit.jupiter.api.Test;

class CacheWeigherTest {
  @Test
  void theHeapAndDirectMemoryGrowByAboutTheBudget() throws InterruptedException {
    CacheWeigher.filledCache(); // Loads the classes.
    long before = used();
    Cache<String, Object> cache = CacheWeigher.filledCache();
    // The cache's own nodes are no part of any weight.
    assertThat((double) (used() - before) / CacheWeigher.BUDGET).isBetween(0.85, 1.1);
    Reference.reachabilityFence(cache);
  }

  @Test
  void aWeightTooBigForAnIntDoesNotWrap() {
    assertThat(CacheWeigher.clamp(40, 1000)).isEqualTo(1040);
    for (long huge : new long[] {Integer.MAX_VALUE - 1, (1L << 32) + 5, Long.MAX_VALUE}) {
      assertThat(CacheWeigher.clamp(40, huge)).isEqualTo(Integer.MAX_VALUE);
    }
  }

  /** A direct buffer is freed by another thread, some time after a collection finds it dead. */
  private static long used() throws InterruptedException {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < 4; i++) {
      System.gc();
      Thread.sleep(50);
      long direct =
          ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
              .mapToLong(BufferPoolMXBean::getMemoryUsed)
              .sum();
      long heap =
          ManagementFactory.getMemoryPoolMXBeans().stream()
              .filter(pool -> pool.getCollectionUsage() != null)
              .mapToLong(pool -> pool.getCollectionUsage().getUsed())
              .sum();
      least = Math.min(least, heap + direct);
    }
    return least;
  }
}
