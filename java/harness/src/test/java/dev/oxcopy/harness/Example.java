package dev.oxcopy.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/**
 * A block of Java in the manual, with the results that it states.
 *
 * <p>{@code // => VALUE} states what its line prints or declares, and {@code // name => VALUE} what
 * a variable then holds. A remark in brackets may follow. A {@code text} block just below the code
 * is its output, in which a line of {@code ...} stands for any lines.
 */
record Example(String code, String output) {
  private static final Pattern BLOCK =
      Pattern.compile("```java\\R([^`]*)```(?:\\s*```text\\R([^`]*)```)?");
  private static final Pattern STATED =
      Pattern.compile("\\s*(.*;) +// (?:(\\w+) )?=> (.*?)(?: \\(.*\\))?");
  private static final Pattern PRINTS = Pattern.compile("System\\.out\\.println\\((.*)\\);");
  private static final Pattern DECLARES = Pattern.compile("(\\w+) = ");

  private static final String PROGRAM =
      """
      import dev.oxcopy.*;
      import java.nio.*;
      import java.util.*;
      public class Example {
      public static void run(java.util.function.Consumer<Object> found) throws Exception {
      %s
      }}
      """;

  static List<Example> in(String page) {
    return BLOCK
        .matcher(page)
        .results()
        .map(block -> new Example(block.group(1), block.group(2) == null ? "" : block.group(2)))
        .toList();
  }

  /** Compiles and runs the code, and fails unless each stated result comes about, in order. */
  void check(Path folder) throws Exception {
    List<String> stated = new ArrayList<>();
    StringBuilder body = new StringBuilder();
    code.lines().forEach(line -> body.append(instrument(line, stated)).append('\n'));
    compile(Files.writeString(folder.resolve("Example.java"), PROGRAM.formatted(body)));

    List<String> found = new ArrayList<>();
    String printed = run(folder, value -> found.add(text(value)));
    assertThat(found).as(code).isEqualTo(stated);
    List<String> shown = output.lines().filter(line -> !line.strip().equals("...")).toList();
    if (!shown.isEmpty()) {
      // A record that an example declares is named after the class that wraps it here.
      assertThat(printed.replace("Example$1", "").lines()).as(code).containsSubsequence(shown);
    }
  }

  /** The line, made to hand over the value that it states. */
  private static String instrument(String line, List<String> stated) {
    Matcher result = STATED.matcher(line);
    if (!result.matches()) {
      assertThat(line).as("state a result as // => VALUE").doesNotContainPattern("println.*; +//");
      return line;
    }
    stated.add(result.group(3));
    String statement = result.group(1);
    Matcher prints = PRINTS.matcher(statement);
    if (prints.matches()) {
      return "found.accept(" + prints.group(1) + ");";
    }
    Matcher declares = DECLARES.matcher(statement);
    String variable =
        result.group(2) == null && declares.find() ? declares.group(1) : result.group(2);
    return statement + " found.accept(" + variable + ");";
  }

  private static void compile(Path source) {
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    String[] arguments = {"--release", "17", "-encoding", "UTF-8", "-proc:none", source.toString()};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments))
        .as(errors::toString)
        .isZero();
  }

  private static String run(Path folder, Consumer<Object> found) throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream console = System.out;
    System.setOut(new PrintStream(printed, true, UTF_8));
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      loader.loadClass("Example").getMethod("run", Consumer.class).invoke(null, found);
    } finally {
      System.setOut(console);
    }
    return printed.toString(UTF_8);
  }

  private static String text(Object value) {
    String wrapped = Arrays.deepToString(new Object[] {value});
    return wrapped.substring(1, wrapped.length() - 1);
  }
}
