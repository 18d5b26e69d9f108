package dev.oxcopy.agent.core.replacements.strings;

import dev.oxcopy.agent.core.boot.Fallible;
import dev.oxcopy.agent.core.boot.ForceInline;
import dev.oxcopy.agent.core.boot.Hidden;
import dev.oxcopy.agent.core.boot.Hooks;
import dev.oxcopy.agent.core.boot.Jdk;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import dev.oxcopy.agent.core.rewrite.Insert;
import dev.oxcopy.internal.utf8.StringOffload;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;

/** {@code replace} of one char by another. */
public final class Replace extends StringMethod {
  public Replace() {
    super("String.replace", "one char by another, in long strings");
  }

  @Override
  public String option() {
    return OPTION;
  }

  @Override
  public void place(ClassEdit owner) throws Unrecognized {
    MethodNode method = owner.method("replace", "(CC)Ljava/lang/String;");
    for (String loops : LOOP_OWNERS) {
      onlyCall(method, loops, "replace", "([BCC)Ljava/lang/String;");
    }
    // Short strings keep the JDK's own calls, so that the JIT inlines them as it would have.
    Insert out = new Insert(hook());
    Label notLong = new Label();
    out.visitVarInsn(Opcodes.ALOAD, 0);
    out.visitFieldInsn(Opcodes.GETFIELD, STRING, "value", "[B");
    out.call("isLong", "([B)Z");
    out.visitJumpInsn(Opcodes.IFEQ, notLong);
    out.visitVarInsn(Opcodes.ALOAD, 0);
    out.visitInsn(Opcodes.DUP);
    out.visitFieldInsn(Opcodes.GETFIELD, STRING, "value", "[B");
    out.visitVarInsn(Opcodes.ILOAD, 1);
    out.visitVarInsn(Opcodes.ILOAD, 2);
    out.call("replaceLong", "(Ljava/lang/String;[BCC)Ljava/lang/String;");
    out.visitInsn(Opcodes.ARETURN);
    out.visitLabel(notLong);
    method.instructions.insert(out.instructions);
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public List<Object> answers() {
    List<Object> answers = new ArrayList<>();
    for (String text : samples(100)) {
      answers.addAll(List.of(text.replace(' ', 'é'), text.replace('a', 'ж')));
      answers.add(text.replace('#', '.') == text);
      answers.add(text.replace('Ж', 'ж').replace('у', '.'));
    }
    return answers;
  }

  /** Takes a string with its own storage. */
  @SuppressWarnings("NonFinalStaticField")
  public abstract static class Hook extends Hooks {
    static Hook worker;
    static int from = Integer.MAX_VALUE;

    @ForceInline
    static boolean isLong(byte[] value) {
      return value.length >= from;
    }

    @Hidden
    static String replaceLong(String s, byte[] value, char old, char to) {
      if (old == to) {
        return s;
      }
      boolean latin1 = s.length() == value.length;
      // The JDK widens or narrows a string faster.
      boolean keepsForm = latin1 ? (old | to) <= 0xFF : old <= 0xFF || to > 0xFF;
      String result = keepsForm && s.length() >= from ? call(value, latin1, old, to) : null;
      if (result == null) {
        result = latin1 ? Jdk.Latin1.replace(value, old, to) : Jdk.Utf16.replace(value, old, to);
      }
      return result == null || result.isEmpty() ? s : result;
    }

    @Fallible
    private static @Nullable String call(byte[] value, boolean latin1, char old, char to) {
      return worker.replace(value, latin1, old, to);
    }

    /** As {@code StringOffload} has it. */
    protected abstract @Nullable String replace(byte[] value, boolean latin1, char old, char to);
  }

  static final class Worker extends Hook {
    private final Service service;

    Worker(Service service) {
      this.service = service;
    }

    @Override
    protected @Nullable String replace(byte[] value, boolean latin1, char old, char to) {
      if (!service.takes(value.length)) {
        return null;
      }
      String result = StringOffload.replace(value, latin1, old, to);
      service.meter().countOrDecline(result == null ? 0 : value.length);
      return result;
    }
  }
}
