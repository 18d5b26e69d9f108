package dev.oxcopy.programs.apps;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the lines of a log that tell of a failure, in any case, and counts them by service. */
final class LogSearch implements Program {
  private static final String NAME = "gateway.log";

  private final Path file;
  private final Map<String, Long> expected;
  private Map<String, Long> found = Map.of();

  LogSearch(Data data, Path inputs) {
    file = inputs.resolve(NAME);
    expected =
        events(data).stream()
            .filter(event -> event.status() != 200)
            .collect(groupingBy(Event::service, counting()));
  }

  private static List<Event> events(Data data) {
    return data.events(12_000, 140);
  }

  static void write(Data data, Path inputs) throws IOException {
    Files.write(inputs.resolve(NAME), events(data).stream().map(LogSearch::line).toList());
  }

  private static String line(Event event) {
    boolean ok = event.status() == 200;
    String time = Instant.ofEpochMilli(event.time()).toString();
    String outcome = ok ? "200 OK" : "504 Gateway Timeout";
    return String.join(
        " ", time, ok ? "INFO" : "WARN", event.service(), event.user(), outcome, event.text());
  }

  @Override
  public void run() throws IOException {
    try (Stream<String> lines = Files.lines(file)) {
      found =
          lines
              .map(line -> line.toLowerCase(Locale.ROOT))
              .filter(line -> line.contains("gateway timeout") || line.contains("bad gateway"))
              .collect(groupingBy(line -> line.split(" ", 4)[2], counting()));
    }
  }

  @Override
  public int check() {
    return Program.require(expected, found);
  }
}
