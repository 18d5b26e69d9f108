package dev.oxcopy.bench.utf8;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.oxcopy.bench.TextFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextsTest {
  @TempDir Path folder;

  @AfterEach
  void forgetTheFolder() {
    System.clearProperty(TextFolder.PROPERTY);
  }

  private static Texts samples(String name, String chars) throws IOException {
    Texts texts = new Texts() {};
    texts.text = name;
    texts.chars = chars;
    texts.makeSamples();
    return texts;
  }

  @Test
  void samplesAreWellFormedPassagesOfTheFileHoweverItWasSaved() throws IOException {
    String text = "Марс 🦀 화성\n".repeat(3);
    Files.writeString(folder.resolve("clean.txt"), text);
    Files.writeString(folder.resolve("windows.txt"), "\uFEFF" + text.replace("\n", "\r\n"));
    Files.writeString(folder.resolve("README.md"), "no text");
    assertThat(TextFolder.namesOr("korean")).isEqualTo("korean");
    TextFolder.use(folder);
    assertThat(TextFolder.namesOr("korean")).isEqualTo("clean,windows");
    String[] samples = samples("clean", "100").strings;
    assertThat(samples("windows", "100").strings).isEqualTo(samples);
    assertThat(samples)
        .allMatch(s -> s.length() == 100 && text.repeat(5).contains(s.substring(1, 99)))
        .allMatch(s -> new String(s.getBytes(UTF_8), UTF_8).equals(s));
  }

  @Test
  void aBadFolderIsRefusedWithItsCause() throws IOException {
    assertRefused(folder.resolve("absent"), "is not a folder");
    assertRefused(folder, "holds no .txt file");
    Files.write(folder.resolve("a.txt"), new byte[] {'c', 'a', 'f', (byte) 0xE9});
    assertRefused(folder, "a.txt is not UTF-8");
    Files.writeString(folder.resolve("a.txt"), "");
    assertRefused(folder, "a.txt is empty");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> samples("absent", "8"))
        .withMessageContaining("--texts");
  }

  private static void assertRefused(Path folder, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TextFolder.use(folder))
        .withMessageContaining(cause);
  }
}
