package dev.oxcopy.agent;

import static dev.oxcopy.agent.Jvm.agent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.programs.Borderline;
import dev.oxcopy.programs.Bystander;
import dev.oxcopy.programs.Crowded;
import dev.oxcopy.programs.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.tools.ExecFileLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.mockito.Mockito;

/** The ways that people start the agent, what it tells them, and the company that it keeps. */
class UseTest {
  @TempDir Path folder;

  @Test
  void aBadOptionStopsTheJvmAndListsTheOptions() {
    Jvm.Run run = Jvm.newest().run(folder, List.of(agent("wait,fast")), Work.class);
    assertThat(run.status()).isOne();
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("\"fast\"", "copies=PATTERN", "profile", "report=FILE");
  }

  @Test
  void helpListsTheReplacementsAndWithoutKnowsOnlyThose() {
    assertThat(Jvm.newest().run(folder, List.of(agent("help")), Work.class).quiet())
        .contains(
            "without=NAME",
            "  new String ",
            "  String.equalsIgnoreCase ",
            "  Inflater ",
            "needs deflate")
        .doesNotEndWith("done\n");
    Jvm.Run run = Jvm.newest().run(folder, List.of(agent("without=Inflator")), Work.class);
    assertThat(run.status()).isOne();
    assertThat(run.err()).contains("without=Inflator names none of", "Inflater");
  }

  @Test
  void aSecondFlagCanAddAReplacementAndLeaveOneOut() throws IOException {
    String second =
        "wait,deflate,without=newString,without=System.arraycopy,copies=java.nio.Heap*,";
    List<String> flags = List.of(agent("without=CharsetEncoder"), agent(second + Written.OPTION));
    Jvm.Started program = Jvm.newest().start(folder, flags, Work.class, "pause");
    program.process().getOutputStream().close();
    program.finish().quiet();
    Written report = Written.in(folder);
    for (String name : List.of("new String", "CharsetEncoder", "System.arraycopy")) {
      assertThat(report.row(name)).startsWith("off", "0");
    }
    List.of("String.getBytes", "Inflater", "Deflater").forEach(report::assertWorked);
  }

  @Test
  void aProgramLeavesNothingBehind() throws IOException {
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    List<String> flags = List.of(agent(""), "-Djava.io.tmpdir=" + temporary);
    for (int start = 0; start < 2; start++) {
      assertThat(Jvm.newest().run(folder, flags, Work.class).quiet()).contains("done");
      // Windows can't delete a loaded file, so there each start removes that of the one before.
      assertThat(temporary.toFile().list()).hasSize(OS.WINDOWS.isCurrentOs() ? 1 : 0);
    }
  }

  @ParameterizedTest
  @MethodSource("dev.oxcopy.agent.Jvm#all")
  void givenTwiceItCountsOnceAndHeedsBothFlags(Jvm jvm) throws IOException {
    String second = agent("wait,copies=java.nio.Heap*Buffer,copies=absent.*," + Written.OPTION);
    List<String> flags = List.of(agent("report=first.txt"), second, "-XX:-CompactStrings");
    jvm.run(folder, flags, Work.class).quiet();
    Written report = Written.in(folder);
    assertThat(report.row("Files.readString")).startsWith("live", "1", "0", "10.7 KiB");
    assertThat(report.row("System.arraycopy")).startsWith("live", "1", "0", "16.0 MiB");
    assertThat(report.text()).contains("copies=absent.* matched no loaded class");
    assertThat(folder.resolve("first.txt")).hasContent(report.text());
  }

  @ParameterizedTest
  @MethodSource("dev.oxcopy.agent.Jvm#all")
  void theApplicationNoticesNothingUntilItAsksJmx(Jvm jvm) {
    String without = jvm.run(folder, List.of(), Bystander.class).quiet();
    assertThat(without).contains("OwnLogManager", "own=yes", "1 MBean server");
    List<String> flags = List.of(agent("wait"), "-Xcheck:jni");
    assertThat(jvm.run(folder, flags, Bystander.class, "jmx").quiet())
        .startsWith(without)
        .contains("new String live 11000", "Work that went through the hooks");
  }

  @ParameterizedTest
  @MethodSource("dev.oxcopy.agent.Jvm#oldestAndNewest")
  void noWayOfStartingTakesTheApplicationsChoiceOfSecurityProperties(Jvm jvm) {
    for (List<String> flags :
        List.of(
            List.of(agent("wait,copies=java.nio.HeapByteBuffer")),
            List.of(agent("profile," + Written.OPTION)),
            List.of(agent("wait"), "-Doxcopy.library=absent"))) {
      assertThat(jvm.run(folder, flags, Bystander.class).out()).as("%s", flags).contains("own=yes");
    }
  }

  @Test
  void shortWideStringsAndDamagedStreamsAreTaken() throws IOException {
    String without = Jvm.newest().run(folder, List.of(), Borderline.class).quiet();
    List<String> flags = List.of(agent("wait," + Written.OPTION));
    assertThat(Jvm.newest().run(folder, flags, Borderline.class).quiet()).isEqualTo(without);
    Written report = Written.in(folder);
    assertThat(report.row("String.getBytes")).startsWith("live", "1", "0", "120 B");
    assertThat(report.row("new String")).startsWith("live", "1", "0", "120 B");
    // The errors are at bytes 0 and 100 of 960. Rust may leave the last character to the JDK.
    assertThat(report.row("CharsetDecoder")).startsWith("live", "1", "0");
    assertThat(report.row("CharsetDecoder").get(3)).isIn("958 B", "960 B");
  }

  @ParameterizedTest
  @MethodSource("dev.oxcopy.agent.Jvm#all")
  void itAttachesToARunningJvm(Jvm jvm) throws IOException, InterruptedException {
    List<String> flags = jvm.release() < 21 ? List.of() : List.of("-XX:+EnableDynamicAgentLoading");
    Jvm.Started target = jvm.start(folder, flags, Work.class, "pause");
    try {
      while (target.process().isAlive() && Files.size(target.out()) == 0) {
        Thread.sleep(10);
      }
      List<String> attach =
          List.of("-jar", Jvm.JAR, target.process().pid() + "", "deflate," + Written.OPTION);
      assertThat(jvm.tool(folder, "java", attach).finish().quiet()).startsWith("Loaded.");
    } finally {
      target.process().getOutputStream().close();
    }
    assertThat(target.finish().quiet()).contains("done");
    Written report = Written.in(folder);
    report.assertTextWentToRust();
    // The streams that were open at the attach stayed the JDK's, and the later ones are Rust's.
    assertThat(report.row("Deflater")).startsWith("live", "1", "0", "208.9 KiB");
    report.assertWorked("Inflater");
  }

  @ParameterizedTest
  @MethodSource("dev.oxcopy.agent.Jvm#all")
  void itWorksBesideJacocoMockitoAndTheApplicationsOwnOxcopy(Jvm jvm) throws IOException {
    Path mockito = Jvm.locationOf(Mockito.class);
    String ours = agent("wait,deflate,strings," + DifferentialTest.COPIES + "," + Written.OPTION);
    String jacoco = "-javaagent:" + System.getProperty("test.jacoco");
    // Mockito adds to the boot class path, of which the JVM would warn if CDS were on.
    List<String> flags =
        jvm.release() == 21
            ? List.of(ours, jacoco, "-javaagent:" + mockito, "-Xshare:off")
            : List.of("-javaagent:" + mockito, jacoco, ours, "-Xshare:off");
    assertThat(jvm.run(folder, flags, Crowded.class).quiet()).contains("done");
    Written report = Written.in(folder);
    report.assertTextWentToRust();
    report.assertWorked("Deflater");
    assertThat(report.row("System.arraycopy")).startsWith("live", "2", "0", "20.0 MiB");
    ExecFileLoader coverage = new ExecFileLoader();
    coverage.load(folder.resolve("jacoco.exec").toFile());
    assertThat(coverage.getExecutionDataStore().getContents())
        .filteredOn(ExecutionData::hasHits)
        .extracting(ExecutionData::getName)
        .contains("dev/oxcopy/programs/Crowded$Mover")
        .noneMatch(name -> name.startsWith("dev/oxcopy/agent/core/"));
  }
}
