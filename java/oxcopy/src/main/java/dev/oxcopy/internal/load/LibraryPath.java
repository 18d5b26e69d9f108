package dev.oxcopy.internal.load;

import java.io.File;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The folders of {@code java.library.path} that someone chose.
 *
 * <p>On Windows and macOS the JVM's default ends with the working directory, and an empty entry of
 * {@code PATH} stands for it too. Whoever can leave a file there must not get to run it.
 *
 * <p>The JVM searches the path as it was at start-up, though a program may have changed the
 * property.
 */
final class LibraryPath {
  static final String PROPERTY = "java.library.path";

  private final List<String> entries;

  /** The entries from this one on come from the JVM's default, or were appended to it. */
  private final int defaultsFrom;

  private final boolean defaultIsUnsafe;

  /** Takes the property, and whether this system's default has the working directory. */
  LibraryPath(String path, String separator, boolean defaultIsUnsafe) {
    // Windows allows quotes round an entry.
    entries = List.of((separator.equals(";") ? path.replace("\"", "") : path).split(separator, -1));
    int index = 0;
    while (index < entries.size() && !isOfDefault(entries.get(index))) {
      index++;
    }
    defaultsFrom = index;
    this.defaultIsUnsafe = defaultIsUnsafe || index < entries.size();
  }

  static LibraryPath current() {
    boolean defaultIsUnsafe = Bundled.platform().startsWith("windows-") || Bundled.isMac();
    return new LibraryPath(System.getProperty(PROPERTY, ""), File.pathSeparator, defaultIsUnsafe);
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

  /** Whether {@code System.loadLibrary} could find no file that nobody chose. */
  boolean isSafeToSearch(String name) {
    return !defaultIsUnsafe || !new File(name).exists();
  }

  private boolean isChosen(int index) {
    String entry = entries.get(index);
    return index < defaultsFrom || !(entry.isEmpty() || entry.equals("."));
  }

  private static boolean isOfDefault(String entry) {
    return entry.endsWith("\\Sun\\Java\\bin") || entry.equals("/usr/lib/java");
  }

  private File file(int index, String name) {
    return new File(entries.get(index).isEmpty() ? "." : entries.get(index), name);
  }
}
