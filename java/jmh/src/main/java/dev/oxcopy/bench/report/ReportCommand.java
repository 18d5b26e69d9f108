package dev.oxcopy.bench.report;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Writes the published pages from a folder of stored results. */
@Command(name = "report")
public final class ReportCommand implements Callable<Integer> {
  /** The page of every figure, and the folder of charts. Both go beside the short page. */
  static final String DETAILS = "performance-details.md";

  static final String CHARTS = "charts";

  @Parameters private Path folder;

  @Option(names = "--markdown", required = true)
  private Path markdown;

  @Option(names = "--html", required = true)
  private Path html;

  @Override
  public Integer call() throws IOException {
    List<Result> results = Results.read(folder);
    Headlines headlines = new Headlines(results);
    Report report = new Report(results);
    Path charts = Files.createDirectories(markdown.resolveSibling(CHARTS));
    Map<String, String> drawn = headlines.charts();
    for (Map.Entry<String, String> chart : drawn.entrySet()) {
      Files.writeString(charts.resolve(chart.getKey()), chart.getValue());
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(charts, "*.svg")) {
      for (Path file : files) {
        if (!drawn.containsKey(file.getFileName().toString())) {
          System.out.println("No longer shown, and can be deleted: " + file);
        }
      }
    }
    Files.writeString(markdown, headlines.markdown());
    Files.writeString(markdown.resolveSibling(DETAILS), report.markdown());
    Files.createDirectories(html.toAbsolutePath().getParent());
    Files.writeString(html, report.html());
    System.out.println("Report:   " + markdown + ", " + DETAILS + " and " + html);
    return 0;
  }
}
