package dev.oxcopy.programs.apps;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;

/** Exports records to a CSV file, and imports them again. */
final class Csv implements Program {
  private final Path file;
  private final List<Event> events;
  private final List<Event> imported = new ArrayList<>();

  Csv(Data data, Path own) {
    file = own.resolve("events.csv");
    events = data.events(2500, 200);
  }

  @Override
  public void run() throws IOException {
    try (CSVPrinter out = CSVFormat.DEFAULT.print(Files.newBufferedWriter(file))) {
      for (Event e : events) {
        out.printRecord(e.id(), e.time(), e.service(), e.user(), e.status(), e.text());
      }
    }
    imported.clear();
    try (CSVParser rows = CSVFormat.DEFAULT.parse(Files.newBufferedReader(file))) {
      for (CSVRecord row : rows) {
        int id = Integer.parseInt(row.get(0));
        long time = Long.parseLong(row.get(1));
        int status = Integer.parseInt(row.get(4));
        imported.add(new Event(id, time, row.get(2), row.get(3), status, row.get(5)));
      }
    }
  }

  @Override
  public int check() {
    return Program.require(events, imported);
  }
}
