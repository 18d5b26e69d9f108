package dev.oxcopy.programs;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A running {@link Worker}, seen from the JVM that hands out the turns. */
final class Jvm {
  /** The heap is fixed and touched first, or the rounds would measure page faults. */
  static final List<String> FLAGS =
      List.of("-XX:+UseG1GC", "-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch");

  private static final Pattern LIVE_HOOK = Pattern.compile("(?m)^  (\\S.*?) +live +([\\d,]+) ");

  /**
   * One round.
   *
   * @param hash the hash of the last result that was checked
   * @param nanos the CPU time that counts: that of the Java threads, in the round alone
   * @param allNanos the same with a client's time, which a profile can't tell from the server's
   * @param vmNanos the CPU time of all other threads, the JIT's and the collector's, since launch
   */
  record Round(int hash, long nanos, long allNanos, long vmNanos) {}

  final Side side;
  final List<Round> rounds = new ArrayList<>();
  private final Path report;
  private final Process process;
  private final DataInputStream answers;

  Jvm(Site site, String program, Side side) throws IOException {
    this.side = side;
    Path own = Files.createTempDirectory(site.scratch(), program);
    report = own.resolve("report.txt");
    List<String> command = new ArrayList<>(List.of(site.java().toString()));
    command.addAll(FLAGS);
    if (side != Side.JDK) {
      command.addAll(site.agentFlags("=report=" + report + side.options));
    }
    command.addAll(List.of("-Djava.awt.headless=true", "-cp"));
    command.addAll(List.of(System.getProperty("java.class.path"), Worker.class.getName(), program));
    command.addAll(List.of(site.texts().toString(), site.inputs().toString(), own.toString()));
    process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    answers = new DataInputStream(process.getInputStream());
  }

  void startRound(boolean check) throws IOException {
    process.getOutputStream().write(check ? 1 : 0);
    process.getOutputStream().flush();
  }

  void awaitRound() throws IOException {
    try {
      rounds.add(
          new Round(answers.readInt(), answers.readLong(), answers.readLong(), answers.readLong()));
    } catch (EOFException e) {
      throw new IOException("The JVM of the side " + side + " failed. Its error is above.", e);
    }
  }

  /** The CPU time that counts in the last rounds. */
  List<Long> nanos(int last) {
    return rounds.subList(rounds.size() - last, rounds.size()).stream().map(Round::nanos).toList();
  }

  /** The CPU time of the JIT and the collector during the last rounds. */
  long vmNanos(int last) {
    int end = rounds.size() - 1;
    return Math.max(0, rounds.get(end).vmNanos() - rounds.get(end - last).vmNanos());
  }

  /**
   * Moves all its threads to the first core, where Linux's {@code taskset} can. Two virtual cores
   * may differ in speed for seconds, and each JVM would tend to stay on its own.
   */
  void moveToFirstCore() throws IOException, InterruptedException {
    if (Files.isExecutable(Path.of("/usr/bin/taskset"))) {
      new ProcessBuilder("/usr/bin/taskset", "-apc", "0", Long.toString(process.pid()))
          .redirectOutput(Redirect.DISCARD)
          .redirectError(Redirect.INHERIT)
          .start()
          .waitFor();
    }
  }

  /** Lets it exit, and returns the agent's report, which is empty if there is no agent. */
  String finish() throws IOException, InterruptedException {
    process.getOutputStream().close();
    if (process.waitFor() != 0) {
      throw new IOException("The JVM of the side " + side + " ended with " + process.exitValue());
    }
    return side == Side.JDK ? "" : Files.readString(report);
  }

  /** The calls of each hook that a report says was live. */
  static Map<String, Long> liveHooks(String report, Side side) {
    Map<String, Long> calls = new TreeMap<>();
    LIVE_HOOK
        .matcher(report)
        .results()
        .forEach(row -> calls.put(row.group(1), Long.valueOf(row.group(2).replace(",", ""))));
    if ((side != Side.JDK && calls.isEmpty())
        || (side == Side.DEFLATE && calls.getOrDefault("Deflater", 0L) == 0)) {
      throw new IllegalStateException("The agent was not at work. Its report:\n" + report);
    }
    return calls;
  }

  void kill() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }
}
