package dev.oxcopy.agent;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The checked options of one {@code -javaagent} flag. */
public final class Options {
  static final String USAGE =
      """
      The options follow the jar and an '=', with commas between them:
        wait            start main only once the hooks are live
        copies=PATTERN  also replace arraycopy, copyOf and copyOfRange in the classes that match,
                        such as java.nio.HeapByteBuffer or com.example.*; may be repeated
        profile         replace nothing, and count what would gain
        report=FILE     write what was done, or counted, at exit; %p stands for the process id\
      """;

  private final List<String> copies = new ArrayList<>();
  private final List<File> reports = new ArrayList<>();
  private boolean wait;
  private boolean profile;

  /** Throws {@link IllegalArgumentException}, naming the option, if one is bad. */
  Options(@Nullable String text) {
    if (text == null || text.isEmpty()) {
      return;
    }
    for (String option : text.split(",", -1)) {
      if (option.equals("wait")) {
        wait = true;
      } else if (option.equals("profile")) {
        profile = true;
      } else if (option.startsWith("copies=")) {
        copies.add(pattern(option.substring("copies=".length())));
      } else if (option.startsWith("report=")) {
        reports.add(file(option.substring("report=".length())));
      } else {
        throw new IllegalArgumentException("unknown option \"" + option + "\".");
      }
    }
  }

  /**
   * A profile always waits, or it would miss the start of the program. So does {@code copies=}: a
   * method that is running when its class is rewritten, as {@code main} would be, keeps its old
   * copies and loses its line numbers.
   */
  boolean waits() {
    return wait || profile || !copies.isEmpty();
  }

  /** Whether something is to be written at exit. */
  boolean writesReport() {
    return profile || !reports.isEmpty();
  }

  public boolean profile() {
    return profile;
  }

  public List<String> copies() {
    return copies;
  }

  public List<File> reports() {
    return reports;
  }

  private static String pattern(String pattern) {
    boolean valid =
        !pattern.isEmpty()
            && !pattern.startsWith(".")
            && !pattern.endsWith(".")
            && !pattern.contains("..");
    for (int codePoint, i = 0; valid && i < pattern.length(); i += Character.charCount(codePoint)) {
      codePoint = pattern.codePointAt(i);
      valid = codePoint == '.' || codePoint == '*' || Character.isJavaIdentifierPart(codePoint);
    }
    if (!valid) {
      throw new IllegalArgumentException(
          "copies=" + pattern + " is not a class name, in which * stands for any characters.");
    }
    return pattern;
  }

  /** Checked now, as a report that can't be written would be missed only when the run is over. */
  private static File file(String name) {
    if (name.contains("%p")) {
      name = name.replace("%p", Long.toString(ProcessHandle.current().pid()));
    }
    File file = new File(name).getAbsoluteFile();
    if (name.isEmpty() || file.isDirectory()) {
      throw new IllegalArgumentException("report=" + name + " does not name a file.");
    }
    File folder = file.getParentFile();
    if (!(file.exists() ? file.canWrite() : folder.isDirectory() && folder.canWrite())) {
      throw new IllegalArgumentException(
          "report=" + name + " can't be written: it needs a folder that exists, and permission.");
    }
    return file;
  }
}
