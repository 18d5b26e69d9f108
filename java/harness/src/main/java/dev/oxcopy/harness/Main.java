package dev.oxcopy.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.Oxcopy;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The worked examples of {@code ./dev run}. Takes a file for its closing line, and exits with 1 if
 * Rust and the JDK ever differ.
 */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException {
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    out.println(Oxcopy.status());
    if (!Oxcopy.isNativeAvailable()) {
      System.exit(1);
    }
    Sheet sheet = show(out);
    out.println("\n" + sheet.tally());
    Files.write(Path.of(args[0]), List.of(sheet.tally()));
    System.exit(sheet.allAgreed() ? 0 : 1);
  }

  static Sheet show(PrintStream out) {
    Sheet sheet = new Sheet(out);
    CopyExamples.show(sheet);
    StringExamples.show(sheet);
    Utf8Examples.show(sheet);
    SizeExamples.show(sheet);
    DeepCopyExamples.show(sheet);
    return sheet;
  }
}
