package dev.oxcopy.programs;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The program behind {@code ./dev programs} and {@code ./dev programsDoc}. */
@Command(
    name = "oxcopy-programs",
    subcommands = {MeasureCommand.class, Page.class})
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(execute(args));
  }

  static int execute(String... args) {
    System.setProperty("java.awt.headless", "true");
    return new CommandLine(new Main())
        .setOverwrittenOptionsAllowed(true)
        .setExecutionExceptionHandler(
            (error, command, parsed) -> {
              boolean badInput = error instanceof IllegalArgumentException;
              command.getErr().println(badInput ? error.getMessage() : error);
              return 1;
            })
        .execute(args);
  }
}
