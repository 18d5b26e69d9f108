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
   * Takes a string's own storage. A long one is read in words for the last {@link #near} bytes,
   * where most searches end, and by Rust beyond them. The JDK's loop goes on from where they got.
   */
  @SuppressWarnings("NonFinalStaticField")
  public abstract static class Hook extends Hooks {
    private static final int BLOCK = 32;

    static Hook worker;
    static int from = Integer.MAX_VALUE;
    static int near = Integer.MAX_VALUE;

    @Hidden
    @ForceInline
    static int latin1(byte[] value, int ch, int at) {
      return at < from || ch >>> 8 != 0 ? Jdk.Latin1.lastIndexOf(value, ch, at) : search(value, 0, ch, at);
    }

    @Hidden
    @ForceInline
    static int utf16(byte[] value, int ch, int at) {
      return at < from || ch >>> 16 != 0 ? Jdk.Utf16.lastIndexOf(value, ch, at) : search(value, 1, ch, at);
    }

    /** {@code shift} turns chars into bytes. */
    @Hidden
    @ForceInline
    private static int search(byte[] value, int shift, int ch, int at) {
      int end = (Math.min(at, (value.length >> shift) - 1) + 1) << shift;
      if (Words.USABLE && end > BLOCK) {
        long ones = shift == 0 ? 0x0101010101010101L : 0x0001000100010001L;
        long tops = ones << (shift == 0 ? 7 : 15);
        long last = Words.at(value, end - 8) ^ (ch * ones);
        // The top bit of each lane that is zero.
        long found = ~(((last & ~tops) + ~tops) | last) & tops;
        if (found != 0) {
          return (end - 1 - (Long.numberOfLeadingZeros(found) >> 3)) >> shift;
        }
        end = skip(value, shift, ch, end - 8, ones, tops);
      }
      int rest = (end >> shift) - 1;
      return shift == 0 ? Jdk.Latin1.lastIndexOf(value, ch, rest) : Jdk.Utf16.lastIndexOf(value, ch, rest);
    }

    /** An end before which the char lies, if it lies before this one. Both count bytes. */
    @ForceInline
    private static int skip(byte[] value, int shift, int ch, int end, long ones, long tops) {
      for (int far = end - near; end >= BLOCK; end -= BLOCK) {
        if (end <= far && end >= near) {
          return end - (call(value, shift == 0, (char) ch, (end >> shift) - 1) << shift);
        }
        long marks =
            Words.below(Words.at(value, end - 32) ^ (ch * ones), ones)
                | Words.below(Words.at(value, end - 24) ^ (ch * ones), ones)
                | Words.below(Words.at(value, end - 16) ^ (ch * ones), ones)
                | Words.below(Words.at(value, end - 8) ^ (ch * ones), ones);
        if ((marks & tops) != 0) {
          break;
        }
      }
      return end;
    }

    @Fallible
    private static int call(byte[] value, boolean latin1, char c, int at) {
      return worker.count(value, latin1, c, at);
    }

    /** How many chars back from {@code at} are known to be others. */
    protected abstract int count(byte[] value, boolean latin1, char c, int at);
  }

  static final class Worker extends Hook {
    private final Service service;

    Worker(Service service) {
      this.service = service;
    }

    @Override
    protected int count(byte[] value, boolean latin1, char c, int at) {
      if (!service.isOpen()) {
        return 0;
      }
      Meter meter = service.meter();
      long begun = meter.begin(at);
      int found = StringOffload.lastIndexOf(value, latin1, c, at);
      int count = found == StringOffload.DECLINED ? 0 : at - found;
      meter.end(begun, latin1 ? count : 2L * count);
      return count;
    }
  }
}
