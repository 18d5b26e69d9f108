package dev.oxcopy.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.oxcopy.stress.scenarios.Crowd;
import dev.oxcopy.stress.scenarios.Exit;
import dev.oxcopy.stress.scenarios.FullHeap;
import dev.oxcopy.stress.scenarios.FullStack;
import dev.oxcopy.stress.scenarios.Huge;
import dev.oxcopy.stress.scenarios.Interrupts;
import dev.oxcopy.stress.scenarios.Leaks;
import dev.oxcopy.stress.scenarios.LiveCollections;
import dev.oxcopy.stress.scenarios.Loaders;
import dev.oxcopy.stress.scenarios.Neighbours;
import dev.oxcopy.stress.scenarios.Profiles;
import dev.oxcopy.testing.BesideCollections;
import dev.oxcopy.testing.Cramped;
import dev.oxcopy.testing.WholeShifts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each scenario in JVMs of its own. One that crashes, warns or prints anything else fails. */
class StressRun {
  private static final long CALLS = Long.getLong("stress.calls", 4_000_000);
  private static final long SEED = Long.getLong("stress.seed", 1);

  /** So that arrays of a few KiB already meet Rust, slices, streaming and the workers. */
  private static final String EAGER =
      "-Doxcopy.copy.nativeFrom=256 -Doxcopy.copy.copyOfFrom=256 -Doxcopy.copy.slice=256k"
          + " -Doxcopy.copy.shareFrom=128k -Doxcopy.copy.streamFrom=256k";

  /** A fixed heap and fixed JVM threads, so that any growth is native code's. */
  private static final String STEADY =
      "-Xms128m -Xmx128m -XX:+AlwaysPreTouch -XX:-UseDynamicNumberOfGCThreads"
          + " -XX:-UseDynamicNumberOfCompilerThreads";

  /** The limit would fail a scenario's own allocations once the heap is free again. */
  private static final String CRAMPED = "-Xmx64m -Xss512k -XX:-UseGCOverheadLimit";

  private static long totalCalls;

  static Stream<Jvm> g1() {
    return Jvm.all("G1");
  }

  static Stream<Jvm> collectors() {
    return Stream.of("Serial", "Parallel", "G1", "Z", "Shenandoah").flatMap(Jvm::all);
  }

  /**
   * Where downcalls are the default: under the collector that allows pins, and one that does not.
   */
  static Stream<Jvm> forcedJni() {
    return Stream.of("Z", "G1")
        .flatMap(Jvm::all)
        .filter(jvm -> jvm.release() >= 22)
        .map(jvm -> jvm.with("-Doxcopy.crossing=jni"));
  }

  static Stream<Jvm> matrix() {
    List<Jvm> all = new ArrayList<>(collectors().toList());
    for (String flag :
        List.of("-XX:-UseCompressedOops", "-XX:+UseStringDeduplication", "-Xcheck:jni")) {
      g1().forEach(jvm -> all.add(jvm.with(flag)));
    }
    g1().filter(jvm -> jvm.release() >= 25)
        .forEach(jvm -> all.add(jvm.with("-XX:+UseCompactObjectHeaders")));
    all.addAll(forcedJni().toList());
    String only = System.getProperty("stress.only", "");
    return all.stream().filter(jvm -> jvm.toString().contains(only));
  }

  @AfterAll
  static void total() {
    System.out.println("Checked calls under constant GC, a fifth of them bad: " + totalCalls);
  }

  @ParameterizedTest
  @MethodSource("matrix")
  void crowd(Jvm jvm) {
    assumeTrue(jvm.starts(), "this JDK lacks the collector");
    String flags = EAGER + " -Xms256m -Xmx256m " + jvm.heapVerification();
    long seed = SEED + jvm.toString().hashCode();
    String figures = jvm.run(Crowd.class, flags, "\\d+ calls, \\d+ collections", CALLS, seed);
    totalCalls += Long.parseLong(figures.split(" ")[0]);
    assertThat(figures).doesNotStartWith("0 ");
  }

  @ParameterizedTest
  @MethodSource({"collectors", "forcedJni"})
  void neighbours(Jvm jvm) {
    assumeTrue(jvm.starts(), "this JDK lacks the collector");
    jvm.run(Neighbours.class, jvm.tightHeap(), "\\d+ MiB copied in Rust", 5);
  }

  @ParameterizedTest
  @MethodSource({"collectors", "forcedJni"})
  void besideCollections(Jvm jvm) {
    assumeTrue(jvm.starts(), "this JDK lacks the collector");
    jvm.run(BesideCollections.class, "-Xmx256m -Doxcopy.copy.nativeFrom=2m", "0 dropped, .*", 150);
  }

  @ParameterizedTest
  @MethodSource("collectors")
  void wholeShifts(Jvm jvm) {
    assumeTrue(jvm.starts(), "this JDK lacks the collector");
    for (String lacking : jvm.shortages()) {
      jvm.run(WholeShifts.class, EAGER + " " + CRAMPED, "[1-9]\\d* whole, 0 broken", lacking);
    }
  }

  @ParameterizedTest
  @MethodSource("collectors")
  void firstUse(Jvm jvm) {
    assumeTrue(jvm.starts(), "this JDK lacks the collector");
    for (String lacking : jvm.shortages()) {
      jvm.run(Cramped.class, CRAMPED, "all set up", lacking, "cold");
      jvm.run(Cramped.class, CRAMPED, "all set up", lacking, "status");
    }
  }

  @ParameterizedTest
  @MethodSource("collectors")
  void liveCollections(Jvm jvm) {
    assumeTrue(jvm.starts(), "this JDK lacks the collector");
    jvm.run(LiveCollections.class, "-Xmx256m", "\\d+ sound copies", 400);
  }

  @ParameterizedTest
  @MethodSource("g1")
  void profiles(Jvm jvm) {
    for (long seed = SEED; seed < SEED + 20; seed++) {
      jvm.run(Profiles.class, "-Xbatch", "\\d+ copies", seed);
    }
  }

  @ParameterizedTest
  @MethodSource("g1")
  void huge(Jvm jvm) {
    jvm.run(Huge.class, "-Xmx5g", "\\d+ bytes [a-z, -]+");
  }

  @ParameterizedTest
  @MethodSource("g1")
  void fullHeap(Jvm jvm) {
    String figures = "\\d+ out of memory, \\d+ right results";
    jvm.under("Serial").run(FullHeap.class, EAGER + " -Xmx48m", figures);
    // G1's limit would fail the scenario's own allocations once the heap is free again.
    jvm.run(FullHeap.class, EAGER + " -Xmx48m -XX:-UseGCOverheadLimit", figures);
  }

  @ParameterizedTest
  @MethodSource("g1")
  void fullStack(Jvm jvm) {
    jvm.run(FullStack.class, EAGER + " -Xss512k", "\\d+ overflows, \\d+ right results");
  }

  @ParameterizedTest
  @MethodSource("g1")
  void interrupts(Jvm jvm) {
    jvm.run(Interrupts.class, EAGER, "\\d+ interrupts");
  }

  @ParameterizedTest
  @MethodSource("g1")
  void exit(Jvm jvm) {
    for (String how : List.of("exit", "halt", "return")) {
      jvm.run(Exit.class, "-Xmx256m", "ended in mid-copy", how);
    }
  }

  @ParameterizedTest
  @MethodSource("g1")
  void leaks(Jvm jvm) {
    jvm.run(Leaks.class, EAGER + " " + STEADY, "\\d+ calls: resident .*", CALLS);
  }

  @ParameterizedTest
  @MethodSource("g1")
  void loaders(Jvm jvm) {
    // By default, a copy of that size goes to Rust only while a core is idle.
    String flags = STEADY + " -XX:TieredStopAtLevel=1 -Doxcopy.copy.nativeFrom=2m";
    jvm.run(Loaders.class, flags, "200 loaders: resident .*");
  }
}
