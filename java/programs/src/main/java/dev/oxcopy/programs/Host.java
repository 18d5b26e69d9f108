package dev.oxcopy.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.programs.apps.Data;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.CRC32;

/** Describes the machine, the JDK, the agent and the texts of a run. */
final class Host {
  private Host() {}

  static Result.Setup setup(Site site) throws IOException {
    Process java = new ProcessBuilder(site.java().toString(), "--version").start();
    String jvm = new String(java.getInputStream().readAllBytes(), UTF_8).split("\\R", -1)[0];
    List<Path> texts = Data.files(site.texts());
    List<Path> names = texts.stream().map(Path::getFileName).toList();
    return new Result.Setup(
        machine(), jvm, Jvm.FLAGS, checksum(List.of(site.agent())), names + " " + checksum(texts));
  }

  private static String checksum(List<Path> files) throws IOException {
    CRC32 checksum = new CRC32();
    for (Path file : files) {
      checksum.update(Files.readAllBytes(file));
    }
    return Long.toHexString(checksum.getValue());
  }

  private static String machine() throws IOException {
    String system = System.getProperty("os.name") + " " + System.getProperty("os.arch");
    String text = system + ", " + Runtime.getRuntime().availableProcessors() + " cores";
    Path cpuInfo = Path.of("/proc/cpuinfo");
    if (!Files.exists(cpuInfo)) {
      return text;
    }
    return Files.readAllLines(cpuInfo).stream()
        .filter(line -> line.matches("(model name|cpu family|model)\\s*:.*"))
        .map(line -> line.replaceAll("\\s*:\\s*", " ").replace("model name ", ""))
        .distinct()
        .map(fact -> ", " + fact)
        .collect(Collectors.joining("", text, ""));
  }
}
