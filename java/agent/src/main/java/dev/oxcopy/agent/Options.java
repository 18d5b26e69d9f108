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
        wait            link every replacement before main, and not when it is first needed
        deflate         also replace Deflater, whose bytes are then valid but not the JDK's
        strings         also replace equalsIgnoreCase and replace, at a small cost to short strings
        copies=PATTERN  also replace arraycopy, copyOf and copyOfRange in the classes that match,
                        such as java.nio.HeapByteBuffer or com.example.*; may be repeated
        without=NAME    leave one replacement out; may be repeated
        profile         tell at exit how much faster the agent would make this program
        report=FILE     write what was done, or the profile, at exit; %p stands for the process id
        help            list the options and the replacements, and exit\
      """;

  static final String HELP = "help";

  /** The options that take no value. */
  private static final List<String> SWITCHES =
      List.of("wait", "deflate", "strings", "profile", HELP);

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

  /** The first report that this process can't write, or null. */
  @Nullable File unwritableReport() {
    for (File file : reports) {
      File folder = file.getParentFile();
      if (!(file.exists() ? file.canWrite() : folder.isDirectory() && folder.canWrite())) {
        return file;
      }
    }
    return null;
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

  private static File file(String name) {
    if (name.contains("%p")) {
      name = name.replace("%p", Long.toString(ProcessHandle.current().pid()));
    }
    File file = new File(name).getAbsoluteFile();
    if (name.isEmpty() || file.isDirectory()) {
      throw new IllegalArgumentException("report=" + name + " does not name a file.");
    }
    return file;
  }
}
