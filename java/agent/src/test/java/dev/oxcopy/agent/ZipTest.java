package dev.oxcopy.agent;

import static dev.oxcopy.agent.Jvm.agent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.programs.ZipDifferential;
import dev.oxcopy.programs.ZipLife;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code Inflater} and {@code Deflater} under the agent, beside the running JDK's own. */
class ZipTest {
  /** With this the JDK's zlib reads what Rust's deflater writes. */
  static final String DEFLATE_ALONE = agent("deflate,without=Inflater," + Written.OPTION);

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("dev.oxcopy.agent.Jvm#all")
  void everyByteCountStateAndErrorOfAnInflaterIsTheJdks(Jvm jvm) throws IOException {
    List<String> expected = transcript(jvm, "inflate", 60);
    assertThat(String.join("\n", expected))
        .contains("incorrect data check", "incorrect header check", "too far back")
        .contains("invalid code lengths set", "invalid stored block lengths", "has been closed");
    String flag = agent("wait," + Written.OPTION);
    DifferentialTest.assertSame(transcript(jvm, "inflate", 60, flag, "-Xcheck:jni"), expected);
    Written report = Written.in(folder);
    report.assertWorked("Inflater");
    assertThat(report.row("Deflater")).startsWith("off", "0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"inflate", "deflate"})
  void aProfilesTwinsChangeNothing(String job) throws IOException {
    String flag = agent("profile," + Written.OPTION);
    DifferentialTest.assertSame(
        transcript(Jvm.oldest(), job, 20, flag), transcript(Jvm.oldest(), job, 20));
    assertThat(Written.in(folder).text()).doesNotContain("off:", "error");
  }

  @Test
  void aDeflaterKeepsItsContractAndWritesTheSameBytesOnEveryRun() throws IOException {
    List<String> first = transcript(Jvm.oldest(), "deflate", 25, DEFLATE_ALONE, "-Xcheck:jni");
    assertThat(first).hasSizeGreaterThan(100).allMatch(line -> line.matches("deflate -?\\d+ "));
    Written report = Written.in(folder);
    report.assertWorked("Deflater");
    assertThat(report.row("Inflater")).startsWith("off", "0");
    // Threads take turns differently, and so get each other's ended streams in another order.
    DifferentialTest.assertSame(transcript(Jvm.oldest(), "deflate", 25, DEFLATE_ALONE), first);
  }

  @Test
  void noLevelIsMoreThanThreePerCentLarger() throws IOException {
    Path texts = Files.createDirectory(folder.resolve("texts"));
    Path root = Path.of(System.getProperty("test.root"));
    for (String name : List.of("LICENSE-APACHE", "Cargo.lock", "docs/performance-details.md")) {
      Files.copy(root.resolve(name), texts.resolve(Path.of(name).getFileName()));
    }
    List<String> jdk = life(List.of(), "sizes=" + texts).lines().toList();
    List<String> ours = life(List.of(agent("deflate")), "sizes=" + texts).lines().toList();
    assertThat(ours).hasSize(30).isNotEqualTo(jdk);
    for (int i = 0; i < ours.size(); i++) {
      assertThat(lastNumber(ours.get(i)) * 100)
          .as(ours.get(i))
          .isLessThan(lastNumber(jdk.get(i)) * 103);
    }
  }

  @Test
  void streamsEndSafely() {
    List<String> flags =
        List.of(agent("deflate"), "--add-opens=java.base/java.util.zip=ALL-UNNAMED");
    assertThat(life(flags, "unhooked", "race", "nameless").lines())
        .containsExactly("reset InternalError", "end InternalError");
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "it reads the resident size from /proc")
  void streamsLeaveNoMemoryBehind() throws IOException {
    List<String> flags =
        List.of(
            agent("deflate," + Written.OPTION),
            "-XX:+UseSerialGC",
            "-Xms32m",
            "-Xmx32m",
            "-XX:+AlwaysPreTouch");
    List<String> lines = life(flags, "streams=1000000", "dropped").lines().toList();
    assertThat(lines).hasSize(2);
    // In KiB. The smallest allocation of a stream, if it were lost each time, would make 300 MiB.
    assertThat(lastNumber(lines.get(0))).isLessThan(8 << 10);
    assertThat(lastNumber(lines.get(1))).isLessThan(400 << 10);
    assertThat(Written.in(folder).row("Inflater").get(1)).matches("1,\\d+,\\d+");
  }

  private String life(List<String> flags, Object... checks) {
    return Jvm.newest().run(folder, flags, ZipLife.class, checks).quiet();
  }

  private static long lastNumber(String line) {
    return Long.parseLong(line.substring(line.lastIndexOf(' ') + 1));
  }

  private List<String> transcript(Jvm jvm, String job, int rounds, String... flags) {
    Jvm.Run run = jvm.run(folder, List.of(flags), ZipDifferential.class, job, 1, rounds, 4);
    return run.quiet().lines().toList();
  }
}
