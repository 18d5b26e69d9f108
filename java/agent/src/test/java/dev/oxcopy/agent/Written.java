package dev.oxcopy.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A report, read back. */
record Written(String text) {
  static final List<String> TEXT_HOOKS =
      List.of(
          "String.getBytes", "new String", "Files.readString", "CharsetDecoder", "CharsetEncoder");

  /** The option that {@link #in} goes with. */
  static final String OPTION = "report=report.txt";

  static Written in(Path folder) throws IOException {
    return new Written(Files.readString(folder.resolve("report.txt")));
  }

  /** The cells after the first, of the first row that starts so. */
  List<String> row(String name) {
    String line =
        text.lines()
            .filter(candidate -> candidate.startsWith("  " + name + "  "))
            .findFirst()
            .orElseThrow(() -> new AssertionError("no row " + name + " in\n" + text));
    return List.of(line.substring(2 + name.length()).strip().split(" {2,}"));
  }

  void assertWorked(String hook) {
    assertThat(row(hook).get(0)).as(text).isEqualTo("live");
    assertThat(row(hook).get(3)).as(text).isNotEqualTo("0 B");
  }

  /** The first line, which in a profile is the verdict. */
  String verdict() {
    return text.lines().findFirst().orElseThrow();
  }

  /** Every text hook got work done. */
  void assertTextWentToRust() {
    TEXT_HOOKS.forEach(this::assertWorked);
  }
}
