package dev.oxcopy.bench.run;

import dev.oxcopy.Oxcopy;
import dev.oxcopy.Status;
import dev.oxcopy.bench.report.Result.Setup;
import dev.oxcopy.bench.report.Result.Timing;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Describes the machine that runs the benchmarks. */
final class Host {
  private Host() {}

  static Setup setup(Timing timing, List<String> jvmArgs, @Nullable String texts)
      throws IOException {
    Status status = Oxcopy.status();
    return new Setup(
        LocalDate.now(ZoneOffset.UTC).toString(),
        Runtime.version().feature(),
        System.getProperty("java.vm.name") + " " + System.getProperty("java.version"),
        machine(),
        status.version() + ", kernel " + status.kernel().orElse("none"),
        timing,
        jvmArgs,
        build(),
        texts);
  }

  /** A checksum of the library's jar, by which a resumed run knows that the code is the same. */
  private static String build() throws IOException {
    URL jar = Oxcopy.class.getProtectionDomain().getCodeSource().getLocation();
    try (InputStream in = jar.openStream()) {
      CRC32 checksum = new CRC32();
      checksum.update(in.readAllBytes());
      return Long.toHexString(checksum.getValue());
    }
  }

  private static String machine() throws IOException {
    String text =
        System.getProperty("os.name")
            + " "
            + System.getProperty("os.arch")
            + ", "
            + Runtime.getRuntime().availableProcessors()
            + " cores";
    Path cpuInfo = Path.of("/proc/cpuinfo");
    if (Files.exists(cpuInfo)) {
      List<String> facts =
          Files.readAllLines(cpuInfo).stream()
              .filter(line -> line.matches("(model name|cpu family|model)\\s*:.*"))
              .map(line -> line.replaceAll("\\s*:\\s*", " ").replace("model name ", ""))
              .distinct()
              .toList();
      text += ", " + String.join(", ", facts);
    }
    Path cache = Path.of("/sys/devices/system/cpu/cpu0/cache/index3/size");
    return Files.exists(cache) ? text + ", L3 " + Files.readString(cache).strip() : text;
  }
}
