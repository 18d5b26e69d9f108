package dev.oxcopy.internal.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.util.List;

/**
 * What the defaults depend on.
 *
 * @param jdk the feature release
 * @param processors as many as the container allows
 * @param cache the bytes of the last cache level, or 0 if the system doesn't tell
 * @param cpuFlags the CPU's features by their Linux names, or none if the system doesn't tell
 */
public record Machine(int jdk, int processors, long cache, List<String> cpuFlags) {
  public static Machine current() {
    return new Machine(
        Runtime.version().feature(),
        Runtime.getRuntime().availableProcessors(),
        findCache(),
        findCpuFlags());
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
    return List.of(line("/proc/cpuinfo", "flags").split(" "));
  }

  private static long findCache() {
    long largest = 0;
    for (int index = 0; ; index++) {
      String size = line("/sys/devices/system/cpu/cpu0/cache/index" + index + "/size", "");
      if (size.isEmpty()) {
        return largest;
      }
      largest = Math.max(largest, Settings.parseSize(size.strip()));
    }
  }

  /**
   * The first line that starts with {@code prefix}. It is empty if there is none, or no file.
   * {@code Files} would take a direct buffer, and keep it, out of what the application may have.
   */
  private static String line(String path, String prefix) {
    try (BufferedReader file = new BufferedReader(new FileReader(path, ISO_8859_1))) {
      String line = file.readLine();
      while (line != null && !line.startsWith(prefix)) {
        line = file.readLine();
      }
      return line != null ? line : "";
    } catch (IOException | SecurityException unknown) {
      return "";
    }
  }
}
