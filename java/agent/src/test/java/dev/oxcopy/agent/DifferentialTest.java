package dev.oxcopy.agent;

import static dev.oxcopy.agent.Jvm.agent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.programs.Differential;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Programs give the same results with the agent as without it. */
class DifferentialTest {
  static final String COPIES = "copies=dev.oxcopy.programs.*,copies=java.nio.HeapByteBuffer";

  /** So that copies of a few MiB go to Rust on any machine. */
  static final List<String> EAGER =
      List.of("-Doxcopy.copy.nativeFrom=1m", "-Doxcopy.copy.copyOfFrom=1m");

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("dev.oxcopy.agent.Jvm#all")
  void everyResultPositionAndExceptionIsTheJdks(Jvm jvm) throws IOException {
    List<String> expected = transcript(jvm);
    assertThat(String.join("\n", expected))
        .contains("MalformedInput", "UnmappableCharacter", "ReadOnlyBuffer", "ArrayStore");

    // The JVM does not verify its own classes unless it is told to.
    String options = "wait,strings," + COPIES + "," + Written.OPTION;
    assertSame(
        transcript(jvm, agent(options), "-Xverify:all", "-Xshare:off", Jvm.WITH_C2), expected);
    Written report = Written.in(folder);
    report.assertTextWentToRust();
    Stream.of("toLowerCase", "toUpperCase", "equalsIgnoreCase", "replace")
        .forEach(method -> report.assertWorked("String." + method));
    report.assertWorked("System.arraycopy");
    report.assertWorked("Arrays.copyOf");
    // The library's own counters agree, with far more than the self-tests account for.
    assertThat(report.text())
        .containsPattern("bytes read there: \\d{7}")
        .containsPattern("bytes copied in Rust: \\d{8}")
        .doesNotContain("passed over");

    // Here each replacement is linked in the midst of the work, and then takes half of the calls.
    assertSame(transcript(jvm, agent("profile," + Written.OPTION), "-Xverify:all"), expected);
    assertThat(Written.in(folder).text()).doesNotContain("off:", "error");
  }

  @ParameterizedTest
  @MethodSource("dev.oxcopy.agent.Jvm#oldestAndNewest")
  void javacWritesTheSameClassesWithEveryCopyReplaced(Jvm jvm) throws IOException {
    Files.writeString(
        folder.resolve("Long.java"),
        "package p; class Long { String s = \"" + "привет, мир ".repeat(2000) + "\"; }");
    Map<Path, String> expected = compile(jvm, "without");
    assertThat(expected).hasSizeGreaterThan(10);
    String flag = "-J" + agent("wait,copies=*," + Written.OPTION);
    assertThat(compile(jvm, "with", flag, "-J" + Jvm.ALLOW_NATIVE)).isEqualTo(expected);
    Written report = Written.in(folder);
    report.assertWorked("CharsetDecoder");
    assertThat(report.text()).contains("com.sun.tools.javac.");
  }

  /** Line by line, so that a failure shows the first case that differs. */
  static void assertSame(List<String> actual, List<String> expected) {
    assertThat(actual.size()).isEqualTo(expected.size());
    for (int i = 0; i < expected.size(); i++) {
      assertThat(actual.get(i)).as("line %d", i + 1).isEqualTo(expected.get(i));
    }
  }

  private List<String> transcript(Jvm jvm, String... flags) {
    List<String> all = Stream.concat(EAGER.stream(), Stream.of(flags)).toList();
    return jvm.run(folder, all, Differential.class, 1, 120, 2).quiet().lines().toList();
  }

  /** Compiles the test programs, and returns each class file's bytes as text. */
  private Map<Path, String> compile(Jvm jvm, String name, String... flags) throws IOException {
    Path out = folder.resolve(name);
    List<String> arguments = new ArrayList<>(List.of(flags));
    arguments.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-proc:none"));
    arguments.addAll(List.of("-cp", System.getProperty("test.classpath")));
    arguments.addAll(List.of("-d", out.toString(), "Long.java"));
    Path root = Path.of(System.getProperty("test.root"));
    try (Stream<Path> sources =
        Files.list(root.resolve("java/agent/src/test/java/dev/oxcopy/programs"))) {
      sources.map(Path::toString).sorted().forEach(arguments::add);
    }
    jvm.tool(folder, "javac", arguments).finish().quiet();
    Map<Path, String> classes = new TreeMap<>();
    try (Stream<Path> files = Files.walk(out)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        classes.put(out.relativize(file), HexFormat.of().formatHex(Files.readAllBytes(file)));
      }
    }
    return classes;
  }
}
