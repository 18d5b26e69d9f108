package dev.oxcopy.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.testing.Fork;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A JDK, a collector, and one more flag or the empty string. */
record Jvm(int release, String collector, String flag) {
  /** On each JDK that the build found. */
  static Stream<Jvm> all(String collector) {
    return Stream.of(17, 21, 25)
        .filter(release -> System.getProperty("stress.jdk" + release) != null)
        .map(release -> new Jvm(release, collector, ""));
  }

  Jvm with(String other) {
    return new Jvm(release, collector, other);
  }

  Jvm under(String other) {
    return new Jvm(release, other, flag);
  }

  boolean starts() {
    return Fork.exec(command("-version")).exitCode() == 0;
  }

  /** With a young generation so small that collections never cease. */
  String heapVerification() {
    return switch (collector) {
      case "Z" -> "-XX:+ZVerifyRoots -XX:+ZVerifyObjects";
      case "Shenandoah" -> "-XX:+ShenandoahVerify";
      default -> "-XX:+VerifyAfterGC -Xmn32m";
    };
  }

  /** A concurrent collector truly runs out if threads allocate faster than it frees. */
  String tightHeap() {
    return switch (collector) {
      case "Shenandoah", "Z" -> "-Xms512m -Xmx512m";
      default -> "-Xms160m -Xmx160m";
    };
  }

  /** What a scenario may use up. Shenandoah takes minutes over a heap that is full to the brim. */
  List<String> shortages() {
    return collector.equals("Shenandoah") ? List.of("stack") : List.of("heap", "stack");
  }

  /** Runs a scenario, and prints and returns its output, all of which must match the pattern. */
  String run(Class<?> scenario, String flags, String pattern, Object... arguments) {
    List<String> command = command("-XX:+UnlockDiagnosticVMOptions " + flags);
    // Compiled code would otherwise throw exceptions with no message, and the JDK is the oracle.
    command.addAll(List.of("-XX:-OmitStackTraceInFastThrow", "--enable-native-access=ALL-UNNAMED"));
    command.add("-javaagent:" + System.getProperty("stress.agent"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), scenario.getName()));
    Arrays.stream(arguments).map(Object::toString).forEach(command::add);
    long start = System.nanoTime();
    String output = Fork.exec(command).success();
    assertThat(output).matches(pattern);
    long seconds = (System.nanoTime() - start) / 1_000_000_000;
    System.out.printf("%-11s %-40s %3d s  %s%n", scenario.getSimpleName(), this, seconds, output);
    return output;
  }

  private List<String> command(String flags) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("stress.jdk" + release), "bin", "java").toString());
    command.addAll(List.of(("-XX:+Use" + collector + "GC " + flag + " " + flags).split(" +")));
    return command;
  }

  @Override
  public String toString() {
    return (release + " " + collector + " " + flag).strip();
  }
}
