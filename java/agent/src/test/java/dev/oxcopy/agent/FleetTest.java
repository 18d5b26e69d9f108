package dev.oxcopy.agent;

import static dev.oxcopy.agent.Jvm.agent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.oxcopy.programs.Steady;
import dev.oxcopy.programs.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** JVMs that inherit the flag, and what a profile tells their operator. */
class FleetTest {
  private static final List<String> REPORTING = List.of(agent(Written.OPTION));
  private static final List<String> PROFILING = List.of(agent("profile," + Written.OPTION));

  @TempDir Path folder;

  @Test
  void theEntryClassLoadsOnJava8() throws IOException {
    try (ZipFile jar = new ZipFile(Jvm.JAR)) {
      ClassReader entry =
          new ClassReader(jar.getInputStream(jar.getEntry("dev/oxcopy/agent/Agent.class")));
      assertThat(entry.readUnsignedShort(6)).isEqualTo(Opcodes.V1_8);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "java.specification.version, 1.8",
    "java.specification.version, 11",
    "java.vm.name, Eclipse OpenJ9 VM"
  })
  void anotherJvmGetsOneLine(String property, String value) {
    List<String> flags = List.of("-Xbootclasspath/a:" + Jvm.JAR, "-Xshare:off");
    assertThat(Jvm.oldest().run(folder, flags, Steady.class, property, value).complaint())
        .contains("needs HotSpot 17 or later", value);
  }

  @ParameterizedTest
  @MethodSource("dev.oxcopy.agent.Jvm#all")
  void workAtTheVeryStartIsReplaced(Jvm jvm) throws IOException {
    jvm.run(folder, REPORTING, Steady.class, "text").quiet();
    Written report = Written.in(folder);
    // Five calls stay under 64 KiB, and the sixth has the hook linked.
    assertThat(report.row("String.getBytes")).startsWith("live", "95");
    assertThat(report.row("new String")).startsWith("live", "95");
    assertThat(report.row("String.toUpperCase")).startsWith("idle");
  }

  /** An initializer that meets a full heap loses its class, whichever thread has filled it. */
  @ParameterizedTest
  @MethodSource("dev.oxcopy.agent.Jvm#all")
  void lateLinkingRunsNoInitializerOfTheJdks(Jvm jvm) throws IOException {
    List<String> flags =
        List.of(agent("strings," + Written.OPTION), "-Xlog:class+init:file=init.txt");
    jvm.run(folder, flags, Steady.class, "waking").quiet();
    assertThat(Written.in(folder).text()).doesNotContain("  idle  ");
    assertThat(
            Files.readAllLines(folder.resolve("init.txt")).stream()
                .dropWhile(line -> !line.contains("Steady$Before"))
                .takeWhile(line -> !line.contains("Steady$After"))
                // A hidden class, which has an address in its name, is made anew when needed.
                .filter(line -> line.matches(".*Initializing '[^+']*' .*"))
                .filter(line -> !line.contains("(no method)")))
        .isNotEmpty()
        .allMatch(line -> line.contains("'dev/oxcopy/"));
  }

  /** From JDK 22, only a downcall lets Rust reach the arrays under G1. */
  @ParameterizedTest
  @MethodSource("dev.oxcopy.agent.Jvm#all")
  void bigCopiesReachRustWithNoOtherOption(Jvm jvm) throws IOException {
    List<String> flags = new ArrayList<>(DifferentialTest.EAGER);
    flags.addAll(
        List.of(
            agent("copies=java.nio.HeapByteBuffer," + Written.OPTION), "-XX:+UseG1GC", "-Xmx256m"));
    jvm.run(folder, flags, Work.class).quiet();
    assertThat(Written.in(folder).text()).containsPattern("bytes copied in Rust: \\d{8}");
  }

  @Test
  void aSecurityManagerThatComesLaterFindsNoThreadToKill() {
    assumeTrue(Jvm.oldest().release() == 17);
    Jvm.Run run = Jvm.oldest().run(folder, List.of(agent("")), Steady.class, "guarded");
    assertThat(run.out()).contains("done");
    assertThat(run.err()).doesNotContain("Exception in thread");
  }

  @ParameterizedTest
  @MethodSource("dev.oxcopy.agent.Jvm#oldestAndNewest")
  void aHookWaitsOutAFullHeap(Jvm jvm) throws IOException {
    List<String> flags = List.of(agent(Written.OPTION), "-XX:+UseSerialGC", "-Xmx32m");
    Jvm.Run run = jvm.run(folder, flags, Steady.class, "heap");
    assertThat(run.out()).as(run.err()).contains("done");
    Written.in(folder).assertWorked("String.getBytes");
  }

  @Test
  void itsJarMayBeOnTheBootClassPathToo() throws IOException {
    List<String> flags = List.of(agent(Written.OPTION), "-Xbootclasspath/a:" + Jvm.JAR);
    Jvm.newest().run(folder, flags, Steady.class, "text").quiet();
    Written.in(folder).assertWorked("new String");
  }

  /** The recipe in the manual. */
  @Test
  void anAotCacheIsMadeAndUsed() throws IOException {
    assumeTrue(Jvm.newest().release() >= 25);
    String modules = "--add-modules=java.instrument";
    trainAndUse(
        Jvm.newest(),
        List.of(modules, "-XX:AOTCacheOutput=cache", agent("")),
        List.of(modules, "-XX:AOTCache=cache", "-XX:AOTMode=on"));
  }

  /** The recipe in the manual. The JVM itself refuses any agent while it makes this archive. */
  @ParameterizedTest
  @MethodSource("dev.oxcopy.agent.Jvm#all")
  void anAppCdsArchiveIsMadeAndUsed(Jvm jvm) throws IOException {
    assumeTrue(Files.exists(jvm.home().resolve("lib/server/classes.jsa")));
    trainAndUse(
        jvm,
        List.of("-XX:ArchiveClassesAtExit=cache"),
        List.of("-XX:SharedArchiveFile=cache", "-Xshare:on", "-Xlog:cds=off"));
  }

  @Test
  void aProfileFindsSteadyWork() throws IOException {
    Jvm.newest().run(folder, PROFILING, Steady.class, "case").quiet();
    Written report = Written.in(folder);
    assertThat(report.text()).contains("in the second half");
    assertThat(report.row("String.toLowerCase")).hasSize(3).doesNotContain("?");
  }

  /** By the wall clock, the threads' waits for a core would count as the time of their calls. */
  @Test
  void aProfileGoesByCpuTimeOnVirtualThreadsToo() throws IOException {
    assumeTrue(Jvm.newest().release() >= 21);
    List<String> flags = new ArrayList<>(PROFILING);
    flags.add(
        "-Djdk.virtualThreadScheduler.parallelism="
            + 8 * Runtime.getRuntime().availableProcessors());
    Jvm.newest().run(folder, flags, Steady.class, "virtual").quiet();
    Written report = Written.in(folder);
    assertThat(Double.parseDouble(report.row("Deflater").get(0).replace("%", "")))
        .as(report.text())
        .isBetween(0.5, 25.0);
  }

  @Test
  void aProfilePromisesNothingForWorkAtTheStart() throws IOException {
    Jvm.oldest().run(folder, PROFILING, Steady.class, "sums").quiet();
    assertThat(Written.in(folder).verdict()).startsWith("No gain");
  }

  @Test
  void aProfileOfAShortRunHasNoVerdict() throws IOException {
    Jvm.newest().run(folder, PROFILING, Steady.class, "text").quiet();
    assertThat(Written.in(folder).verdict()).startsWith("No verdict");
  }

  /** A cache takes only classes from jars. */
  private void trainAndUse(Jvm jvm, List<String> training, List<String> using) throws IOException {
    String classes = Jvm.locationOf(Steady.class).toString();
    jvm.tool(folder, "jar", List.of("cf", "app.jar", "-C", classes, "dev/oxcopy/programs"))
        .finish()
        .quiet();
    Jvm.Run trained = runJar(jvm, training);
    assertThat(trained.status()).as("%s", trained).isZero();
    assertThat(folder.resolve("cache")).as("%s", trained).isNotEmptyFile();
    List<String> logged = new ArrayList<>(using);
    logged.addAll(REPORTING);
    logged.add("-Xlog:class+load:file=loaded.txt");
    assertThat(runJar(jvm, logged).quiet()).isEqualTo("done" + System.lineSeparator());
    assertThat(folder.resolve("loaded.txt"))
        .content()
        .contains("Steady source: shared objects file");
    Written.in(folder).assertWorked("new String");
  }

  private Jvm.Run runJar(Jvm jvm, List<String> flags) {
    List<String> all = new ArrayList<>(flags);
    all.addAll(List.of(Jvm.ALLOW_NATIVE, "-cp", "app.jar", Steady.class.getName(), "text"));
    return jvm.tool(folder, "java", all).finish();
  }
}
