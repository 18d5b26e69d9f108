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
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.tree.MethodNode;

/** Comparing two ranges of one form without regard to case. */
public final class EqualsIgnoreCase extends StringMethod {
  public EqualsIgnoreCase() {
    super("String.equalsIgnoreCase", "long strings; also regionMatches");
  }

  @Override
  public String option() {
    return OPTION;
  }

  @Override
  public void place(ClassEdit owner) throws Unrecognized {
    MethodNode method = owner.method("regionMatches", "(ZILjava/lang/String;II)Z");
    redirectBoth(method, "regionMatchesCI", "([BI[BII)Z", "");
  }

  @Override
  public List<Object> answers() {
    List<Object> answers = new ArrayList<>();
    for (String text : samples(100)) {
      String other = text.replace("Café", "cAFÉ").replace("Жук", "жУК");
      answers.add(text.equalsIgnoreCase(other));
      answers.add((text + "a").equalsIgnoreCase(other + "b"));
      answers.add((text + "𐐀").equalsIgnoreCase(other + "𐐨"));
      answers.add(("." + text).regionMatches(true, 3, other, 2, 90));
    }
    return answers;
  }

  /**
   * Takes the storage of two strings, and ranges that the JDK has checked. Most comparisons end at
   * once, so the JDK does the start of a long one, by the same call that does all of a short one.
   */
  @SuppressWarnings("NonFinalStaticField")
  public abstract static class Hook extends Hooks {
    private static final int NEAR = StringDefaults.NEAR_COMPARE;
    private static final int HIGH_BYTE = ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? 0 : 1;

    static Hook worker;
    static int from = Integer.MAX_VALUE;

    @Hidden
    @ForceInline
    static boolean latin1(byte[] a, int aAt, byte[] b, int bAt, int count) {
      int first = count >= from && count > NEAR ? NEAR : count;
      return Jdk.Latin1.regionMatchesCI(a, aAt, b, bAt, first)
          && (first == count || whole(a, aAt, b, bAt, count, true));
    }

    @Hidden
    @ForceInline
    static boolean utf16(byte[] a, int aAt, byte[] b, int bAt, int count) {
      boolean isLong = count >= from && count > NEAR;
      int first = isLong && endsWhole(a, aAt + NEAR) && endsWhole(b, bAt + NEAR) ? NEAR : count;
      return Jdk.Utf16.regionMatchesCI(a, aAt, b, bAt, first)
          && (first == count || whole(a, aAt, b, bAt, count, false));
    }

    /** Whether the chars before this index do not end in half of a pair. */
    @ForceInline
    private static boolean endsWhole(byte[] utf16, int end) {
      return (utf16[2 * (end - 1) + HIGH_BYTE] & 0xFC) != 0xD8;
    }

    @Hidden
    private static boolean whole(byte[] a, int aAt, byte[] b, int bAt, int count, boolean latin1) {
      int verdict = call(a, aAt, b, bAt, count, latin1);
      if (verdict != 0) {
        return verdict > 0;
      }
      return latin1
          ? Jdk.Latin1.regionMatchesCI(a, aAt, b, bAt, count)
          : Jdk.Utf16.regionMatchesCI(a, aAt, b, bAt, count);
    }

    @Fallible
    private static int call(byte[] a, int aAt, byte[] b, int bAt, int count, boolean latin1) {
      return worker.compare(a, aAt, b, bAt, count, latin1);
    }

    /** 1 if they are equal, -1 if not, and 0 to decline. */
    protected abstract int compare(byte[] a, int aAt, byte[] b, int bAt, int count, boolean latin1);
  }

  static final class Worker extends Hook {
    private final Service service;

    Worker(Service service) {
      this.service = service;
    }

    @Override
    protected int compare(byte[] a, int aAt, byte[] b, int bAt, int count, boolean latin1) {
      if (!service.takes(count)) {
        return 0;
      }
      int verdict = StringOffload.equalsIgnoreCase(a, aAt, b, bAt, count, latin1);
      boolean declined = verdict == StringOffload.DECLINED;
      service.meter().countOrDecline(declined ? 0 : latin1 ? count : 2L * count);
      return declined ? 0 : 2 * verdict - 1;
    }
  }
}
