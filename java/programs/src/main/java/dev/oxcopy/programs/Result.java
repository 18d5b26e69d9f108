package dev.oxcopy.programs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/**
 * What is stored for one program on one JDK, as JSON in {@code <id>.jdk<release>.json}.
 *
 * @param trials for each set of fresh JVMs, the run of each side
 * @param predictions what one profiled JVM predicted for each side; empty if there was none
 * @param startUpMicros for start-up alone, which has no trials: each launch's time, by its flags
 */
record Result(
    int formatVersion,
    Setup setup,
    List<Map<Side, Run>> trials,
    Map<Side, Prediction> predictions,
    Map<String, List<Long>> startUpMicros) {
  static final int FORMAT = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  Result {
    predictions = Objects.requireNonNullElse(predictions, Map.of());
  }

  /** What must be the same for a run to resume. The agent and the texts are given by checksum. */
  record Setup(String machine, String jvm, List<String> flags, String agent, String texts) {}

  /**
   * One JVM's part in a trial.
   *
   * @param warm false if the warm-up ended only because its time was up
   * @param micros the CPU time of the Java threads in each measured round
   * @param vmMicros the CPU time of the JIT and the collector during all those rounds
   * @param hookCalls the calls of each live hook in the JVM's whole life, from the agent's report
   */
  record Run(
      int warmUpRounds,
      boolean warm,
      List<Long> micros,
      long vmMicros,
      Map<String, Long> hookCalls) {}

  /** One speed for each trial: the median, over its turns, of the JDK's time over this side's. */
  DescriptiveStatistics speeds(Side side) {
    return new DescriptiveStatistics(
        trials.stream()
            .filter(trial -> trial.containsKey(side))
            .mapToDouble(trial -> speed(trial.get(Side.JDK).micros(), trial.get(side).micros()))
            .toArray());
  }

  private static double speed(List<Long> peer, List<Long> ours) {
    double[] ratios =
        IntStream.range(0, peer.size())
            .mapToDouble(i -> (double) peer.get(i) / ours.get(i))
            .toArray();
    return new DescriptiveStatistics(ratios).getPercentile(50);
  }

  /** Whether its figures may be published. */
  boolean sound() {
    return trials.size() >= 3 && trials.stream().allMatch(trial -> trial.get(Side.JDK).warm());
  }

  static Path file(Path folder, String id, int release) {
    return folder.resolve(id + ".jdk" + release + ".json");
  }

  static Optional<Result> read(Path file) throws IOException {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    JsonNode tree = JSON.readTree(file.toFile());
    if (tree.path("formatVersion").asInt() != FORMAT) {
      throw new IllegalArgumentException(file + " is not a result of format " + FORMAT + ".");
    }
    return Optional.of(JSON.treeToValue(tree, Result.class));
  }

  /** A run that is stopped meanwhile leaves the old file whole. */
  void write(Path file) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".part");
    Files.writeString(draft, JSON.writeValueAsString(this) + "\n");
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
