package dev.oxcopy.bench.report;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.as;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.oxcopy.bench.report.Result.Cell;
import dev.oxcopy.bench.report.Result.Fork;
import dev.oxcopy.bench.report.Result.Heading;
import dev.oxcopy.bench.report.Result.Row;
import dev.oxcopy.bench.report.Result.Setup;
import dev.oxcopy.bench.report.Result.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReportTest {
  @TempDir Path folder;

  private static final String AMD = "Linux amd64, AMD EPYC";
  private static final String INTEL = "Linux amd64, Intel(R) Xeon(R) Processor";

  /** A win, a loss, and a case whose forks disagree though each fork's iterations agree. */
  private static Result result(String text) {
    return result(text, "copy-arraycopy", 17, text, 3, true);
  }

  private static Result result(
      String text, String id, int jdk, String machine, int forks, boolean levelled) {
    Cell peer = cell(forks, levelled, 100, 101, 99);
    List<Row> rows =
        List.of(
            row("8", peer, cell(forks, true, 46, 100, 104)),
            row("1k", peer, cell(forks, true, 400, 404, 396)),
            row("4m", peer, cell(forks, true, 25, 25.25, 24.75)));
    Timing timing = new Timing(forks, 1, 3, 1);
    Setup setup = new Setup(text, jdk, text, machine, text, timing, List.of(text), "0", text);
    List<Heading> columns = List.of(new Heading("peer", false), new Heading(text, true));
    return new Result(Result.FORMAT_VERSION, id, text, text, setup, columns, rows);
  }

  private static Row row(String size, Cell peer, Cell ours) {
    return new Row(Map.of("size", size), List.of(peer, ours));
  }

  private static Cell cell(int forks, boolean levelled, double... medians) {
    List<Double> nanos =
        Arrays.stream(medians, 0, forks)
            .flatMap(median -> DoubleStream.of(median * 1.01, median, median * 0.99))
            .boxed()
            .toList();
    return new Cell(nanos, null, null, nCopies(forks, new Fork(0, List.of(900.0), levelled, 1)));
  }

  private static String details(Result... results) {
    return new Report(List.of(results), true).markdown().replaceAll(" +", " ");
  }

  private static String headlines(Result... results) {
    return new Headlines(List.of(results)).markdown().replaceAll(" +", " ");
  }

  @Test
  void thePublishedPagesAreMadeFromThePublishedResults() throws IOException {
    Path docs = Path.of(System.getProperty("test.root"), "docs");
    List<Result> results = Results.read(docs.resolve("results"));
    Headlines headlines = new Headlines(results);
    String remedy = "run ./dev performanceDoc";
    assertThat(docs.resolve("performance.md")).as(remedy).hasContent(headlines.markdown());
    assertThat(docs.resolve(ReportCommand.DETAILS))
        .as(remedy)
        .hasContent(new Report(results, false).markdown());
    assertThat(docs.resolve(ReportCommand.CHARTS).toFile().list())
        .as(remedy)
        .containsExactlyInAnyOrderElementsOf(headlines.charts().keySet());
    assertThat(headlines.markdown().lines()).hasSizeLessThanOrEqualTo(200);
    assertThat(headlines.markdown().split("\\s+")).hasSizeLessThanOrEqualTo(1000);
  }

  @Test
  void intervalsComeFromTheForksAndLossesShow() {
    // Student's t for 4 degrees of freedom is 2.776, and each side's logarithms deviate by 0.01.
    assertThat(details(result("ours")))
        .contains("| 17 | 1k | peer | 100 ns | | |", "| 1k | ours | 400 ns | 0.25x | 0.24-0.26 |")
        .contains("| 4m | ours | 25.0 ns | 4.00x | 3.91-4.09 |", "| ~1.28x | 0.61-2.67 |")
        .contains("| 0.25x | 4.00x | 1 | 1 | 1 |");
  }

  @ParameterizedTest
  @CsvSource({"1, true", "2, true", "3, false"})
  void aFigureOfFewForksOrAColdPeerIsNoHeadline(int forks, boolean levelled) {
    Result rough = result("ours", "copy-arraycopy", 17, AMD, forks, levelled);
    assertThat(details(rough)).contains("| 4.00x? |").doesNotContain("| 4.00x |");
    assertThat(new Report(List.of(rough), false).markdown())
        .contains("| rough")
        .doesNotContain("4.00x");
    assertThat(headlines(rough)).doesNotContain("4.00x", ".svg");
    assertThat(headlines(result("ours"))).contains("| 4.00x |", "charts/copy-arraycopy.svg");
  }

  @Test
  void aRunClosesWithEachTablesWorstAndBest() {
    assertThat(ClosingLines.of(List.of(result("Copies"))))
        .containsExactly("Copies: 0.25x (1k) to 4.00x (4m) the speed of peer.");
  }

  @Test
  void eachFigureIsUnderTheNameOfItsMachine() {
    Result amd = result("ours", "copy-arraycopy", 17, AMD, 1, true);
    Result intel = result("ours", "copy-arraycopy", 25, INTEL, 3, true);
    assertThat(details(amd, intel))
        .containsSubsequence("## ours (AMD EPYC)", "| 17 | 4m", "## ours (Intel Xeon)", "| 25 | 4m")
        .contains("| AMD EPYC | " + AMD, "| Intel Xeon | " + INTEL);
    assertThat(headlines(amd, intel))
        .contains("| Case | JDK 25 |", "\nIntel Xeon.", INTEL)
        .doesNotContain("AMD");
  }

  @Test
  void resultsThatTheFirstReleaseStoredOpenWhole() throws Exception {
    List<Result> results = Results.read(Path.of(getClass().getResource("format1").toURI()));
    assertThat(results).hasSize(2).allMatch(result -> result.formatVersion() == 1);
    Report report = new Report(results, true);
    List<String> lines = report.markdown().replaceAll(" +", " ").lines().toList();
    // The release's own page had these figures, but called all four columns JNI.
    assertThat(lines)
        .filteredOn(line -> line.startsWith("| 17 | map-of-dtos |"))
        .satisfiesExactly(
            line -> assertThat(line).contains("| 2.52 ms? |", "| caller C1 |"),
            line -> assertThat(line).contains("| 2.42x? |"),
            line -> assertThat(line).contains("| 0.26x? |"),
            line -> assertThat(line).contains("| 1.20x? |"))
        .filteredOn(line -> line.contains("JNI"))
        .hasSize(1);
    assertThat(lines).filteredOn(line -> line.startsWith("| 17 |")).hasSize(cells(results));
    assertThat(results.stream().flatMap(result -> result.rows().stream())).hasSize(5);
    assertThat(lines)
        .anyMatch(line -> line.matches("\\| 17 \\| 64 .*x \\| [\\d.]+-[\\d.]+ .*JNI.*"));
    assertThat(report.html()).contains("<svg");
  }

  @Test
  void resultsOfFormat2OpenWhole() throws Exception {
    List<Result> results = Results.read(Path.of(getClass().getResource("format2").toURI()));
    assertThat(results).hasSize(2).allMatch(result -> result.formatVersion() == 2);
    Report report = new Report(results, false);
    String page = report.markdown().replaceAll(" +", " ");
    // The page that was published with them had these figures.
    assertThat(page)
        .contains("| 2.28 ns |", "| ~1.00x | 0.98-1.03 |", "| 2.00x | 1.49-2.68 | 5486 |")
        .doesNotContain("| rough");
    assertThat(page.lines()).filteredOn(line -> line.startsWith("| 25 |")).hasSize(26);
    assertThat(report.html()).contains("<svg");
  }

  private static int cells(List<Result> results) {
    return (int)
        results.stream()
            .flatMap(result -> result.rows().stream())
            .flatMap(row -> row.cells().stream())
            .filter(Objects::nonNull)
            .count();
  }

  @Test
  void theShortPageLeavesOutWhatIsNotStored() {
    assertThat(
            headlines(
                result("ours", "copy-arraycopy", 17, AMD, 3, true),
                result("ours", "copy-arraycopy", 25, AMD, 3, true)))
        .contains("| Case | JDK 17 | JDK 25 |", "| 4 MiB | 4.00x | 4.00x |")
        .contains("## Strings\n\n*No figure")
        .doesNotContain("256 MiB", "agent-text.svg");
  }

  @Test
  void storedTextStaysText() {
    Result result = result("</svg><b x=\"1\">|[a](b)\n# c {{d}}");
    Report report = new Report(List.of(result), true);
    Headlines headlines = new Headlines(List.of(result));
    assertThat(report.html()).doesNotContain("<b x").contains("&lt;b x");
    assertThat(headlines.charts().values()).singleElement(as(STRING)).doesNotContain("<b x");
    for (String page : List.of(report.markdown(), headlines.markdown())) {
      assertThat(page).doesNotContain("><b", ">|", "[a](", "\n# c").contains("{{d}}");
    }
  }

  @Test
  void theHtmlPageLoadsNothingAndItsChartsHaveATickAtOne() {
    assertThat(new Report(List.of(result("ours")), true).html())
        .contains("<svg", ">1x<", ">0.2x<", ">5x<")
        .doesNotContain("<script", "<link", "@import");
  }

  @Test
  void aChartGivesEachCaseItsWholeName() throws Exception {
    List<Result> results = Results.read(Path.of(getClass().getResource("format2").toURI()));
    assertThat(new Headlines(results).charts().get("agent-text.svg"))
        .contains(">protobuf-write wikipedia-russian 2k<")
        .doesNotContain("..<");
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "0.72, 1.4", "0.0015, 1", "1, 31", "0.00001, 900"})
  void ticksAreFewAndTakeInTheRange(double lowest, double highest) {
    List<Double> ticks = Chart.ticks(lowest, highest);
    assertThat(ticks).contains(1.0).hasSizeBetween(3, 10);
    assertThat(ticks.get(0)).isLessThan(lowest);
    assertThat(ticks.get(ticks.size() - 1)).isGreaterThan(highest);
  }

  @Test
  void aResultIsReadAsItWasWrittenAndAsAnEditorSavesIt() throws IOException {
    Results.write(folder, result("한글"));
    Path file = folder.resolve("copy-arraycopy.jdk17.json");
    Files.writeString(file, "\uFEFF\r\n" + Files.readString(file).replace(",\"", ",\r\n\""));
    assertThat(Results.read(folder)).containsExactly(result("한글"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "[]", "{\"formatVersion\":4}", "{\"formatVersion\":1}", "{\"id\":"})
  void anyOtherFileIsRefusedByName(String content) throws IOException {
    Files.writeString(folder.resolve("other.json"), content);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Results.read(folder))
        .withMessageContaining("other.json is no benchmark result");
  }
}
