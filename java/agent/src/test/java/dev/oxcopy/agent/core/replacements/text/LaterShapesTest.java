package dev.oxcopy.agent.core.replacements.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.oxcopy.agent.core.replacements.Replacement;
import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.ClassFiles;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The hooks find their places in stand-ins for the methods that {@code String} has after 25. */
class LaterShapesTest {
  /** Only the names, the descriptors and the scan matter. None of it is run. */
  static final class Later {
    private Later() {}

    static String utf8(byte[] in, int at, int size) {
      int ascii = countPositives(in, at, size);
      if (ascii == size) {
        return "ascii";
      }
      return rest();
    }

    static String newStringUTF8OrThrow(byte[] in, int at, int size) {
      int ascii = countPositives(in, at, size);
      int end = at + size;
      if (ascii == size) {
        return Integer.toString(end);
      }
      return rest();
    }

    static byte[] encodeUTF8(byte coder, byte[] in, Class<?> error) {
      int ascii = countPositives(in, 0, in.length);
      if (ascii == in.length) {
        return in;
      }
      return new byte[rest().length()];
    }

    /** Gets the JDK's name, which is not one of our style, as the class is read. */
    static byte[] encodeWide(byte[] in, Class<?> error) {
      return new byte[rest().length()];
    }

    static int countPositives(byte[] in, int at, int size) {
      return 0;
    }

    static String rest() {
      return "the slow loop";
    }
  }

  /** The same names, on code that a hook would be wrong in. */
  static final class Changed {
    private Changed() {}

    static String utf8(byte[] in, int at, int size) {
      int ascii = Later.countPositives(in, size, at);
      if (ascii == at) {
        return "ascii";
      }
      return Later.rest();
    }

    static String newStringUTF8OrThrow(byte[] in, int at, int size) {
      int ascii = Later.countPositives(in, at, size);
      at += ascii;
      if (ascii == size) {
        return Integer.toString(at);
      }
      return Later.rest();
    }
  }

  @Test
  void eachHookGoesBetweenTheScanAndTheSlowLoop() throws Exception {
    assertThat(callsIn("utf8", new NewString()))
        .containsExactly("countPositives", "lenient", "rest");
    assertThat(callsIn("newStringUTF8OrThrow", new ReadString()))
        .containsExactly("countPositives", "toString", "strict", "rest");
    assertThat(callsIn("encodeUTF8", new GetBytes()))
        .containsExactly("countPositives", "latin1", "rest", "length");
    assertThat(callsIn("encodeUTF8_UTF16", new GetBytes()))
        .containsExactly("utf16", "rest", "length");
  }

  @Test
  void aKnownNameIsNotEnough() throws IOException {
    ClassEdit edit = edit(Changed.class);
    for (Replacement each : List.of(new NewString(), new ReadString(), new GetBytes())) {
      assertThatExceptionOfType(Unrecognized.class).isThrownBy(() -> each.place(edit));
    }
  }

  private static List<String> callsIn(String name, Replacement replacement) throws Exception {
    ClassEdit edit = edit(Later.class);
    replacement.place(edit);
    edit.finish(true);
    ClassNode node = new ClassNode();
    new ClassReader(edit.toByteArray()).accept(node, 0);
    List<String> calls = new ArrayList<>();
    for (MethodNode method : node.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (method.name.equals(name) && instruction instanceof MethodInsnNode call) {
          calls.add(call.name);
        }
      }
    }
    return calls;
  }

  private static ClassEdit edit(Class<?> type) throws IOException {
    ClassNode node = new ClassNode();
    new ClassReader(ClassFiles.read(type.getName().replace('.', '/'))).accept(node, 0);
    node.methods.forEach(each -> each.name = each.name.replace("encodeWide", "encodeUTF8_UTF16"));
    ClassWriter writer = new ClassWriter(0);
    node.accept(writer);
    return new ClassEdit(writer.toByteArray());
  }
}
