package dev.oxcopy.programs;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/** Times hello world from launch to exit. */
final class StartUp {
  static final String ID = "start-up";
  private static final int LAUNCHES = 11;

  private StartUp() {}

  /** The microseconds of each launch, by the heading of its column. */
  static Map<String, List<Long>> measure(Site site, Path hello)
      throws IOException, InterruptedException {
    Map<String, List<String>> variants = new LinkedHashMap<>();
    variants.put("No agent", List.of());
    variants.put("An empty agent", List.of("-javaagent:" + hello));
    variants.put("This agent", site.agentFlags(""));
    variants.put("With `wait`", site.agentFlags("=wait"));
    variants.put(
        "With `profile`",
        site.agentFlags("=profile,report=" + site.scratch().resolve("profile.txt")));
    Map<String, List<Long>> micros = new LinkedHashMap<>();
    for (int launch = 0; launch < LAUNCHES; launch++) {
      for (Map.Entry<String, List<String>> variant : variants.entrySet()) {
        List<String> command = new ArrayList<>(List.of(site.java().toString()));
        command.addAll(variant.getValue());
        command.addAll(List.of("-jar", hello.toString()));
        ProcessBuilder java =
            new ProcessBuilder(command).inheritIO().redirectOutput(Redirect.DISCARD);
        long start = System.nanoTime();
        if (java.start().waitFor() != 0) {
          throw new IOException(command + " failed.");
        }
        long time = (System.nanoTime() - start) / 1000;
        micros.computeIfAbsent(variant.getKey(), key -> new ArrayList<>()).add(time);
      }
    }
    return micros;
  }

  static long medianMillis(List<Long> micros) {
    double[] millis = micros.stream().mapToDouble(time -> time / 1e3).toArray();
    return Math.round(new DescriptiveStatistics(millis).getPercentile(50));
  }
}
