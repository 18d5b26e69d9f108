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
import dev.oxcopy.internal.config.StringDefaults;
import dev.oxcopy.internal.utf8.StringOffload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;

/**
 * {@code indexOf} of a string, and so {@code contains}. A {@code StringBuilder} shares the JDK's
 * loop but not the hook, as another thread could write its array.
 */
public final class IndexOf extends StringMethod {
  private static final String FROM_INDEX = "(Ljava/lang/String;I)I";

  public IndexOf() {
    super("String.indexOf", "a string, in very long ones; also contains");
  }

  @Override
  public void place(ClassEdit owner) throws Unrecognized {
    String loop = "([BBILjava/lang/String;I)I";
    redirect(owner.method("indexOf", FROM_INDEX), STRING, "indexOf", loop, "indexOf");

    // This one calls intrinsics that take no range, so a long string goes to the other instead.
    Insert out = new Insert(hook());
    Label notLong = new Label();
    out.visitVarInsn(Opcodes.ALOAD, 0);
    out.visitFieldInsn(Opcodes.GETFIELD, STRING, "value", "[B");
    out.visitVarInsn(Opcodes.ALOAD, 1);
    out.call("isLong", "([BLjava/lang/String;)Z");
    out.visitJumpInsn(Opcodes.IFEQ, notLong);
    out.visitVarInsn(Opcodes.ALOAD, 0);
    out.visitVarInsn(Opcodes.ALOAD, 1);
    out.visitInsn(Opcodes.ICONST_0);
    out.visitMethodInsn(Opcodes.INVOKEVIRTUAL, STRING, "indexOf", FROM_INDEX, false);
    out.visitInsn(Opcodes.IRETURN);
    out.visitLabel(notLong);
    owner.method("indexOf", "(Ljava/lang/String;)I").instructions.insert(out.instructions);
  }

  @Override
  public Map<String, Integer> thresholds() {
    return Map.of("from", StringDefaults.FIND_FROM);
  }

  @Override
  public List<Object> answers() {
    List<Object> answers = new ArrayList<>();
    for (String text : samples(StringDefaults.NEAR_FIND + 2 * StringDefaults.LONGEST_PART)) {
      for (String part : List.of("End", "Café", "Ends", "Жу", "Жж", "")) {
        answers.addAll(List.of(text.indexOf(part), text.indexOf(part, 20), text.indexOf(part, -1)));
      }
    }
    return answers;
  }

  /** Takes a string's own storage. The JDK searches the start of a long one, and Rust the rest. */
  @SuppressWarnings("NonFinalStaticField")
  public abstract static class Hook extends Hooks {
    /** Added to an index, so that 0 is free to decline. */
    protected static final int OFFSET = -StringOffload.DECLINED;

    private static final int NEAR = StringDefaults.NEAR_FIND;
    private static final int LONGEST_PART = StringDefaults.LONGEST_PART;

    static Hook worker;
    static int from = Integer.MAX_VALUE;

    @ForceInline
    static boolean isLong(byte[] value, String part) {
      return value.length >= from && part != null;
    }

    @Hidden
    @ForceInline
    static int indexOf(byte[] value, byte coder, int count, String part, int at) {
      if (count >= from && isWorthCalling(count - Math.max(at, 0), part)) {
        int far = Math.max(at, 0) + NEAR;
        int found = Jdk.Strings.indexOf(value, coder, far + part.length(), part, at);
        found = found >= 0 ? found : call(value, coder == 0, part, far) - OFFSET;
        if (found != StringOffload.DECLINED) {
          return found;
        }
      }
      return Jdk.Strings.indexOf(value, coder, count, part, at);
    }

    @ForceInline
    private static boolean isWorthCalling(int left, String part) {
      return left >= from
          && left > NEAR + LONGEST_PART
          && part != null
          && part.length() <= LONGEST_PART;
    }

    @Fallible
    private static int call(byte[] value, boolean latin1, String part, int at) {
      return worker.find(value, latin1, part, at);
    }

    /** The index plus {@link #OFFSET}. */
    protected abstract int find(byte[] value, boolean latin1, String part, int at);
  }

  static final class Worker extends Hook {
    private final Service service;

    Worker(Service service) {
      this.service = service;
    }

    @Override
    protected int find(byte[] value, boolean latin1, String part, int at) {
      if (!service.takes(value.length)) {
        return 0;
      }
      int found = StringOffload.indexOf(value, latin1, part, at);
      int shift = latin1 ? 0 : 1;
      int end = found < 0 ? value.length : (found + part.length()) << shift;
      service.meter().countOrDecline(found == StringOffload.DECLINED ? 0 : end - (at << shift));
      return found + OFFSET;
    }
  }
}
