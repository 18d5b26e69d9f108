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

  /** In the warm-up, one round in this many is checked. */
  private static final int CHECK_ONE_IN = 8;

  /** A profile goes by the second half of its run, so its JVM runs on for this long when warm. */
  private static final long PROFILE_NANOS = 1_000_000_000;

  /** And for this long in all, which is enough for a verdict. */
  private static final long LEAST_PROFILE_NANOS = 2_500_000_000L;

  /** The predictions are empty unless one of the sides was a profile. */
  record Outcome(Map<Side, Run> runs, Map<Side, Prediction> predictions) {}

  private Trial() {}

  static Outcome run(Site site, String program, List<Side> sides, double warmUpSeconds)
      throws IOException, InterruptedException {
    List<Jvm> jvms = new ArrayList<>();
    try {
      for (Side side : sides) {
        jvms.add(new Jvm(site, program, side));
      }
      boolean warm = warmUp(jvms, warmUpSeconds);
      int warmUpRounds = jvms.get(0).rounds.size();
      List<Jvm> measured = jvms.stream().filter(jvm -> jvm.side != Side.PROFILE).toList();
      Map<Side, Prediction> predictions = Map.of();
      if (measured.size() < jvms.size()) {
        predictions = predict(jvms.get(sides.indexOf(Side.PROFILE)), sides);
      }
      takeTurns(measured);
      if (jvms.stream().flatMap(j -> j.rounds.stream()).map(Jvm.Round::hash).distinct().count()
          > 1) {
        throw new IllegalStateException("The results of " + program + " differ.");
      }
      Map<Side, Run> runs = new EnumMap<>(Side.class);
      for (Jvm jvm : measured) {
        List<Long> micros = jvm.nanos(TURNS).stream().map(nanos -> nanos / 1000).toList();
        long vmMicros = jvm.vmNanos(TURNS) / 1000;
        Map<String, Long> calls = Jvm.liveHooks(jvm.finish(), jvm.side);
        runs.put(jvm.side, new Run(warmUpRounds, warm, micros, vmMicros, calls));
      }
      return new Outcome(runs, predictions);
    } finally {
      for (Jvm jvm : jvms) {
        jvm.kill();
      }
    }
  }

  /** Runs a profiled JVM to its end. Only its first round and its last are checked. */
  private static Map<Side, Prediction> predict(Jvm jvm, List<Side> sides)
      throws IOException, InterruptedException {
    long spent = jvm.rounds.stream().mapToLong(Jvm.Round::allNanos).sum();
    long wanted = Math.max(PROFILE_NANOS, LEAST_PROFILE_NANOS - spent);
    long counted = 0;
    long all = 0;
    while (all < wanted) {
      jvm.startRound(false);
      jvm.awaitRound();
      counted += jvm.rounds.get(jvm.rounds.size() - 1).nanos();
      all += jvm.rounds.get(jvm.rounds.size() - 1).allNanos();
    }
    jvm.startRound(true);
    jvm.awaitRound();
    String profile = jvm.finish();
    Map<Side, Prediction> predictions = new EnumMap<>(Side.class);
    for (Side side : sides) {
      if (side == Side.AGENT || side == Side.DEFLATE) {
        predictions.put(side, Prediction.of(profile, side, (double) counted / all));
      }
    }
    return predictions;
  }

  /** All run the same number of rounds, until all are warm. Returns false if time ran out. */
  private static boolean warmUp(List<Jvm> jvms, double seconds) throws IOException {
    // The first round waits for the JVMs to start.
    runTogether(jvms);
    long start = System.nanoTime();
    while (!jvms.stream().allMatch(jvm -> jvm.side == Side.PROFILE || isWarm(jvm))) {
      if ((System.nanoTime() - start) / 1e9 >= seconds) {
        return false;
      }
      runTogether(jvms);
    }
    return true;
  }

  private static void runTogether(List<Jvm> jvms) throws IOException {
    for (Jvm jvm : jvms) {
      int round = jvm.rounds.size();
      // A profile would take the checks for the program's own work.
      jvm.startRound(jvm.side == Side.PROFILE ? round == 0 : round % CHECK_ONE_IN == 0);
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
        jvm.startRound(true);
        jvm.awaitRound();
      }
    }
  }
}
