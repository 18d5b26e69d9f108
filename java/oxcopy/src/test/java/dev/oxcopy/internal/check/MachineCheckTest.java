package dev.oxcopy.internal.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.oxcopy.testing.Fork;
import dev.oxcopy.testing.Isolated;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The command {@code java -jar oxcopy.jar}. */
@Tag(Fork.TAG)
class MachineCheckTest {
  @Test
  void everyFeaturePassesWithNoFlagAndNoWarning() throws URISyntaxException {
    String output = Fork.java(List.of("-jar", jar())).success();
    assertThat(output)
        .startsWith(System.getProperty("os.name"))
        .contains(System.getProperty("java.runtime.version"), "from the jar")
        .doesNotContain("WARNING")
        .endsWith("No check failed.");
    assertThat(output.lines().filter(line -> line.matches(".{12}ok, [1-9]\\d* cases")))
        .map(line -> line.substring(0, 12).strip())
        .containsExactly(
            "arraycopy", "copyOf", "big copies", "strings", "Utf8", "Sizes", "DeepCopy");
  }

  @Test
  void withNoLibraryItFailsAndSaysWhy() throws URISyntaxException {
    Fork fork = Fork.java(List.of("-Doxcopy.library=absent", "-jar", jar()));
    assertThat(fork.exitCode()).isEqualTo(1);
    assertThat(fork.output()).contains("there is no such file", "FAILED");
  }

  @Test
  void anArgumentIsRefused() throws URISyntaxException {
    Fork fork = Fork.java(List.of("-jar", jar(), "--help"));
    assertThat(fork.exitCode()).isEqualTo(2);
    assertThat(fork.output()).startsWith("usage: ");
  }

  @Test
  void aDifferenceInAValueAnArrayOrAMessageIsNamed() {
    Comparison check = new Comparison();
    check.same("equal", () -> new int[] {1}, () -> new int[] {1});
    assertThatThrownBy(() -> check.same("sum", () -> 1, () -> 2))
        .hasMessage("sum: the JDK gave 1, and oxcopy 2");
    assertThatThrownBy(() -> check.same("array", () -> new int[] {1}, () -> new int[] {2}))
        .hasMessageStartingWith("array: ");
    assertThatThrownBy(() -> check.same("at", () -> "".charAt(1), () -> "".charAt(2)))
        .hasMessageContaining("StringIndexOutOfBoundsException");
    assertThat(check.summary()).isEqualTo("ok, 1 cases");
  }

  private static String jar() throws URISyntaxException {
    return Path.of(Isolated.JAR.toURI()).toString();
  }
}
