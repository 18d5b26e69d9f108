package dev.oxcopy.bench.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.oxcopy.bench.Table;
import dev.oxcopy.bench.copy.StringBench;
import dev.oxcopy.bench.objects.DeepCopyBench;
import dev.oxcopy.bench.report.Result;
import dev.oxcopy.bench.report.Result.Cell;
import dev.oxcopy.bench.report.Result.Fork;
import dev.oxcopy.bench.report.Result.Row;
import dev.oxcopy.bench.report.Result.Timing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The runner, on real forks where that matters. No test here depends on a time. */
class RunTest {
  private static final Timing BRIEF = new Timing(1, 4, 5, 10);
  private static final Timing SOUND = new Timing(3, 4, 1, 50);

  @TempDir Path folder;

  private List<Cell> run(Table table) throws Exception {
    return new TableRunner(BRIEF, folder).run(table).rows().get(0).cells();
  }

  @Test
  void aPeerIsNotCalledJniBecauseOxcopyChecksItsResult() throws Exception {
    Cell cell =
        run(new Table("t", "", DeepCopyBench.class)
                .peer("kryo", "peer", "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED")
                .rows("graph=tree")
                .withAllocation())
            .get(0);
    assertThat(cell.jit().wrappers()).isEmpty();
    assertThat(cell.jit().tier()).isPositive();
    assertThat(cell.allocatedBytes()).isGreaterThan(1000);
    assertThat(cell.nanos()).hasSize(5);
    assertThat(cell.forks().get(0).warmup()).hasSize(4);
    assertThat(cell.forks().get(0).unrecorded()).isPositive();
  }

  @Test
  void columnsThatShareAJvmEachGetTheirOwnVerdict() throws Exception {
    List<Cell> cells =
        run(
            new Table("t", "", StringBench.class)
                .peer("jdk", "peer")
                .ours("rust", "ours")
                .rows("coder=utf16")
                .paired());
    assertThat(cells.get(0).jit().wrappers()).isEmpty();
    assertThat(cells.get(1).jit().wrappers()).isNotEmpty();
    assertThat(cells).allMatch(cell -> cell.nanos().size() == 5);
  }

  @Test
  void aControlThatIsCalledAWinOrALossFailsTheRun() throws IOException {
    for (Table control : Controls.tables().subList(0, 2)) {
      Result blank = new TableRunner(SOUND, null).blank(control);
      Controls.check(blank, row(true, 10, 10.1, 9.9));
      Controls.check(blank, row(true, 5, 10, 12));
      for (Row row : List.of(row(true, 8, 8.1, 7.9), row(true, 12, 12.1, 11.9))) {
        assertThatThrownBy(() -> Controls.check(blank, row))
            .isInstanceOf(Controls.Failure.class)
            .hasMessageContaining("the same code on both sides");
      }
    }
  }

  @Test
  void aRunStartsWithTheControlOfEachMethodThatItUses() {
    Table forked = new Table("a", "", ControlBench.class);
    Table paired = new Table("b", "", ControlBench.class).paired();
    assertThat(Controls.before(List.of(forked)))
        .map(t -> t.id)
        .containsExactly("control-forks", "a");
    assertThat(Controls.before(List.of(forked, paired)))
        .map(t -> t.id)
        .containsExactly("control-forks", "control-paired", "a", "b");
  }

  @Test
  void aStoppedRunKeepsTheRowsThatWereMeasuredInTheSameWay() throws IOException {
    Table table = Controls.tables().get(0);
    Result blank = new TableRunner(SOUND, null).blank(table);
    Progress progress = new Progress(folder.resolve("done"), folder.resolve("unfinished"));
    Row row = row(true, 1, 2, 3);
    progress.save(blank.withRows(List.of(row)));
    assertThat(folder.resolve("done")).doesNotExist();
    assertThat(progress.reusable(blank)).isEqualTo(Map.of(row.parameters(), row));
    assertThat(progress.reusable(new TableRunner(BRIEF, null).blank(table))).isEmpty();

    progress.finish(blank.withRows(List.of(row)));
    assertThat(folder.resolve("unfinished")).isEmptyDirectory();
    assertThat(progress.reusable(blank)).hasSize(1);
    progress.finish(blank.withRows(List.of(row(false, 1, 2, 3))));
    assertThat(progress.reusable(blank)).as("a row that had not levelled off").isEmpty();
  }

  @Test
  void aTableKeepsThePublishedRowsOfAJdkAndTheirNotesOnly() {
    Table table = new Table("t", "", ControlBench.class).note("All.").note("big", "Big.");
    table.rows("size=small").extraRows("size=big").publishedOn(21, 25).keepPublishedRows(25);
    assertThat(table.note()).isEqualTo("All. Big.");
    table.keepPublishedRows(21);
    assertThat(table.rows()).containsExactly(Map.of("size", "small"));
    assertThat(table.note()).isEqualTo("All.");
    table.keepPublishedRows(17);
    assertThat(table.rows()).isEmpty();
  }

  @Test
  void stacksAreReadFromTheReportOfJmhsOwnProfiler() throws Exception {
    Table table = new Table("t", "", ControlBench.class);
    Timing timing = new Timing(1, 1, 1, 200);
    Job job = new Job(table.benchmark, List.of("first"), Map.of("size", "4m"), timing, 0, true);
    assertThat(Stacks.parse(JmhFork.run(table, job, List.of()).profile()))
        .isNotEmpty()
        .allMatch(stack -> stack.get(stack.size() - 1).endsWith("::first_avgt_jmhStub"));
  }

  @Test
  void aStackCountsByItsShareAndOnlyInsideTheMeasuringLoop() {
    String report =
        """
         50.0%  99.0% a.Bench.setUp
                      a.Generated.run

          0,2%   0,4% a.Bench.copy
                      a.Generated.copy_jmhStub
                      a.Generated.run
        """;
    List<String> stack = List.of("a.Bench::copy", "a.Generated::copy_jmhStub");
    assertThat(Stacks.parse(report)).containsExactly(stack, stack);
  }

  /** Three forks of one iteration and 7 seconds, beside a baseline that always scores 10. */
  private static Row row(boolean levelled, double a, double b, double c) {
    List<Fork> forks = Collections.nCopies(3, new Fork(0, List.of(), levelled, 7));
    return new Row(
        Map.of("size", "1"),
        List.of(
            new Cell(List.of(10.0, 10.0, 10.0), null, null, forks),
            new Cell(List.of(a, b, c), null, null, forks)));
  }
}
