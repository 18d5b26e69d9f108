package dev.oxcopy.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class HarnessTest {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final PrintStream out = new PrintStream(bytes, true, UTF_8);

  @Test
  void everyExampleAgreesWithTheJdk() {
    assertThat(Main.show(out).allAgreed()).as(() -> bytes.toString(UTF_8)).isTrue();
    assertThat(bytes.toString(UTF_8)).contains("ArrayStoreException").doesNotContain("DIFFERENT");
  }

  @Test
  void aDifferentValueOrMessageFailsTheRun() {
    Sheet sheet = new Sheet(out);
    sheet.compare("same", () -> new int[] {1}, () -> new int[] {1});
    sheet.compare("value", () -> new int[] {1}, () -> new int[] {2});
    sheet.compare("message", () -> "a".charAt(1), () -> "a".charAt(2));
    assertThat(sheet.allAgreed()).isFalse();
    assertThat(sheet.tally()).contains("in 1 of 3 examples");
  }
}
