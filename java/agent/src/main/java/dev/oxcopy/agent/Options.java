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
        deflate         also replace Deflater, whose bytes are then valid but not the JDK's
        copies=PATTERN  also replace arraycopy, copyOf and copyOfRange in the classes that match,
                        such as java.nio.HeapByteBuffer or com.example.*; may be repeated
        without=NAME    leave one replacement out; may be repeated
        profile         replace nothing, and count what would gain
        report=FILE     write what was done, or counted, at exit; %p stands for the process id
        help            list the options and the replacements, and exit\
      """;

  static final String HELP = "help";

  /** The options that take no value. */
  private static final List<String> SWITCHES = List.of("wait", "deflate", "profile", HELP);

  private final List<String> given = new ArrayList<>();
  private final List<String> copies = new ArrayList<>();
  private final List<String> without = new ArrayList<>();
  private final List<File> reports = new ArrayList<>();

  /** Throws {@link IllegalArgumentException}, naming the option, if one is bad. */
  Options(@Nullable String text) {
    if (text == null || text.isEmpty()) {
      return;
    }
    for (String option : text.split(",", -1)) {
      if (SWITCHES.contains(option)) {
        given.add(option);
      } else if (option.startsWith("copies=")) {
        copies.add(pattern(option.substring("copies=".length())));
        given.add("copies=");
      } else if (option.startsWith("without=")) {
        without.add(option.substring("without=".length()));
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
   * copies and loses its line numbers. And so does {@code deflate}, or a program's first streams
   * would have the JDK's bytes on one run and Rust's on the next.
   */
  boolean waits() {
    return has("wait") || has("deflate") || profile() || !copies.isEmpty();
  }

  /** Whether something is to be written at exit. */
  boolean writesReport() {
    return profile() || !reports.isEmpty();
  }

  public boolean profile() {
    return has("profile");
  }

  /** Whether an option was given. One that takes a value is named with its {@code =}. */
  public boolean has(String option) {
    return given.contains(option);
  }

  /** Whether {@code without=} names this replacement. */
  public boolean leavesOut(String replacement) {
    for (String name : without) {
      if (isSameName(name, replacement)) {
        return true;
      }
    }
    return false;
  }

  List<String> without() {
    return without;
  }

  /** A space may be left out, as it would need quotes in most places where flags are set. */
  static boolean isSameName(String one, String other) {
    return one.replace(" ", "").equals(other.replace(" ", ""));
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
