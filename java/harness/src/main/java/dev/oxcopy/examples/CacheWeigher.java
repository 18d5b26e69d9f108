package dev.oxcopy.examples;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.oxcopy.Sizes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.logging.Logger;
import java.util.stream.IntStream;

/**
 * Bounds a Caffeine cache of mixed values by what they really cost. Run it with {@code ./dev
 * cacheWeigher}.
 */
public final class CacheWeigher {
  static final long BUDGET = 16 << 20;

  private static final int OFFERED = 6000;
  private static final ByteBuffer FILE = ByteBuffer.allocate(1 << 20);

  /** Every page has the same locale and logger, so no one entry pays for them. */
  private record Page(Locale locale, Logger log, List<String> lines) {}

  private CacheWeigher() {}

  /** Offers the cache far more than it has room for, and prints what it kept. */
  public static void main(String[] args) {
    Cache<String, Object> cache = filledCache();
    long weight = cache.policy().eviction().orElseThrow().weightedSize().orElseThrow();
    System.out.printf(
        "Kept %,d of %,d values: %,d of %,d bytes.%n",
        cache.estimatedSize(), OFFERED, weight, BUDGET);
    Sizes.Meter meter = Sizes.builder().skipShared().countBuffers().build();
    System.out.println("With the cache's own structures:\n" + meter.footprint(cache));
  }

  static Cache<String, Object> filledCache() {
    Cache<String, Object> cache =
        Caffeine.newBuilder()
            .maximumWeight(BUDGET)
            .weigher(CacheWeigher::weigh)
            .executor(Runnable::run)
            .build();
    for (int i = 0; i < OFFERED; i++) {
      cache.put("/item/" + i, value(i));
    }
    return cache;
  }

  private static int weigh(String key, Object value) {
    return clamp(Sizes.weight(key), Sizes.weight(value));
  }

  /** Caffeine takes an {@code int}, and a plain cast would make a huge value look small. */
  static int clamp(long keyBytes, long valueBytes) {
    long most = Integer.MAX_VALUE;
    return (int) Math.min(Math.min(keyBytes, most) + Math.min(valueBytes, most), most);
  }

  /** A page of text, an image outside the heap, or a few bytes of a file that all share. */
  private static Object value(int i) {
    return switch (i % 3) {
      case 0 -> {
        List<String> lines = IntStream.range(0, i % 400).mapToObj(n -> "line " + n).toList();
        yield new Page(Locale.FRANCE, Logger.getLogger("pages"), lines);
      }
      case 1 -> ByteBuffer.allocateDirect(32 << 10);
      default -> FILE.slice(i, 16);
    };
  }
}
