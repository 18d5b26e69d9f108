package dev.oxcopy.agent.core.replacements.strings;

import dev.oxcopy.agent.core.boot.Fallible;
import dev.oxcopy.agent.core.boot.ForceInline;
import dev.oxcopy.agent.core.boot.Hidden;
import dev.oxcopy.agent.core.boot.Hooks;
import dev.oxcopy.agent.core.boot.Jdk;
import dev.oxcopy.agent.core.boot.Words;
import dev.oxcopy.agent.core.replacements.Limits;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.agent.core.report.Meter;
import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import dev.oxcopy.internal.config.StringDefaults;
import dev.oxcopy.internal.utf8.StringOffload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code lastIndexOf} of a char. */
public final class LastIndexOf extends StringMethod {
  public LastIndexOf() {
    super("String.lastIndexOf", "a char, in long strings");
  }

  @Override
  public void place(ClassEdit owner, boolean profile) throws Unrecognized {
    redirectBoth(owner.method("lastIndexOf", "(II)I"), "lastIndexOf", "([BII)I", "");
  }

  @Override
  public Map<String, Integer> thresholds(Limits limits, boolean profile) {
    return Map.of(
        "from", StringDefaults.FIND_LAST_FROM, "near", StringDefaults.nearFindLast(hasDowncalls()));
  }

  @Override
  public List<Object> answers(boolean profile) {
    List<Object> answers = new ArrayList<>();
    for (String text : samples(100)) {
      for (int ch : new int[] {'d', 'E', 'é', 'A', 'Ж', '#', -1, 0x10064}) {
        answers.addAll(List.of(text.lastIndexOf(ch), text.lastIndexOf(ch, 9)));
      }
    }
    return answers;
  }

  /**
   * Takes a string's own storage. A long one is read in words for the last {@link #near} chars,
   * where most searches end, and by Rust beyond them.
   */
  @SuppressWarnings("NonFinalStaticField")
  public abstract static class Hook extends Hooks {
    /** Added to an index, so that 0 is free to decline. */
    protected static final int OFFSET = -StringOffload.DECLINED;

    static Hook worker;
    static int from = Integer.MAX_VALUE;
    static int near = Integer.MAX_VALUE;

    @Hidden
    @ForceInline
    static int latin1(byte[] value, int ch, int at) {
      int found = at < from || ch >>> 8 != 0 ? StringOffload.DECLINED : search(value, 0, ch, at);
      return found != StringOffload.DECLINED ? found : Jdk.Latin1.lastIndexOf(value, ch, at);
    }

    @Hidden
    @ForceInline
    static int utf16(byte[] value, int ch, int at) {
      int found = at < from || ch >>> 16 != 0 ? StringOffload.DECLINED : search(value, 1, ch, at);
      return found != StringOffload.DECLINED ? found : Jdk.Utf16.lastIndexOf(value, ch, at);
    }

    /** {@code shift} turns chars into bytes. */
    @ForceInline
    private static int search(byte[] value, int shift, int ch, int start) {
      int lanes = Long.BYTES >> shift;
      int at = Math.min(start, (value.length >> shift) - 1);
      if (!Words.USABLE || at < from || at < lanes) {
        return StringOffload.DECLINED;
      }
      long wanted = ch * (shift == 0 ? 0x0101010101010101L : 0x0001000100010001L);
      long low = shift == 0 ? 0x7F7F7F7F7F7F7F7FL : 0x7FFF7FFF7FFF7FFFL;
      // The first word of the string may overlap the one that was read before it.
      for (int end = at - near; ; at = Math.max(at - lanes, lanes - 1)) {
        long x = Words.at(value, (at + 1 - lanes) << shift) ^ wanted;
        // The top bit of each lane that is zero.
        long found = ~(((x & low) + low) | x | low);
        if (found != 0) {
          return at - (Long.numberOfLeadingZeros(found) >> (3 + shift));
        } else if (at < lanes) {
          return -1;
        } else if (at <= end) {
          return call(value, shift == 0, (char) ch, at - lanes) - OFFSET;
        }
      }
    }

    @Fallible
    private static int call(byte[] value, boolean latin1, char c, int at) {
      return worker.find(value, latin1, c, at);
    }

    /** The index plus {@link #OFFSET}. */
    protected abstract int find(byte[] value, boolean latin1, char c, int at);
  }

  static final class Worker extends Hook {
    private final Service service;

    Worker(Service service) {
      this.service = service;
    }

    @Override
    protected int find(byte[] value, boolean latin1, char c, int at) {
      if (!service.isOpen()) {
        return 0;
      }
      Meter meter = service.meter();
      long begun = meter.begin(at);
      int found = StringOffload.lastIndexOf(value, latin1, c, at);
      long chars = found == StringOffload.DECLINED ? 0 : at + 1L - Math.max(found, 0);
      meter.endOrDecline(begun, latin1 ? chars : 2 * chars);
      return found + OFFSET;
    }
  }
}
