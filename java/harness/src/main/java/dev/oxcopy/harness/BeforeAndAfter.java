package dev.oxcopy.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.examples.Mailroom;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/**
 * Runs one unmodified program without the agent and with it. Takes the path of the agent's jar, and
 * a file for its closing line.
 */
public final class BeforeAndAfter {
  private BeforeAndAfter() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    String flag = "-javaagent:" + args[0] + "=wait";
    System.out.printf("%nOne unmodified program, Mailroom, run again with %s%n", flag);
    List<String[]> before = run();
    List<String[]> after = run(flag);
    System.out.printf("  %-22s %12s %12s%n", "Letters a second", "JDK", "With agent");
    TreeMap<Double, String> gains = new TreeMap<>();
    for (int i = 0; i < before.size(); i++) {
      if (!before.get(i)[2].equals(after.get(i)[2])) {
        throw new IllegalStateException("the results differ for " + before.get(i)[0]);
      }
      long plain = Long.parseLong(before.get(i)[1]);
      long hooked = Long.parseLong(after.get(i)[1]);
      double gain = (double) hooked / plain;
      System.out.printf("  %-22s %,12d %,12d %6.1fx%n", before.get(i)[0], plain, hooked, gain);
      gains.put(gain, "%.1fx (%s)".formatted(gain, before.get(i)[0]));
    }
    String line =
        "An unmodified program under the agent: the same results, at %s to %s its speed."
            .formatted(gains.firstEntry().getValue(), gains.lastEntry().getValue());
    Files.write(Path.of(args[1]), List.of(line));
  }

  /** The cells of each line that the program prints. */
  private static List<String[]> run(String... flags) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(flags));
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // A heap that grew during the run would have it measure page faults.
    command.addAll(List.of("-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch"));
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp"));
    command.addAll(List.of(System.getProperty("java.class.path"), Mailroom.class.getName()));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException("the program failed: " + output);
    }
    return output.lines().map(line -> line.split("\t", -1)).toList();
  }
}
