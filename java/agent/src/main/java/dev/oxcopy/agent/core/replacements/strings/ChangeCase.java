package dev.oxcopy.agent.core.replacements.strings;

import dev.oxcopy.agent.core.boot.Fallible;
import dev.oxcopy.agent.core.boot.ForceInline;
import dev.oxcopy.agent.core.boot.Hidden;
import dev.oxcopy.agent.core.boot.Hooks;
import dev.oxcopy.agent.core.boot.Jdk;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import dev.oxcopy.internal.utf8.StringOffload;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** {@code toLowerCase} and {@code toUpperCase}. Each gets a hook of its own from this template. */
public abstract class ChangeCase extends StringMethod {
  private final String method;

  /** {@code String.toLowerCase}. */
  public static final class Lower extends ChangeCase {
    public Lower() {
      super("toLowerCase");
    }
  }

  /** {@code String.toUpperCase}. */
  public static final class Upper extends ChangeCase {
    public Upper() {
      super("toUpperCase");
    }
  }

  private ChangeCase(String method) {
    super("String." + method, "long strings");
    this.method = method;
  }

  @Override
  public final void place(ClassEdit owner) throws Unrecognized {
    redirectBoth(
        owner.method(method, "(Ljava/util/Locale;)Ljava/lang/String;"),
        method,
        "(Ljava/lang/String;[BLjava/util/Locale;)Ljava/lang/String;",
        this instanceof Upper ? "Upper" : "Lower");
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public final List<Object> answers() {
    List<Object> answers = new ArrayList<>();
    for (String sample : samples(100)) {
      for (String text : List.of(sample, sample + "ß", sample + "😀")) {
        String once = change(text);
        answers.addAll(List.of(once, change(once) == once));
      }
    }
    return answers;
  }

  @Override
  public final Class<?> template() {
    return ChangeCase.class;
  }

  private String change(String text) {
    return this instanceof Upper ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT);
  }

  /** Takes a string with its own storage. */
  @SuppressWarnings("NonFinalStaticField")
  public abstract static class Hook extends Hooks {
    static Hook worker;
    static int from = Integer.MAX_VALUE;

    @Hidden
    @ForceInline
    static String latin1Lower(String s, byte[] value, Locale locale) {
      String result = value.length < from ? null : call(s, value, true, locale, false);
      return result != null ? result : Jdk.Latin1.toLowerCase(s, value, locale);
    }

    @Hidden
    @ForceInline
    static String utf16Lower(String s, byte[] value, Locale locale) {
      String result = value.length >> 1 < from ? null : call(s, value, false, locale, false);
      return result != null ? result : Jdk.Utf16.toLowerCase(s, value, locale);
    }

    @Hidden
    @ForceInline
    static String latin1Upper(String s, byte[] value, Locale locale) {
      String result = value.length < from ? null : call(s, value, true, locale, true);
      return result != null ? result : Jdk.Latin1.toUpperCase(s, value, locale);
    }

    @Hidden
    @ForceInline
    static String utf16Upper(String s, byte[] value, Locale locale) {
      String result = value.length >> 1 < from ? null : call(s, value, false, locale, true);
      return result != null ? result : Jdk.Utf16.toUpperCase(s, value, locale);
    }

    @Fallible
    private static @Nullable String call(
        String s, byte[] value, boolean latin1, Locale locale, boolean upper) {
      String result = locale == null ? null : worker.toCase(value, latin1, locale, upper);
      return result != null && result.isEmpty() ? s : result;
    }

    /** As {@code StringOffload} has it. */
    protected abstract @Nullable String toCase(
        byte[] value, boolean latin1, Locale locale, boolean upper);
  }

  static final class Worker extends Hook {
    private final Service service;

    Worker(Service service) {
      this.service = service;
    }

    @Override
    protected @Nullable String toCase(byte[] value, boolean latin1, Locale locale, boolean upper) {
      if (!service.takes(value.length)) {
        return null;
      }
      String result = StringOffload.toCase(value, latin1, locale, upper);
      service.meter().countOrDecline(result == null ? 0 : value.length);
      return result;
    }
  }
}
