package dev.oxcopy.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One of the JDKs that the build found, to run programs on. */
record Jvm(int release, Path home) {
  static final String JAR = System.getProperty("test.agent");
  static final String ALLOW_NATIVE = "--enable-native-access=ALL-UNNAMED";

  /** Programs run with C1 alone unless given this, as most end before C2's work would be used. */
  static final String WITH_C2 = "-XX:TieredStopAtLevel=4";

  /** What JDK 21 and later say of a call that Wine lacks. */
  private static final String UNDER_WINE = "OpenJDK .* warning: Attempt to get process group .*\\R";

  /** A finished run. */
  record Run(int status, String out, String err) {
    /** The output of a run that succeeded and wrote nothing to standard error. */
    String quiet() {
      assertThat(err).isEmpty();
      assertThat(status).as(out).isZero();
      return out;
    }

    /** The one line on standard error of a run that succeeded all the same. */
    String complaint() {
      assertThat(status).as(err).isZero();
      // With any transformer registered, the JVM says this if a class loads with no stack or heap.
      assertThat(err.lines().filter(line -> !line.startsWith("*** java.lang.instrument ASSERTION")))
          .singleElement()
          .asString()
          .startsWith("oxcopy agent: ");
      return err;
    }
  }

  /** A run under way, in a folder that holds its output. */
  record Started(Process process, Path out, Path err) {
    Run finish() {
      try {
        assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("the program ends").isTrue();
        return new Run(
            process.exitValue(),
            Files.readString(out),
            Files.readString(err).replaceAll(UNDER_WINE, ""));
      } catch (IOException | InterruptedException e) {
        throw new AssertionError(e);
      } finally {
        process.destroyForcibly();
      }
    }
  }

  static Stream<Jvm> all() {
    return Stream.of(17, 21, 24, 25)
        .filter(release -> System.getProperty("test.jdk" + release) != null)
        .map(release -> new Jvm(release, Path.of(System.getProperty("test.jdk" + release))));
  }

  /** One JDK that crosses by JNI and one that has downcalls, for slow tests. */
  static Stream<Jvm> oldestAndNewest() {
    return Stream.of(oldest(), newest()).distinct();
  }

  static Jvm oldest() {
    return all().findFirst().orElseThrow();
  }

  /** For behaviour that does not depend on the release. */
  static Jvm newest() {
    return all().reduce((older, newer) -> newer).orElseThrow();
  }

  /** The jar or the folder that a class comes from. */
  static Path locationOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  static String agent(String options) {
    return "-javaagent:" + JAR + (options.isEmpty() ? "" : "=" + options);
  }

  Run run(Path folder, List<String> flags, Class<?> main, Object... arguments) {
    return start(folder, flags, main, arguments).finish();
  }

  Started start(Path folder, List<String> flags, Class<?> main, Object... arguments) {
    // Compiled code would otherwise throw exceptions with no message, and the JDK is the oracle.
    List<String> all = new ArrayList<>(List.of(ALLOW_NATIVE, "-XX:-OmitStackTraceInFastThrow"));
    all.add("-XX:TieredStopAtLevel=1");
    all.addAll(flags);
    all.addAll(List.of("-cp", System.getProperty("test.classpath"), main.getName()));
    Stream.of(arguments).map(Object::toString).forEach(all::add);
    return tool(folder, "java", all);
  }

  /** Starts one of the JDK's commands with just these arguments. */
  Started tool(Path folder, String name, List<String> arguments) {
    List<String> command = new ArrayList<>(arguments);
    command.add(0, home.resolve("bin").resolve(name).toString());
    try {
      Path out = Files.createTempFile(folder, "out", ".txt");
      Path err = Files.createTempFile(folder, "err", ".txt");
      ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
      builder.redirectOutput(out.toFile()).redirectError(err.toFile());
      return new Started(builder.start(), out, err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return "JDK " + release;
  }
}
