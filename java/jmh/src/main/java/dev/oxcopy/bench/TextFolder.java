package dev.oxcopy.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The folder of real text that {@code --texts} names. Each {@code .txt} file in it is one text. */
public final class TextFolder {
  /** Carries the folder to the suites and to the forks. */
  public static final String PROPERTY = "bench.texts";

  private static final String SUFFIX = ".txt";

  private TextFolder() {}

  /**
   * The values for a table's {@code text} parameter, between commas: the names of the folder's
   * files without their suffix, or {@code builtIn} if no folder is named.
   */
  public static String namesOr(String builtIn) {
    String folder = System.getProperty(PROPERTY);
    return folder == null ? builtIn : String.join(",", names(Path.of(folder)));
  }

  /** {@code name} if the folder has such a text, and otherwise the built-in page. */
  public static String nameOr(String name, String builtIn) {
    return has(name) ? name : builtIn;
  }

  /** Whether the folder has a text of this name. */
  public static boolean has(String name) {
    String folder = System.getProperty(PROPERTY);
    return folder != null && Files.isRegularFile(Path.of(folder, name + SUFFIX));
  }

  /** A text as a clean file would give it: with no byte order mark, and lines that end in LF. */
  public static Optional<String> read(String name) throws IOException {
    if (!has(name)) {
      return Optional.empty();
    }
    Path file = Path.of(System.getProperty(PROPERTY), name + SUFFIX);
    String text;
    try {
      text = Files.readString(file).replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException(file + " is not UTF-8.", e);
    }
    if (text.isEmpty()) {
      throw new IllegalArgumentException(file + " is empty.");
    }
    return Optional.of(text);
  }

  /** Names the folder, and reads every text now, so that a bad one does not end a long run. */
  public static void use(Path folder) throws IOException {
    List<String> names = names(folder);
    System.setProperty(PROPERTY, folder.toAbsolutePath().toString());
    for (String name : names) {
      read(name);
    }
  }

  private static List<String> names(Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new IllegalArgumentException(folder + " is not a folder.");
    }
    List<String> names;
    try (Stream<Path> files = Files.list(folder)) {
      names =
          files
              .filter(Files::isRegularFile)
              .map(file -> file.getFileName().toString())
              .filter(name -> name.endsWith(SUFFIX))
              .map(name -> name.substring(0, name.length() - SUFFIX.length()))
              .sorted()
              .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (names.isEmpty()) {
      throw new IllegalArgumentException(folder + " holds no " + SUFFIX + " file.");
    } else if (names.stream().anyMatch(name -> name.contains(","))) {
      throw new IllegalArgumentException("The name of a text in " + folder + " has a comma.");
    }
    return names;
  }
}
