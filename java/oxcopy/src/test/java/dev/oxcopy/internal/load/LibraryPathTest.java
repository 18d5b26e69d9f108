package dev.oxcopy.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which entries of each system's library path count, tried with a file in the working folder. */
class LibraryPathTest {
  private static final String FILE = "build.gradle";
  private static final String WINDOWS = "C:\\jdk\\bin;C:\\Windows\\Sun\\Java\\bin;C:\\Windows;";
  private static final String MAC = "/Library/Java/Extensions:/usr/lib/java:";

  @ParameterizedTest
  @CsvSource({
    WINDOWS + "., ;, false",
    WINDOWS + ";C:\\tools;., ;, false",
    WINDOWS + ".;lib, ;, false",
    ".;" + WINDOWS + "., ;, true",
    "C:\\lib;., ;, true",
    MAC + "., :, false",
    ".:" + MAC + "., :, true",
    "/lib:., :, true",
    "/lib:, :, true"
  })
  void theWorkingDirectoryCountsOnlyIfSomeoneChoseIt(
      String text, String separator, boolean counts) {
    LibraryPath path = new LibraryPath(text, separator, true);
    assertThat(path.find(FILE) != null).isEqualTo(counts);
  }

  /** A program may have set the property since the JVM took its default. */
  @Test
  void theJvmMayNotSearchWhereItsDefaultCouldFindAFile() {
    assertThat(new LibraryPath("lib", ";", true).isSafeToSearch(FILE)).isFalse();
    assertThat(new LibraryPath("lib", ";", true).isSafeToSearch("absent")).isTrue();
    assertThat(new LibraryPath("lib", ":", false).isSafeToSearch(FILE)).isTrue();
  }

  @Test
  void aFolderOfPathCountsEvenBehindAnEmptyEntry(@TempDir Path folder) throws IOException {
    Path file = Files.createFile(folder.resolve(FILE));
    LibraryPath plain = new LibraryPath(WINDOWS + '"' + folder + "\";.", ";", true);
    assertThat(plain.find(FILE)).isEqualTo(file.toFile());
    LibraryPath behind = new LibraryPath(WINDOWS + ";" + folder + ";.", ";", true);
    assertThat(behind.find(FILE)).isEqualTo(file.toFile());
  }
}
