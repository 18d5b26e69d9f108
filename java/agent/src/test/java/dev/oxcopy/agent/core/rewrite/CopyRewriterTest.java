package dev.oxcopy.agent.core.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

class CopyRewriterTest {
  private static final String HOOK = "java/lang/Hook";

  /** A method's name says whether its call is to be replaced. */
  static final class Sites {
    byte[] field;

    void replacedArgument(byte[] from, byte[] to) {
      System.arraycopy(from, 0, to, 0, 1);
    }

    void replacedOldField(byte[] from) {
      System.arraycopy(from, 0, field, 0, 1);
    }

    void replacedNewSource(byte[] to) {
      System.arraycopy(new byte[1], 0, to, 0, 1);
    }

    Object replacedCopyOf(long[] from) {
      return Arrays.copyOf(from, 1);
    }

    Object replacedCopyOfRange(char[] from) {
      return Arrays.copyOfRange(from, 0, 1);
    }

    Object keptReferences(String[] from) {
      return Arrays.copyOf(from, 1);
    }

    Object keptNewLocal(byte[] from) {
      byte[] to = new byte[1];
      System.arraycopy(from, 0, to, 0, 1);
      return to;
    }

    void keptNewField(byte[] from) {
      field = new byte[1];
      System.arraycopy(from, 0, field, 0, 1);
    }

    Object keptFromFactory(int[] from) {
      int[] to = (int[]) Array.newInstance(int.class, 1);
      System.arraycopy(from, 0, to, 0, 1);
      return to;
    }
  }

  @Test
  void aCallThatFillsItsOwnAllocationIsLeftAlone() throws Exception {
    CopyRewriter.Result result;
    try (InputStream in = Sites.class.getResourceAsStream("CopyRewriterTest$Sites.class")) {
      result =
          CopyRewriter.rewrite(
              in.readAllBytes(), Map.of("arraycopy", HOOK, "copyOf", HOOK, "copyOfRange", HOOK));
    }
    ClassNode node = new ClassNode();
    new ClassReader(result.classFile()).accept(node, 0);
    List<String> replaced = new ArrayList<>();
    for (MethodNode method : node.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof MethodInsnNode call && call.owner.equals(HOOK)) {
          replaced.add(method.name);
        }
      }
    }
    assertThat(replaced).hasSize(5).hasSize(result.sites()).allMatch(n -> n.startsWith("replaced"));
  }

  @Test
  void arraysItselfIsLeftAlone() {
    assertThat(CopyRewriter.mayRewrite("java/util/Arrays")).isFalse();
    assertThat(CopyRewriter.mayRewrite("java/util/ArraysParallelSortHelpers")).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "a.B, a/B, true",
    "a.B, a/B$C$1, true",
    "a.B, a/Bc, false",
    "a.B$C, a/B, false",
    "a.*, a/b/C, true",
    "a.*, ab/C, false",
    "*Buffer, java/nio/HeapByteBuffer, true",
    "*Buffer, java/nio/HeapByteBufferR, false",
    "ab*b*bc, abbc, false",
    "ab*b*bc, abbbc, true",
    "*, $Proxy, true",
  })
  void patterns(String pattern, String name, boolean matches) {
    assertThat(new ClassPattern(pattern).matches(name)).isEqualTo(matches);
  }
}
