package dev.oxcopy.agent.core.replacements.strings;

import dev.oxcopy.agent.core.replacements.Replacement;
import dev.oxcopy.agent.core.report.Kind;
import dev.oxcopy.agent.core.rewrite.Code;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.config.StringDefaults;
import dev.oxcopy.internal.utf8.StringOffload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** A method of {@code String} that hands its loop to a static method for each form of storage. */
abstract class StringMethod extends Replacement {
  /** For a method that is so quick on short strings that even a guard shows. */
  static final String OPTION = "strings";

  static final String STRING = "java/lang/String";
  static final List<String> LOOP_OWNERS =
      List.of("java/lang/StringLatin1", "java/lang/StringUTF16");

  StringMethod(String name, String about) {
    super(name, Kind.STRINGS, about);
  }

  @Override
  public final List<String> owners() {
    return List.of(STRING);
  }

  @Override
  public final @Nullable String link() {
    try {
      StringOffload.start();
      return null;
    } catch (UnsatisfiedLinkError e) {
      return e.getMessage();
    }
  }

  /** Texts of both forms for the self-test, of at least this length. */
  static List<String> samples(int length) {
    return List.of(
        "A Café, and More. ".repeat(length / 16 + 1) + "End",
        "Жук, and a Café. ".repeat(length / 16 + 1) + "End");
  }

  @Override
  public final Map<String, Integer> thresholds() {
    return Map.of("from", StringDefaults.changeFrom(Settings.current().textUsesDowncalls()));
  }

  /**
   * Sends the calls of both loops to the hook's methods {@code latin1Name} and {@code utf16Name}.
   */
  final void redirectBoth(MethodNode method, String loop, String descriptor, String name)
      throws Unrecognized {
    for (String owner : LOOP_OWNERS) {
      MethodInsnNode call = onlyCall(method, owner, loop, descriptor);
      call.owner = hook();
      call.name = (owner.endsWith("Latin1") ? "latin1" : "utf16") + name;
    }
  }

  /** The one call that a method makes of a static one. */
  static MethodInsnNode onlyCall(MethodNode method, String owner, String name, String descriptor)
      throws Unrecognized {
    List<MethodInsnNode> found = new ArrayList<>();
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode call
          && call.getOpcode() == Opcodes.INVOKESTATIC
          && call.owner.equals(owner)
          && call.name.equals(name)
          && call.desc.equals(descriptor)) {
        found.add(call);
      }
    }
    Code.require(found.size() == 1);
    return found.get(0);
  }
}
