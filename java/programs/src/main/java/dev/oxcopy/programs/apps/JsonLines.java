package dev.oxcopy.programs.apps;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Reads a gzip file line by line, and has Jackson parse each line into a record. */
final class JsonLines implements Program {
  static final ObjectMapper JSON = new ObjectMapper();
  private static final String NAME = "events.jsonl.gz";

  private final ObjectReader reader = JSON.readerFor(Event.class);
  private final Path file;
  private final List<Event> expected;
  private final List<Event> parsed = new ArrayList<>();

  JsonLines(Data data, Path inputs) {
    file = inputs.resolve(NAME);
    expected = events(data);
  }

  private static List<Event> events(Data data) {
    return data.events(3000, 400);
  }

  static void write(Data data, Path inputs) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(inputs.resolve(NAME)))) {
      for (Event event : events(data)) {
        out.write(JSON.writeValueAsBytes(event));
        out.write('\n');
      }
    }
  }

  @Override
  public void run() throws IOException {
    parsed.clear();
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file), 8192);
        BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        parsed.add(reader.readValue(line));
      }
    }
  }

  @Override
  public int check() {
    return Program.require(expected, parsed);
  }
}
