package dev.oxcopy.bench;

import dev.oxcopy.bench.copy.CalibrateCommand;
import dev.oxcopy.bench.report.ReportCommand;
import dev.oxcopy.bench.run.BenchCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The program behind {@code ./dev bench} and its relatives. */
@Command(
    name = "oxcopy-bench",
    subcommands = {BenchCommand.class, ReportCommand.class, CalibrateCommand.class})
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    CommandLine line = new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true);
    line.setOverwrittenOptionsAllowed(true);
    line.setExecutionExceptionHandler(
        (error, command, parsed) -> {
          command
              .getErr()
              .println(error instanceof IllegalArgumentException ? error.getMessage() : error);
          return 1;
        });
    System.exit(line.execute(args));
  }
}
