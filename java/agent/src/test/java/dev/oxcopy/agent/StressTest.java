package dev.oxcopy.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.oxcopy.programs.Differential;
import dev.oxcopy.programs.ZipDifferential;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The differential program on many threads, under each collector and odd flags. One variant does
 * not wait, so each replacement is linked and tested while the threads are inside its method.
 */
@Tag("stress")
class StressTest {
  private static final long SEED = Long.getLong("stress.seed", 2);
  private static final int ROUNDS = 400;
  private static final int THREADS = 6;

  /** The variant that replaces text alone. */
  private static final String NO_WAIT = "-XX:+UseG1GC";

  private static final Map<List<?>, List<String>> EXPECTED = new HashMap<>();
  private static final Map<Jvm, List<String>> ZIP = new HashMap<>();

  @TempDir Path folder;

  static Stream<Arguments> matrix() {
    List<String> flags =
        List.of(
            "-XX:+UseSerialGC -Xmn16m",
            "-XX:+UseParallelGC -Xmn16m",
            "-XX:+UseG1GC -Xmn16m -XX:+UseStringDeduplication",
            NO_WAIT,
            "-XX:+UseZGC",
            "-XX:+UseShenandoahGC",
            "-XX:-CompactStrings -XX:-UseCompressedOops",
            "-XX:+UseCompactObjectHeaders",
            "-Xcheck:jni");
    String only = System.getProperty("stress.only", "");
    return Jvm.all()
        .flatMap(
            jvm ->
                flags.stream()
                    .filter(flag -> (jvm.release() + " " + flag).contains(only))
                    .map(flag -> Arguments.of(jvm, flag)));
  }

  @ParameterizedTest
  @MethodSource("matrix")
  void everyResultIsTheJdks(Jvm jvm, String variant) throws IOException {
    List<String> flags = supported(jvm, variant);
    flags.addAll(DifferentialTest.EAGER);
    // JDK 17's check complains of the JDK's own code that lists the loaded classes.
    boolean copies =
        !variant.equals(NO_WAIT) && (jvm.release() > 17 || !variant.equals("-Xcheck:jni"));
    flags.add(Jvm.agent((copies ? "wait,copies=*," : "") + "strings," + Written.OPTION));
    // The JDK's own stack traces depend on how it stores strings.
    List<String> storage = flags.stream().filter(flag -> flag.endsWith("CompactStrings")).toList();
    List<String> expected =
        EXPECTED.computeIfAbsent(List.of(jvm, storage), key -> transcript(jvm, storage));
    DifferentialTest.assertSame(transcript(jvm, flags), expected);
    Written report = Written.in(folder);
    System.out.printf(
        "Agent  %s %-50s %d cases; new String: %s%n",
        jvm, variant, expected.size(), report.row("new String").subList(0, 4));
    // Where a pin could do harm, the library declines. The hooks must have been reached anyway.
    for (String hook : Written.TEXT_HOOKS) {
      assertThat(report.row(hook).get(1)).as(report.text()).isNotEqualTo("0");
    }
  }

  @ParameterizedTest
  @MethodSource("matrix")
  void zipStreamsHold(Jvm jvm, String variant) throws IOException {
    List<String> flags = supported(jvm, variant);
    List<String> expected = ZIP.computeIfAbsent(jvm, key -> zip(jvm, List.of(), "inflate", null));
    DifferentialTest.assertSame(zip(jvm, flags, "inflate", Jvm.agent(Written.OPTION)), expected);
    Written.in(folder).assertWorked("Inflater");
    assertThat(zip(jvm, flags, "deflate", ZipTest.DEFLATE_ALONE))
        .allMatch(line -> line.matches("deflate -?\\d+ "));
    Written.in(folder).assertWorked("Deflater");
  }

  private List<String> supported(Jvm jvm, String variant) {
    List<String> flags = new ArrayList<>(List.of(variant.split(" ")));
    List<String> probe = Stream.concat(flags.stream(), Stream.of("-version")).toList();
    assumeTrue(jvm.tool(folder, "java", probe).finish().status() == 0, "this JDK lacks the flag");
    return flags;
  }

  private List<String> zip(Jvm jvm, List<String> flags, String job, String agent) {
    List<String> all = new ArrayList<>(flags);
    all.add(Jvm.WITH_C2);
    all.addAll(Stream.ofNullable(agent).toList());
    return lines(jvm.run(folder, all, ZipDifferential.class, job, SEED, ROUNDS / 2, THREADS));
  }

  private List<String> transcript(Jvm jvm, List<String> flags) {
    List<String> all = Stream.concat(flags.stream(), Stream.of("-Xmx768m", Jvm.WITH_C2)).toList();
    return lines(jvm.run(folder, all, Differential.class, SEED, ROUNDS, THREADS));
  }

  private static List<String> lines(Jvm.Run run) {
    String out = run.quiet();
    // The line of a frame is lost if its class is rewritten under it.
    return out.replaceAll("\\((\\w+\\.java:\\d+|Unknown Source)\\)", "").lines().toList();
  }
}
