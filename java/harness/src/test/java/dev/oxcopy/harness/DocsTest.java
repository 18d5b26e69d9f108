package dev.oxcopy.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the manual true: its examples give the results that they state, and its links lead on. */
class DocsTest {
  private static final Path ROOT = Path.of(System.getProperty("test.root"));
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
          .filter(file -> file.toString().endsWith(".md"))
          .toList();
    }
  }

  static List<Named<Example>> examples() throws IOException {
    List<Named<Example>> examples = new ArrayList<>();
    for (Path page : pages()) {
      for (Example example : Example.in(Files.readString(page))) {
        examples.add(Named.of(page.getFileName().toString(), example));
      }
    }
    return examples;
  }

  @ParameterizedTest
  @MethodSource("examples")
  void anExampleGivesWhatItStates(Example example, @TempDir Path folder) throws Exception {
    example.check(folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "int sum = 1 + 1; // => 3\n```",
        "int[] a = {1};\na[0]++; // a => [1]\n```",
        "System.out.println(1 + 1); // => 3 (a remark)\n```",
        "System.out.println(1 + 1); // 2\n```",
        "if (false) {\nSystem.out.println(2); // => 2\n}\n```",
        "System.out.println(2);\n```\n\n```text\n3\n```"
      })
  void aWrongOrUncheckedResultFails(String block, @TempDir Path folder) {
    Example example = Example.in("```java\n" + block).get(0);
    assertThatExceptionOfType(AssertionError.class)
        .isThrownBy(() -> example.check(folder))
        .withMessageNotContaining("error:");
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsToAFileAndItsHeading(Path page) throws IOException {
    for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(anchors(target)).as(link.group()).contains(link.group(2));
      }
    }
  }

  /** The anchors that GitHub gives a page's headings. */
  private static Stream<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(
            line ->
                line.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^\\w -]", "").replace(' ', '-'));
  }
}
