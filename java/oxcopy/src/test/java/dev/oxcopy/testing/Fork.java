package dev.oxcopy.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.condition.OS;

/** A finished run of a main class in a new JVM of this JDK. Tag its tests with {@link #TAG}. */
public record Fork(int exitCode, String output) {
  public static final String TAG = "forks";

  /** What JDK 21 and later say of a call that Wine lacks. */
  private static final String UNDER_WINE = "OpenJDK .* warning: Attempt to get process group .*\\R";

  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  public static Fork run(Class<?> main, List<String> flags, String... arguments) {
    return exec(command(main, flags, arguments));
  }

  /** The command that {@link #run} runs. */
  public static List<String> command(Class<?> main, List<String> flags, String... arguments) {
    List<String> command = new ArrayList<>(flags);
    command.add(0, JAVA);
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp"));
    command.addAll(List.of(System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return command;
  }

  /** Runs {@code java} with just these arguments. */
  public static Fork java(List<String> arguments) {
    List<String> command = new ArrayList<>(arguments);
    command.add(0, JAVA);
    return exec(command);
  }

  /** Runs any command, and gathers its standard output and error. */
  public static Fork exec(List<String> command) {
    return exec(command, Path.of("."));
  }

  /** The same in a working directory. */
  public static Fork exec(List<String> command, Path directory) {
    try {
      Path log = Files.createTempFile("fork", ".log");
      ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
      builder.directory(directory.toFile());
      Process process = builder.redirectOutput(log.toFile()).start();
      try {
        assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("%s ends", command).isTrue();
        return new Fork(
            process.exitValue(), new String(Files.readAllBytes(log)).replaceAll(UNDER_WINE, ""));
      } finally {
        process.destroyForcibly();
        // Windows may hold the file for a moment after the process has ended.
        log.toFile().deleteOnExit();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** The output, once it is asserted that the run succeeded. */
  public String success() {
    assumeFalse(
        OS.WINDOWS.isCurrentOs() && output.contains("Failed to reserve enough address space"),
        "ZGC can't start under Wine");
    assertThat(exitCode).as(output).isZero();
    return output.strip();
  }
}
