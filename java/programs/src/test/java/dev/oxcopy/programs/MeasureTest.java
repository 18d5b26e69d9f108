package dev.oxcopy.programs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.oxcopy.programs.Result.Run;
import dev.oxcopy.programs.Result.Setup;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The runner, its arithmetic and the published page. */
class MeasureTest {
  private static final Path DOCS = Path.of(System.getProperty("test.root"), "docs");

  @Test
  void aPairRunsUnderALiveAgentAndIsKeptOnlyByTheSameSetup(@TempDir Path out) throws Exception {
    Map<String, String> options =
        Map.of(
            "agent", System.getProperty("test.agent"),
            "filter", "log-search",
            "pairs", "1",
            "longest-warm-up", "0",
            "resume", "true",
            "out", out.toString());
    Path file = Result.file(out, "log-search", Runtime.version().feature());
    Setup other = new Setup("another machine", "", List.of(), "", "");
    List<Map<Side, Run>> stored = List.of(trial(List.of(2L), List.of(1L)));
    new Result(Result.FORMAT, other, stored, Map.of(), Map.of()).write(file);

    new MeasureCommand(options::get).run();
    Result result = Result.read(file).orElseThrow();
    assertThat(result.trials()).hasSize(1);
    assertThat(result.sound()).isFalse();
    assertThat(result.trials().get(0).get(Side.JDK).micros()).hasSize(25).allMatch(t -> t > 0);
    assertThat(result.trials().get(0).get(Side.AGENT).hookCalls().get("CharsetDecoder"))
        .isPositive();
    assertThat(result.predictions()).containsOnlyKeys(Side.AGENT);

    new Result(Result.FORMAT, result.setup(), stored, Map.of(), Map.of()).write(file);
    new MeasureCommand(options::get).run();
    assertThat(Result.read(file).orElseThrow().trials()).isEqualTo(stored);
  }

  @Test
  void anAgentThatWasNotAtWorkFailsTheRun() {
    String report = "  new String  live  1,024  0\n  Deflater    live      0  0\n";
    assertThat(Jvm.liveHooks(report, Side.AGENT)).containsEntry("new String", 1024L);
    assertThatIllegalStateException().isThrownBy(() -> Jvm.liveHooks(report, Side.DEFLATE));
    assertThatIllegalStateException()
        .isThrownBy(() -> Jvm.liveHooks(report.replace("live", "off"), Side.AGENT));
  }

  @Test
  void aPredictionIsReadForEachSideAndJudgedByTheMeasuredSpeed() {
    String profile =
        """
        Expected gain: 1.25x to 2.00x, most likely 1.60x.
          Use: -javaagent:oxcopy-agent.jar=deflate
          With no option. No gain: 0.99x to 1.03x, most likely 1.01x.
        """;
    Prediction plain = Prediction.of(profile, Side.AGENT, 1);
    assertThat(plain).hasToString("1.01x (0.99 to 1.03), no gain");
    // A quarter of the profiled time was a client's.
    Prediction deflate = Prediction.of(profile, Side.DEFLATE, 0.75);
    assertThat(deflate).hasToString("2.00x (1.36 to 3.00)");
    assertThat(List.of(1.85, 2.24)).allMatch(deflate::agreesWith);
    assertThat(List.of(1.82, 2.26)).noneMatch(deflate::agreesWith);
    assertThat(plain.agreesWith(0.98)).isTrue();
    assertThat(new Prediction("Expected gain", 1.02, 1.06, 1.1).agreesWith(1.0)).isFalse();
    assertThatIllegalStateException().isThrownBy(() -> Prediction.of("No verdict", Side.AGENT, 1));
  }

  @Test
  void aSpeedIsTheMedianRatioOfTheSameTurns() {
    var trial = trial(List.of(30L, 90L, 40L), List.of(20L, 60L, 400L));
    Result result = new Result(Result.FORMAT, null, List.of(trial), Map.of(), Map.of());
    assertThat(result.speeds(Side.AGENT).getValues()).containsExactly(1.5);
  }

  @Test
  void thePageSaysWhatTheStoredResultsDo(@TempDir Path folder) throws IOException {
    String page = Files.readString(DOCS.resolve("programs.md"));
    Path copy = Files.writeString(folder.resolve("page.md"), page.replaceAll("\\dx \\|", "? |"));
    new Page(DOCS.resolve("results/programs"), copy).rewrite();
    assertThat(Files.readString(copy)).as("./dev programsDoc writes it").isEqualTo(page);
  }

  @Test
  void everyPublishedRunUnderTheAgentHadItsInflaterLive() throws IOException {
    File[] files = DOCS.resolve("results/programs").toFile().listFiles();
    assertThat(files).isNotEmpty();
    for (File file : files) {
      for (Map<Side, Run> trial : Result.read(file.toPath()).orElseThrow().trials()) {
        trial.forEach(
            (side, run) ->
                assertThat(run.hookCalls().containsKey("Inflater"))
                    .as("%s in %s", side, file)
                    .isEqualTo(side != Side.JDK));
      }
    }
  }

  private static Map<Side, Run> trial(List<Long> peer, List<Long> ours) {
    return Map.of(
        Side.JDK, new Run(1, true, peer, 0, Map.of()),
        Side.AGENT, new Run(1, true, ours, 0, Map.of()));
  }
}
