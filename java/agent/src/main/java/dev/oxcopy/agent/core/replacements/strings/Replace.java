package dev.oxcopy.agent.core.replacements.strings;

import dev.oxcopy.agent.core.boot.Fallible;
import dev.oxcopy.agent.core.boot.ForceInline;
import dev.oxcopy.agent.core.boot.Hidden;
import dev.oxcopy.agent.core.boot.Hooks;
import dev.oxcopy.agent.core.boot.Jdk;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import dev.oxcopy.internal.config.StringDefaults;
import dev.oxcopy.internal.utf8.StringOffload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.MethodNode;

/** {@code replace} of one char by another. */
public final class Replace extends StringMethod {
  public Replace() {
    super("String.replace", "one char by another, in long strings");
  }

  @Override
  public void place(ClassEdit owner) throws Unrecognized {
    MethodNode method = owner.method("replace", "(CC)Ljava/lang/String;");
    redirectBoth(method, "replace", "([BCC)Ljava/lang/String;", "");
  }

  @Override
  public Map<String, Integer> thresholds() {
    return Map.of("from", StringDefaults.changeFrom(hasDowncalls()));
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

  /** Takes a string's own storage. As from the JDK's loops, null means that nothing changes. */
  @SuppressWarnings("NonFinalStaticField")
  public abstract static class Hook extends Hooks {
    static Hook worker;
    static int from = Integer.MAX_VALUE;

    /** The JDK widens a string faster. */
    @Hidden
    @ForceInline
    static @Nullable String latin1(byte[] value, char old, char to) {
      String result = value.length < from || (old | to) > 0xFF ? null : call(value, true, old, to);
      return result == null ? Jdk.Latin1.replace(value, old, to) : result.isEmpty() ? null : result;
    }

    /** It narrows one faster too. */
    @Hidden
    @ForceInline
    static @Nullable String utf16(byte[] value, char old, char to) {
      String result =
          value.length >> 1 < from || (old > 0xFF && to <= 0xFF)
              ? null
              : call(value, false, old, to);
      return result == null ? Jdk.Utf16.replace(value, old, to) : result.isEmpty() ? null : result;
    }

    @Fallible
    private static @Nullable String call(byte[] value, boolean latin1, char old, char to) {
      return old == to ? null : worker.replace(value, latin1, old, to);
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
