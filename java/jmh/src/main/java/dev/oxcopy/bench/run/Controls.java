package dev.oxcopy.bench.run;

import dev.oxcopy.bench.Table;
import dev.oxcopy.bench.report.Result;
import dev.oxcopy.bench.report.Result.Row;
import dev.oxcopy.bench.report.Speed;
import java.util.ArrayList;
import java.util.List;

/** Tables whose true result is known. They test the method and the machine, and not oxcopy. */
public final class Controls {
  private static final String FORKS = "control-forks";
  private static final String PAIRED = "control-paired";

  private Controls() {}

  public static List<Table> tables() {
    return List.of(
        same(FORKS, "The same code on both sides, in forks of its own")
            .rows("size=256k")
            .publishedOn(17, 21, 25),
        same(PAIRED, "The same code on both sides, paired").rows("size=64").paired(),
        new Table("control-tenth", "A tenth more work, paired", ControlBench.class)
            .note("A chain of dependent steps. Ten in place of eleven should score about 1.1x.")
            .peer("elevenSteps", "eleven steps")
            .peer("tenSteps", "ten steps")
            .rows("size=1")
            .paired());
  }

  /** {@code chosen}, after the control of each method that it uses. */
  static List<Table> before(List<Table> chosen) {
    List<Table> all = new ArrayList<>();
    for (Table control : tables().subList(0, 2)) {
      if (chosen.stream().anyMatch(table -> table.isPaired() == control.isPaired())
          && chosen.stream().noneMatch(table -> table.id.equals(control.id))) {
        all.add(control);
      }
    }
    all.addAll(chosen);
    return all;
  }

  /** Throws if {@code row} ran the same code on both sides, and one of them is called faster. */
  static void check(Result result, Row row) {
    if (result.id().equals(FORKS) || result.id().equals(PAIRED)) {
      Speed speed = Speed.of(result, row, 1);
      if (speed.isWin() || speed.isLoss()) {
        throw new Failure(
            result.id()
                + " ran the same code on both sides and scored "
                + speed.withInterval()
                + ", so no figure of this run could be trusted. Stop what else the machine is"
                + " doing, and run again with --resume.");
      }
    }
  }

  private static Table same(String id, String title) {
    return new Table(id, title, ControlBench.class)
        .note("System.arraycopy twice. A run fails if either side is called faster.")
        .peer("first", "one side")
        .peer("second", "the other");
  }

  /** Ends the whole run, where any other failure ends only its table. */
  static final class Failure extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    Failure(String message) {
      super(message);
    }
  }
}
