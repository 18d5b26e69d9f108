package dev.oxcopy.internal.copy;

import dev.oxcopy.internal.access.Unlocked;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.config.SystemFiles;
import java.lang.invoke.MethodHandles;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;

/**
 * Whether the JDK may be about to need a {@code System.gc()}, which before JDK 21 a pin makes it
 * drop. {@code allocateDirect} and {@code FileChannel.map} each ask for one when they run out, to
 * free the buffers that are garbage, and fail if that did not help.
 */
final class OffHeapUse {
  /** With no more than this part of a limit in use, a collection could free no more either. */
  private static final int SHARE = 16;

  /** Linux's default for {@code vm.max_map_count}. */
  private static final long ASSUMED_MAPPINGS = 65_530;

  private final long directBytes = directLimit() / SHARE;
  private final long mappings = mappingLimit() / SHARE;

  /** A sixteenth of the smallest address space that a 64-bit Linux gives a process. */
  private final long mappedBytes = (1L << 39) / SHARE;

  /** An array, so that asking allocates nothing. */
  private final BufferPoolMXBean[] pools =
      ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).toArray(new BufferPoolMXBean[0]);

  boolean isHigh() {
    for (BufferPoolMXBean pool : pools) {
      long bytes = pool.getTotalCapacity();
      if (pool.getName().equals("direct")
          ? bytes > directBytes
          : bytes > mappedBytes || pool.getCount() > mappings) {
        return true;
      }
    }
    return false;
  }

  private static long directLimit() {
    try {
      return (long)
          Unlocked.method(MethodHandles.lookup(), "jdk.internal.misc.VM", "maxDirectMemory")
              .invokeExact();
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
  }

  private static long mappingLimit() {
    long limit = Settings.parseSize(SystemFiles.line("/proc/sys/vm/max_map_count", ""));
    return limit >= 0 ? limit : ASSUMED_MAPPINGS;
  }
}
