package dev.oxcopy.programs;

import dev.oxcopy.programs.Result.Run;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Runs a program in a fresh JVM for each side. They warm up together, and then take turns of one
 * round each, so that whatever slows the machine slows all sides alike.
 */
final class Trial {
  private static final int TURNS = 25;

  /** A JVM is warm once the JIT and the collector have been quiet for this many rounds. */
  private static final int QUIET_ROUNDS = 20;

  /** They are quiet if their CPU time is at most this share of the program's. */
  private static final double QUIET_SHARE = 0.1;

  private Trial() {}

  static Map<Side, Run> run(Site site, String program, List<Side> sides, double warmUpSeconds)
      throws IOException, InterruptedException {
    List<Jvm> jvms = new ArrayList<>();
    try {
      for (Side side : sides) {
        jvms.add(new Jvm(site, program, side));
      }
      boolean warm = warmUp(jvms, warmUpSeconds);
      int warmUpRounds = jvms.get(0).rounds.size();
      takeTurns(jvms);
      if (jvms.stream().flatMap(j -> j.rounds.stream()).map(Jvm.Round::hash).distinct().count()
          > 1) {
        throw new IllegalStateException("The results of " + program + " differ.");
      }
      Map<Side, Run> runs = new EnumMap<>(Side.class);
      for (Jvm jvm : jvms) {
        List<Long> micros = jvm.nanos(TURNS).stream().map(nanos -> nanos / 1000).toList();
        long vmMicros = jvm.vmNanos(TURNS) / 1000;
        runs.put(jvm.side, new Run(warmUpRounds, warm, micros, vmMicros, jvm.finish()));
      }
      return runs;
    } finally {
      for (Jvm jvm : jvms) {
        jvm.kill();
      }
    }
  }

  /** All run the same number of rounds, until all are warm. Returns false if time ran out. */
  private static boolean warmUp(List<Jvm> jvms, double seconds) throws IOException {
    // The first round waits for the JVMs to start.
    runTogether(jvms);
    long start = System.nanoTime();
    while (!jvms.stream().allMatch(Trial::isWarm)) {
      if ((System.nanoTime() - start) / 1e9 >= seconds) {
        return false;
      }
      runTogether(jvms);
    }
    return true;
  }

  private static void runTogether(List<Jvm> jvms) throws IOException {
    for (Jvm jvm : jvms) {
      jvm.startRound();
    }
    for (Jvm jvm : jvms) {
      jvm.awaitRound();
    }
  }

  private static boolean isWarm(Jvm jvm) {
    return jvm.rounds.size() > QUIET_ROUNDS
        && jvm.vmNanos(QUIET_ROUNDS)
            <= QUIET_SHARE * jvm.nanos(QUIET_ROUNDS).stream().mapToLong(Long::longValue).sum();
  }

  private static void takeTurns(List<Jvm> jvms) throws IOException, InterruptedException {
    for (Jvm jvm : jvms) {
      jvm.moveToFirstCore();
    }
    for (int turn = 0; turn < TURNS; turn++) {
      // The order is fixed, so that no JVM runs twice in a row and finds the caches still its own.
      for (Jvm jvm : jvms) {
        jvm.startRound();
        jvm.awaitRound();
      }
    }
  }
}
