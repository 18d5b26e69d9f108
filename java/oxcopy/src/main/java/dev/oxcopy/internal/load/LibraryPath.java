package dev.oxcopy.internal.load;

import java.io.File;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The folders of {@code java.library.path} that someone chose.
 *
 * <p>On Windows and macOS the JVM's default ends with the working directory, and an empty entry of
 * {@code PATH} stands for it too. Whoever can leave a file there must not get to run it.
 */
final class LibraryPath {
  static final String PROPERTY = "java.library.path";

  private final List<String> entries;
  private final boolean addsWorkingDirectory;

  LibraryPath(String path, String separator) {
    // Windows allows quotes round an entry.
    entries = List.of((separator.equals(";") ? path.replace("\"", "") : path).split(separator, -1));
    addsWorkingDirectory =
        (path.contains("\\Sun\\Java\\bin;") && path.endsWith(";."))
            || path.endsWith(":/usr/lib/java:.");
  }

  static LibraryPath current() {
    return new LibraryPath(System.getProperty(PROPERTY, ""), File.pathSeparator);
  }

  /** The first file of this name in a folder that was chosen. */
  @Nullable File find(String name) {
    for (int index = 0; index < entries.size(); index++) {
      if (isChosen(index) && file(index, name).isFile()) {
        return file(index, name);
      }
    }
    return null;
  }

  /** Whether {@code System.loadLibrary} would look only in folders that were chosen. */
  boolean isSafeToSearch(String name) {
    for (int index = 0; addsWorkingDirectory && index < entries.size(); index++) {
      if (!isChosen(index) || file(index, name).isFile()) {
        return isChosen(index);
      }
    }
    return true;
  }

  private boolean isChosen(int index) {
    return !addsWorkingDirectory || (index < entries.size() - 1 && !entries.get(index).isEmpty());
  }

  private File file(int index, String name) {
    return new File(entries.get(index).isEmpty() ? "." : entries.get(index), name);
  }
}
