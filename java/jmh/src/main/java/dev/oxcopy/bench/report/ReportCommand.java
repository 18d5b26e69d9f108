package dev.oxcopy.bench.report;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Writes the published pages from a folder of stored results. */
public final class ReportCommand {
  /** The page of every figure, and the folder of charts. Both go beside the short page. */
  static final String DETAILS = "performance-details.md";

  static final String CHARTS = "charts";

  private ReportCommand() {}

  public static void run(Path docs, Path html) throws IOException {
    List<Result> results = Results.read(docs.resolve("results"));
    Headlines headlines = new Headlines(results);
    Report report = new Report(results, false);
    Path charts = Files.createDirectories(docs.resolve(CHARTS));
    try (DirectoryStream<Path> files = Files.newDirectoryStream(charts, "*.svg")) {
      for (Path file : files) {
        Files.delete(file);
      }
    }
    for (Map.Entry<String, String> chart : headlines.charts().entrySet()) {
      Files.writeString(charts.resolve(chart.getKey()), chart.getValue());
    }
    Files.writeString(docs.resolve("performance.md"), headlines.markdown());
    Files.writeString(docs.resolve(DETAILS), report.markdown());
    Files.createDirectories(html.toAbsolutePath().getParent());
    Files.writeString(html, report.html());
    System.out.println("Report:   docs/performance.md, " + DETAILS + " and " + html);
  }
}
