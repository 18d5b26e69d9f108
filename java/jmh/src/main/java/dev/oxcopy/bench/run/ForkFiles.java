package dev.oxcopy.bench.run;

import dev.oxcopy.bench.report.Result.Timing;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the runner tells a fork, by system properties, and what the fork answers, in a file. */
final class ForkFiles {
  private static final String ANSWER = "bench.answer";
  private static final String TIMING = "bench.timing";
  private static final String SAMPLE = "bench.sample";

  /**
   * One column in one fork.
   *
   * @param scores of every iteration, the measured ones last
   * @param stacks samples of the running benchmark, each a list of methods with the innermost first
   */
  record Trace(
      List<Double> scores,
      boolean levelled,
      @Nullable Double allocatedBytes,
      List<List<String>> stacks)
      implements Serializable {}

  private ForkFiles() {}

  static List<String> flags(Path answer, Timing timing, boolean sample) {
    return List.of(
        "-D" + ANSWER + "=" + answer,
        "-D" + TIMING + "=" + timing.warmups() + "," + timing.iterations() + "," + timing.millis(),
        "-D" + SAMPLE + "=" + sample);
  }

  static Timing timing() {
    String[] parts = System.getProperty(TIMING).split(",", -1);
    return new Timing(
        1, Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
  }

  static boolean wantsStacks() {
    return Boolean.getBoolean(SAMPLE);
  }

  /** By serialization, which JMH has loaded anyway: a JSON library would slow every fork. */
  static void answer(List<Trace> traces) throws IOException {
    Path file = Path.of(System.getProperty(ANSWER));
    try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(file))) {
      out.writeObject(traces.toArray(new Trace[0]));
    }
  }

  @SuppressWarnings("BanSerializableRead") // Our own fork wrote it, in a file that is only ours.
  static List<Trace> read(Path answer) throws IOException {
    try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(answer))) {
      return List.of((Trace[]) in.readObject());
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }
}
