package dev.oxcopy.bench;

import dev.oxcopy.bench.copy.CalibrateCommand;
import dev.oxcopy.bench.report.ReportCommand;
import dev.oxcopy.bench.run.BenchCommand;
import java.nio.file.Path;

/**
 * The program behind {@code ./dev bench} and its relatives. The Gradle tasks declare the options,
 * and pass each as a system property: {@code --filter} as {@code bench.filter}.
 */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws Exception {
    try {
      switch (args[0]) {
        case "bench" -> new BenchCommand().run();
        case "calibrate" -> CalibrateCommand.run();
        case "report" -> ReportCommand.run(Path.of("docs"), Path.of("build/performance.html"));
        default -> throw new IllegalArgumentException("There is no command called " + args[0]);
      }
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }
}
