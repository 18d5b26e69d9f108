package dev.oxcopy.agent.core.replacements.strings;

import dev.oxcopy.agent.core.boot.Fallible;
import dev.oxcopy.agent.core.boot.ForceInline;
import dev.oxcopy.agent.core.boot.Hidden;
import dev.oxcopy.agent.core.boot.Hooks;
import dev.oxcopy.agent.core.boot.Jdk;
import dev.oxcopy.agent.core.boot.Words;
import dev.oxcopy.agent.core.replacements.Service;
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
  public void place(ClassEdit owner) throws Unrecognized {
    redirectBoth(owner.method("lastIndexOf", "(II)I"), "lastIndexOf", "([BII)I", "");
  }

  @Override
  public Map<String, Integer> thresholds() {
    return Map.of("near", StringDefaults.nearFindLast(hasDowncalls()));
  }

  @Override
  public List<Object> answers() {
    List<Object> answers = new ArrayList<>();
    for (String text : samples(200)) {
      for (int ch : new int[] {'d', 'E', 'é', 'A', 'Ж', '#', -1, 0x10064}) {
        answers.addAll(List.of(text.lastIndexOf(ch), text.lastIndexOf(ch, 9)));
      }
    }
    return answers;
  }

  /**
   * Takes a string's own storage. Most searches end within a few chars, where even a guard would
   * show. So the hook starts with a plain loop like the JDK's, and has no guard but that loop's
   * end. Words come next, for {@link #near} bytes, and then Rust.
   */
  @SuppressWarnings("NonFinalStaticField")
  public abstract static class Hook extends Hooks {
    private static final int FIRST = StringDefaults.FIND_LAST_FROM;
    private static final int BLOCK = 32;

    static Hook worker;
    static int near = Integer.MAX_VALUE;

    @Hidden
    @ForceInline
    static int latin1(byte[] value, int ch, int at) {
      if (ch >>> Byte.SIZE != 0) {
        return -1;
      }
      int i = Math.min(at, value.length - 1);
      for (int stop = Math.max(i - FIRST, -1); i > stop; i--) {
        if (value[i] == (byte) ch) {
          return i;
        }
      }
      return i < 0 ? -1 : Jdk.Latin1.lastIndexOf(value, ch, i - skip(value, 0, ch, i));
    }

    @Hidden
    @ForceInline
    static int utf16(byte[] value, int ch, int at) {
      if (!Words.USABLE || ch >>> Character.SIZE != 0) {
        return Jdk.Utf16.lastIndexOf(value, ch, at);
      }
      int i = Math.min(at, (value.length >> 1) - 1);
      for (int stop = Math.max(i - FIRST, -1); i > stop; i--) {
        if (Jdk.Utf16.getChar(value, i) == ch) {
          return i;
        }
      }
      return i < 0 ? -1 : Jdk.Utf16.lastIndexOf(value, ch, i - skip(value, 1, ch, i));
    }

    /**
     * How many chars back from {@code at} are known to be others. {@code shift} turns chars into
     * bytes.
     */
    @Fallible
    private static int skip(byte[] value, int shift, int ch, int at) {
      long ones = shift == 0 ? 0x0101010101010101L : 0x0001000100010001L;
      long tops = ones << (shift == 0 ? 7 : 15);
      long sought = ch * ones;
      int start = (at + 1) << shift;
      int end = start;
      for (int far = start - near; Words.USABLE && end >= BLOCK; end -= BLOCK) {
        if (end <= far && end >= near) {
          end -= worker.count(value, shift == 0, (char) ch, (end >> shift) - 1) << shift;
          break;
        }
        long zeros =
            Words.zeros(Words.at(value, end - 32) ^ sought, ones)
                | Words.zeros(Words.at(value, end - 24) ^ sought, ones)
                | Words.zeros(Words.at(value, end - 16) ^ sought, ones)
                | Words.zeros(Words.at(value, end - 8) ^ sought, ones);
        if ((zeros & tops) != 0) {
          break;
        }
      }
      return (start - end) >> shift;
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
      if (!service.takes(at)) {
        return 0;
      }
      int found = StringOffload.lastIndexOf(value, latin1, c, at);
      int count = found == StringOffload.DECLINED ? 0 : at - found;
      service.meter().count(latin1 ? count : 2L * count);
      return count;
    }
  }
}
