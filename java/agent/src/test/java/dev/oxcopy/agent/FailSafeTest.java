package dev.oxcopy.agent;

import static dev.oxcopy.agent.Jvm.agent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.oxcopy.programs.Borderline;
import dev.oxcopy.programs.Exhausted;
import dev.oxcopy.programs.Work;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Whatever goes wrong, the program runs on the JDK's code, and one line says why. */
class FailSafeTest {
  private static final String AGENT =
      agent("wait,deflate,strings," + DifferentialTest.COPIES + "," + Written.OPTION);

  @TempDir Path folder;

  @Test
  void withoutTheNativeLibrary() throws IOException {
    Jvm.Run run = Jvm.newest().run(folder, List.of(AGENT, "-Doxcopy.library=absent"), Work.class);
    assertThat(run.complaint()).contains("the JDK's own code runs", "oxcopy.library");
    assertThat(Written.in(folder).row("new String")).startsWith("off", "0");
  }

  @Test
  void withTheRouteSetToTheJdk() {
    Jvm.Run run = Jvm.newest().run(folder, List.of(AGENT, "-Doxcopy.route=jdk"), Work.class);
    assertThat(run.complaint()).contains("because oxcopy.route is set to jdk");
  }

  @Test
  void withNativeAccessDenied() {
    assumeTrue(Jvm.newest().release() >= 24);
    String classPath = System.getProperty("test.classpath");
    List<String> arguments =
        List.of("--illegal-native-access=deny", AGENT, "-cp", classPath, Work.class.getName());
    assertThat(Jvm.newest().tool(folder, "java", arguments).finish().complaint())
        .contains(Jvm.ALLOW_NATIVE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"wait", "wait," + Written.OPTION})
  void underASecurityManagerThatGrantsItNothing(String options) {
    assumeTrue(Jvm.oldest().release() < 24);
    List<String> flags = List.of(agent(options), "-Djava.security.manager");
    Jvm.Run run = Jvm.oldest().run(folder, flags, Borderline.class);
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out()).contains("true");
    assertThat(run.err().lines().filter(line -> !line.startsWith("WARNING")))
        .singleElement()
        .asString()
        .contains("the JDK's own code runs", "access denied");
  }

  @Test
  void inARuntimeWithNoJmx() throws IOException {
    List<String> flags = List.of(AGENT, "--limit-modules=java.base,java.instrument");
    Jvm.Run run = Jvm.newest().run(folder, flags, Work.class);
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.err()).doesNotContain("could not");
    assertThat(Written.in(folder).text()).contains("String.getBytes");
  }

  /**
   * One of the encoder's two methods has a new name, {@code getBytes} looks as it did but writes
   * another replacement, and {@code Deflater} has one more native. The other hooks must still go
   * in.
   */
  @ParameterizedTest
  @MethodSource("dev.oxcopy.agent.Jvm#all")
  void onAJdkWhoseCodeHasChanged(Jvm jvm) throws IOException {
    patch(
        jvm,
        "sun/nio/cs/UTF_8$Encoder",
        method -> {
          method.name = method.name.replace("BufferLoop", "Renamed");
          for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof MethodInsnNode call) {
              call.name = call.name.replace("BufferLoop", "Renamed");
            }
          }
        });
    patch(
        jvm,
        "java/lang/String",
        method -> {
          for (AbstractInsnNode instruction : method.instructions) {
            if (method.name.equals("encodeUTF8_UTF16")
                && instruction instanceof IntInsnNode push
                && push.operand == '?'
                && push.getNext().getOpcode() == Opcodes.BASTORE) {
              push.operand = '!';
            }
          }
        });
    patchClass(
        jvm,
        "java/util/zip/Deflater",
        node ->
            node.visitMethod(Opcodes.ACC_STATIC | Opcodes.ACC_NATIVE, "bound", "(J)J", null, null));
    Jvm.Run run = jvm.run(folder, List.of(AGENT, "--patch-module=java.base=patch"), Work.class);
    assertThat(run.complaint())
        .contains("CharsetEncoder (the agent does not recognize", "String.getBytes (the self-test")
        .contains("Deflater (the agent does not recognize");
    Written report = Written.in(folder);
    assertThat(report.row("CharsetEncoder")).startsWith("off", "0");
    assertThat(report.row("String.getBytes")).startsWith("off", "0");
    report.assertWorked("new String");
    report.assertWorked("CharsetDecoder");
  }

  @ParameterizedTest
  @MethodSource("dev.oxcopy.agent.Jvm#all")
  void atAFullStack(Jvm jvm) throws IOException {
    Jvm.Run run =
        jvm.run(folder, List.of(AGENT, "-Xss512k", Jvm.WITH_C2), Exhausted.class, "stack");
    assertThat(run.complaint()).contains("the stack was full");
    Written.in(folder).assertTextWentToRust();
  }

  @ParameterizedTest
  @MethodSource("dev.oxcopy.agent.Jvm#all")
  void atAFullHeap(Jvm jvm) throws IOException {
    List<String> flags = List.of(AGENT, "-Xmx96m", "-XX:+UseSerialGC");
    assertThat(jvm.run(folder, flags, Exhausted.class, "heap").complaint())
        .contains("memory was full");
    Written.in(folder).assertTextWentToRust();
  }

  /** Writes a changed copy of one of the JDK's classes. */
  private void patch(Jvm jvm, String name, Consumer<MethodNode> change) throws IOException {
    patchClass(jvm, name, node -> node.methods.forEach(change));
  }

  private void patchClass(Jvm jvm, String name, Consumer<ClassNode> change) throws IOException {
    ClassNode node = new ClassNode();
    try (FileSystem image =
        FileSystems.newFileSystem(URI.create("jrt:/"), Map.of("java.home", jvm.home() + ""))) {
      new ClassReader(Files.readAllBytes(image.getPath("/modules/java.base", name + ".class")))
          .accept(node, 0);
    }
    change.accept(node);
    ClassWriter writer = new ClassWriter(0);
    node.accept(writer);
    Path file = folder.resolve("patch").resolve(name + ".class");
    Files.createDirectories(file.getParent());
    Files.write(file, writer.toByteArray());
  }
}
