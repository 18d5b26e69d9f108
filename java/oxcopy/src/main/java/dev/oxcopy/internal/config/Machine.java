package dev.oxcopy.internal.config;

import java.lang.management.ManagementFactory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the defaults depend on.
 *
 * @param jdk the feature release
 * @param given the collector, or null for that of this JVM
 * @param processors as many as the container allows
 * @param cache the bytes of the last cache level, or 0 if the system doesn't tell
 * @param cpuFlags the CPU's features by their Linux names, or none if the system doesn't tell
 */
public record Machine(
    int jdk, @Nullable Collector given, int processors, long cache, List<String> cpuFlags) {
  /** The garbage collector. */
  public enum Collector {
    SERIAL,
    PARALLEL,
    G1,
    ZGC,
    SHENANDOAH,
    /** Another one, such as Epsilon. */
    OTHER,
    /** The runtime lacks {@code java.management}, so collections can't be watched either. */
    UNKNOWN
  }

  public static Machine current() {
    return new Machine(
        Runtime.version().feature(),
        null,
        Runtime.getRuntime().availableProcessors(),
        findCache(),
        findCpuFlags());
  }

  /**
   * The collector, which is looked up only when asked for. Before JDK 24 the look-up makes the JDK
   * read its security properties, after which an application can no longer choose their file.
   */
  public Collector collector() {
    return given != null ? given : findCollector();
  }

  /** Whether the JDK's own copy uses streaming stores, as it does from 2.5 MiB. */
  boolean jdkStreams() {
    return jdk >= 22 && cpuFlags.contains("avx512bw");
  }

  /** Whether the CPU can zero memory without first reading it. */
  boolean zeroesFast() {
    return cpuFlags.contains("erms");
  }

  private static List<String> findCpuFlags() {
    return List.of(SystemFiles.line("/proc/cpuinfo", "flags").split(" "));
  }

  private static Collector findCollector() {
    if (ModuleLayer.boot().findModule("java.management").isEmpty()) {
      return Collector.UNKNOWN;
    }
    String name = ManagementFactory.getGarbageCollectorMXBeans().get(0).getName();
    return switch (name.split(" ", 2)[0]) {
      case "Copy", "MarkSweepCompact" -> Collector.SERIAL;
      case "PS" -> Collector.PARALLEL;
      case "G1" -> Collector.G1;
      case "ZGC" -> Collector.ZGC;
      case "Shenandoah" -> Collector.SHENANDOAH;
      default -> Collector.OTHER;
    };
  }

  private static long findCache() {
    long largest = 0;
    for (int index = 0; ; index++) {
      String size =
          SystemFiles.line("/sys/devices/system/cpu/cpu0/cache/index" + index + "/size", "");
      if (size.isEmpty()) {
        return largest;
      }
      largest = Math.max(largest, Settings.parseSize(size.strip()));
    }
  }
}
