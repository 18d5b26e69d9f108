package dev.oxcopy.programs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.oxcopy.programs.apps.Catalog;
import dev.oxcopy.programs.apps.Data;
import dev.oxcopy.programs.apps.Event;
import dev.oxcopy.programs.apps.MadeUpText;
import dev.oxcopy.programs.apps.Program;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The programs and their data. */
class ProgramsTest {
  @TempDir static Path texts;

  @BeforeAll
  static void writeTexts() throws IOException {
    MadeUpText.write(texts);
  }

  static List<String> ids() {
    return Catalog.ALL.stream().map(Catalog.Entry::id).toList();
  }

  @ParameterizedTest
  @MethodSource("ids")
  void aCheckPassesOnlyAfterARoundAndRoundsAgree(String id, @TempDir Path inputs, @TempDir Path own)
      throws Exception {
    Catalog.get(id).inputs().write(new Data(texts), inputs);
    Program program = Catalog.get(id).starter().start(new Data(texts), inputs, own);
    assertThatException().isThrownBy(program::check);
    program.run();
    int first = program.check();
    program.run();
    assertThat(program.check()).isEqualTo(first);
  }

  @Test
  void madeUpTextIsMostlyEnglishAndCompressesAsProseDoes() throws IOException {
    List<String> passages = new Data(texts).events(2000, 200).stream().map(Event::text).toList();
    assertThat(passages.stream().filter(text -> text.matches("\\p{ASCII}+")).count())
        .isBetween(1760L, 1840L);
    byte[] plain = String.join("\n", passages).getBytes(UTF_8);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(plain);
    }
    assertThat((double) plain.length / packed.size()).isBetween(2.5, 3.5);
  }

  @Test
  void unfitTextsAreRefused(@TempDir Path folder) throws IOException {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Data(folder))
        .withMessageContaining("in its name");
    Files.writeString(folder.resolve("english.txt"), "Too short.");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Data(folder))
        .withMessageContaining("needs at least");
    Files.write(folder.resolve("english.txt"), new byte[] {(byte) 0xff});
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Data(folder))
        .withMessageContaining("not UTF-8");
  }
}
