package dev.oxcopy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.internal.load.Build;
import dev.oxcopy.testing.Cramped;
import dev.oxcopy.testing.EveryCall;
import dev.oxcopy.testing.EveryGraph;
import dev.oxcopy.testing.Fork;
import dev.oxcopy.testing.Isolated;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Setting up harms nothing, whenever it comes and however it fails. */
@Tag(Fork.TAG)
class SetUpTest {
  private static final String IN_USE = "oxcopy " + Build.VERSION + ": kernel";

  /** Marks the log after {@code status()}, makes every call, and then names a security file. */
  public static final class AfterStatus {
    public static void main(String[] args) {
      EveryCall calls = new EveryCall();
      EveryGraph graph = new EveryGraph();
      Oxcopy.status();
      System.out.println("set up");
      for (int kind = 0; kind < EveryCall.KINDS; kind++) {
        // The JDK compiles a handle anew after 127 calls.
        for (int round = 0; round < 140; round++) {
          calls.make(kind);
        }
        System.out.println("called ".concat(Integer.toString(kind)));
      }
      graph.reflect();
      System.out.println("reflected");
      graph.walk();
      System.out.println("walked");
      System.setProperty("java.security.properties", args[0]);
      System.out.println(Security.getProperty("jdk.tls.disabledAlgorithms"));
    }
  }

  /** Sets up with the folder for the library missing, and again once it is there. */
  public static final class LateFolder {
    public static void main(String[] args) throws Exception {
      EveryCall calls = new EveryCall();
      calls.make(0);
      calls.make(1);
      System.out.print(Oxcopy.isNativeAvailable() + " ");
      Files.createDirectory(Path.of(System.getProperty("oxcopy.tmpdir")));
      while (!Oxcopy.isNativeAvailable()) {
        Thread.sleep(50);
      }
      System.out.print(Oxcopy.status());
    }
  }

  /** Makes the first calls on as small a stack as the JVM gives. */
  public static final class SmallStack {
    public static void main(String[] args) throws InterruptedException {
      Runnable calls =
          () -> {
            new EveryCall().make(2);
            new EveryCall().make(3);
            new EveryCall().make(4);
            System.out.print(Oxcopy.status());
          };
      Thread small = new Thread(null, calls, "small", 160 << 10);
      small.start();
      small.join();
    }
  }

  /** Makes the routed calls under a policy that lets it read no file and load no library. */
  public static final class Restricted {
    public static void main(String[] args) {
      new EveryCall().make(0);
      new EveryCall().make(1);
      System.out.print(Oxcopy.isNativeAvailable() + " " + Oxcopy.status().failure().orElseThrow());
    }
  }

  /**
   * Throws an error the first time that it is asked for each class or resource, as an agent may.
   */
  private static final class Faulty extends URLClassLoader {
    final Set<String> asked = new HashSet<>();

    Faulty() {
      super(
          new URL[] {
            Isolated.JAR, EveryCall.class.getProtectionDomain().getCodeSource().getLocation()
          },
          getPlatformClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      failOnce(name);
      return super.loadClass(name, resolve);
    }

    @Override
    public URL getResource(String name) {
      failOnce(name);
      return super.getResource(name);
    }

    private synchronized void failOnce(String name) {
      // An error inside a graph package's initializer loses its class, and only our own are
      // loaded ahead of it.
      boolean spared =
          !name.contains("oxcopy")
              && Stream.of(new Throwable().getStackTrace())
                  .anyMatch(frame -> frame.toString().matches(".*internal.graph.*<clinit>.*"));
      if (asked.add(name) && !spared) {
        throw new Error("planted");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"heap, cold", "stack, cold", "stack, status"})
  void firstCallsWithNoRoomBreakNothing(String lacking, String before) {
    List<String> flags = new ArrayList<>(List.of("-Xmx48m", "-Xss512k", "-XX:+UseSerialGC"));
    if (OS.WINDOWS.isCurrentOs() && before.equals("cold")) {
      // Under Wine, the JVM outgrows Windows' reserve as it loads the first class, before any Rust.
      flags.add("-XX:StackShadowPages=20");
    }
    assertThat(Fork.run(Cramped.class, flags, lacking, before).success()).isEqualTo("all set up");
  }

  @Test
  void aFailureOfIoIsTriedAgain(@TempDir Path folder) {
    List<String> flags = List.of("-XX:+UseG1GC", "-Doxcopy.tmpdir=" + folder.resolve("later"));
    assertThat(Fork.run(LateFolder.class, flags).success())
        .startsWith("false " + IN_USE)
        .contains("big copies: in Rust", "long UTF-8: in Rust");
  }

  @Test
  void aSmallStackIsEnough() {
    assertThat(Fork.run(SmallStack.class, List.of()).success())
        .startsWith(IN_USE)
        .contains("Sizes and DeepCopy: ready");
  }

  @Test
  @EnabledForJreRange(maxVersion = 23)
  void aSecurityManagerLeavesTheRoutedClassesWorking(@TempDir Path folder) throws IOException {
    String grant = "grant { permission java.util.PropertyPermission \"*\", \"read\"; };";
    Path policy = Files.writeString(folder.resolve("policy"), grant);
    List<String> flags = List.of("-Djava.security.manager", "-Djava.security.policy=" + policy);
    assertThat(Fork.run(Restricted.class, flags).success())
        .containsPattern("false .*access denied");
  }

  @Test
  void anErrorAtAnyStepIsFollowedByAnotherAttempt() throws Exception {
    try (Faulty loader = new Faulty()) {
      String status = "";
      int attempts = 0;
      for (int asked = -1; !status.contains("Sizes and DeepCopy: ready"); attempts++) {
        assertThat(loader.asked.size()).as("gets further than %s", status).isGreaterThan(asked);
        asked = loader.asked.size();
        try {
          Class<?> oxcopy = loader.loadClass(Oxcopy.class.getName());
          status = oxcopy.getMethod("status").invoke(null).toString();
        } catch (InvocationTargetException | Error e) {
          status = String.valueOf(e.getCause() != null ? e.getCause() : e);
        }
      }
      assertThat(attempts).isGreaterThan(50);
      assertThat(status)
          .startsWith(IN_USE)
          .contains("long UTF-8: in Rust")
          .doesNotContain("could not be linked");
    }
  }

  @Test
  void theStatusLeavesNothingToInitializeAndTheSecurityFileUnread(@TempDir Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("my"), "jdk.tls.disabledAlgorithms=MINE\n");
    List<String> flags = List.of("-XX:+UseG1GC", "-Xmx256m", "-Xlog:class+init=info::none");
    List<String> log =
        Fork.run(AfterStatus.class, flags, file.toString()).success().lines().toList();
    assertThat(log.stream().filter("MINE"::equals)).hasSize(1);
    assertThat(initializers(log, log.get(0), "set up"))
        // The JVM makes this error when a hidden class fails, perhaps at the end of the stack.
        .anyMatch(line -> line.contains("java/lang/ExceptionInInitializerError"))
        .noneMatch(line -> line.contains("/management/"));
    assertThat(initializers(log, "set up", "called 2")).isEmpty();
    // A graph's own classes can need more of the JDK, which a walk checks its room for.
    assertThat(initializers(log, "called 2", "called 4"))
        .noneMatch(line -> line.contains("oxcopy"));
    // The proxy class of the test's own annotation is in the test's package.
    assertThat(initializers(log, "called 4", "reflected"))
        .noneMatch(line -> line.contains("oxcopy") && !line.contains("$Proxy"));
    assertThat(initializers(log, "reflected", "walked")).isEmpty();
    assertThat(log.subList(log.indexOf("reflected"), log.indexOf("walked")))
        .noneMatch(line -> line.contains("$$Lambda"));
  }

  /** The JVM keeps the error of an {@code invokedynamic} whose linking meets a full heap. */
  @Test
  void theJarLinksNothingLazily() throws Exception {
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(Isolated.JAR.toURI()));
        Stream<Path> files = Files.walk(jar.getPath("/"))) {
      assertThat(files.filter(file -> file.toString().endsWith(".class")))
          .hasSizeGreaterThan(100)
          .allSatisfy(
              file -> assertThat(file).content(ISO_8859_1).doesNotContain("BootstrapMethods"));
    }
  }

  @Test
  void recordsAreAsJavacWouldMakeThem() {
    record Row(Class<?> type, long count, long bytes) {}
    Footprint.Row row = new Footprint.Row(null, 1000, -2);
    assertThat(row)
        .hasToString(new Row(null, 1000, -2).toString())
        .hasSameHashCodeAs(new Row(null, 1000, -2))
        .isEqualTo(new Footprint.Row(null, 1000, -2))
        .isNotIn(
            new Footprint.Row(Row.class, 1000, -2), new Footprint.Row(null, 1000, 2), "", null);
  }

  /** A hidden class, whose name holds its address, is made anew if it fails. */
  private static List<String> initializers(List<String> log, String from, String to) {
    return log.subList(log.indexOf(from), log.indexOf(to)).stream()
        .filter(line -> line.contains("Initializing '"))
        .filter(line -> !line.contains("(no method)") && !line.contains("+0x"))
        .toList();
  }
}
