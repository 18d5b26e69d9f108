package dev.oxcopy.internal.utf8;

import static dev.oxcopy.internal.utf8.StringOffload.DECLINED;
import static dev.oxcopy.internal.utf8.StringOffload.UNCHANGED;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Has Rust do the whole of a string method, a slice at a time. A {@code value} is a string's own
 * array, and indexes count chars. Each method may decline, by null or {@link
 * StringOffload#DECLINED}, and the JDK must then do it.
 */
final class StringJobs {
  /** Of a longer part Rust finds only so many bytes, so that every slice holds several. */
  private static final int MOST_OF_PART = 512;

  /** These chars fit in any slice. */
  private static final int WIDENED_AT_ONCE = 2 << 10;

  private StringJobs() {}

  /** Declines a language or a char that has more rules than one char for another. */
  static @Nullable String toCase(byte[] value, boolean latin1, Locale locale, boolean upper) {
    String language = locale.getLanguage();
    return language.equals("tr") || language.equals("az") || language.equals("lt")
        ? null
        : change(upper ? StringOp.UPPER : StringOp.LOWER, value, latin1, 0);
  }

  /** The two chars must differ. Declines to widen a string, which the JDK does faster. */
  static @Nullable String replace(byte[] value, boolean latin1, char from, char to) {
    if (latin1 && from > 0xFF) {
      return UNCHANGED;
    } else if (latin1 && to > 0xFF) {
      int found = lastIndexOf(value, true, from, value.length - 1);
      return found == -1 ? UNCHANGED : null;
    }
    return change(StringOp.REPLACE, value, latin1, from | to << Character.SIZE);
  }

  /** Widens Latin1 a piece at a time, so as to need little more heap than the result. */
  static @Nullable String replaceWidening(byte[] latin1, char from, char to) {
    int job = StringOp.on(StringOp.REPLACE, false);
    byte[] result = new byte[2 * latin1.length];
    for (int at = 0; at < latin1.length; at += WIDENED_AT_ONCE) {
      int end = Math.min(at + WIDENED_AT_ONCE, latin1.length);
      byte[] piece = Strings.widen(Arrays.copyOfRange(latin1, at, end));
      int argument = from | to << Character.SIZE;
      if (StringSteps.change(job, piece, 0, piece.length, result, 2 * at, argument)
          == StringSteps.NONE) {
        return null;
      }
    }
    return Strings.adopt(result, false);
  }

  /** 1 or 0, for ranges of one form. Declines where they differ in a surrogate. */
  static int equalsIgnoreCase(byte[] a, int aFrom, byte[] b, int bFrom, int count, boolean latin1) {
    int shift = latin1 ? 0 : 1;
    int job = StringOp.on(StringOp.MISMATCH, latin1);
    for (int done = 0, slice = StringSteps.FIRST_SEARCH_SLICE; done < count; slice = next(slice)) {
      int bytes = Math.min((count - done) << shift, slice);
      long step =
          StringSteps.compare(
              job, a, (aFrom + done) << shift, bytes, b, (bFrom + done) << shift, bytes);
      if (step == StringSteps.NONE) {
        return DECLINED;
      }
      done += StringOp.offset(step) >> shift;
      if (StringOp.offset(step) < bytes) {
        char x = Strings.charAt(a, latin1, aFrom + done);
        char y = Strings.charAt(b, latin1, bFrom + done);
        int verdict = equalsIgnoreCase(x, y);
        if (verdict != 1) {
          return verdict;
        }
        CaseTables.teach(StringOp.LEARN_FOLDED, x);
        CaseTables.teach(StringOp.LEARN_FOLDED, y);
        done++;
      }
    }
    return 1;
  }

  /** The same for two chars that differ. */
  static int equalsIgnoreCase(char x, char y) {
    if (Character.isSurrogate(x) || Character.isSurrogate(y)) {
      return DECLINED;
    }
    return CaseTables.fold(x) == CaseTables.fold(y) ? 1 : 0;
  }

  /** The part is not empty, and {@code from} is not negative. */
  static int indexOf(byte[] value, boolean latin1, String part, int from) {
    boolean latin1Part = Strings.STORAGE.isLatin1(part);
    int shift = latin1 ? 0 : 1;
    if ((latin1 && !latin1Part) || part.length() > (value.length >> shift) - from) {
      return -1;
    }
    byte[] stored = Strings.STORAGE.value(part);
    byte[] bytes = latin1 == latin1Part ? stored : Strings.widen(stored);
    int head = Math.min(bytes.length, MOST_OF_PART);
    int end = value.length - (bytes.length - head);
    int job = StringOp.on(StringOp.FIND, latin1);
    int slice = StringSteps.FIRST_SEARCH_SLICE;
    for (int at = from << shift; end - at >= head; slice = next(slice)) {
      int length = Math.min(end - at, slice);
      long step = StringSteps.compare(job, value, at, length, bytes, 0, head);
      if (step == StringSteps.NONE) {
        return DECLINED;
      }
      boolean found = StringOp.offset(step) < length;
      at += found ? StringOp.offset(step) : length - head;
      if (found && Arrays.equals(value, at + head, at + bytes.length, bytes, head, bytes.length)) {
        return at >> shift;
      }
      at += 1 << shift;
    }
    return -1;
  }

  /** The char is one of this form, and {@code from} lies before the end. */
  static int lastIndexOf(byte[] value, boolean latin1, char c, int from) {
    int shift = latin1 ? 0 : 1;
    int job = StringOp.on(StringOp.FIND_LAST, latin1);
    int slice = StringSteps.FIRST_SEARCH_SLICE;
    for (int end = (from + 1) << shift; end > 0; slice = next(slice)) {
      int length = Math.min(end, slice);
      end -= length;
      long step = StringSteps.scan(job, value, end, length, c);
      if (StringOp.offset(step) < length) {
        return step == StringSteps.NONE ? DECLINED : (end + StringOp.offset(step)) >> shift;
      }
    }
    return -1;
  }

  /** Allocates only once something is known to change, as the JDK does. */
  private static @Nullable String change(int op, byte[] value, boolean latin1, int argument) {
    byte[] result = StringSteps.changeAtOnce(op, value, latin1, argument);
    if (result != null) {
      return result == value ? UNCHANGED : Strings.adopt(result, latin1);
    }
    int flags = pass(op, value, latin1, null, argument);
    if ((flags & (StringOp.STOPPED | StringOp.DIFFERS)) != StringOp.DIFFERS) {
      return (flags & StringOp.STOPPED) != 0 ? null : UNCHANGED;
    }
    result = new byte[value.length];
    flags = pass(op, value, latin1, result, argument);
    if ((flags & StringOp.STOPPED) != 0) {
      return null;
    }
    return StringOp.narrows(latin1, flags)
        ? Strings.adopt(lowBytes(result), true)
        : Strings.adopt(result, latin1);
  }

  private static byte[] lowBytes(byte[] utf16) {
    byte[] latin1 = new byte[utf16.length / 2];
    for (int i = 0; i < latin1.length; i++) {
      latin1[i] = (byte) Strings.charAt(utf16, false, i);
    }
    return latin1;
  }

  /** Gives the flags of the whole text. With no result, it only looks for a first change. */
  private static int pass(
      int op, byte[] value, boolean latin1, byte @Nullable [] result, int argument) {
    int job = StringOp.on(op, latin1);
    int flags = 0;
    for (int at = 0; at < value.length && (result != null || (flags & StringOp.DIFFERS) == 0); ) {
      int length = Math.min(value.length - at, StringSteps.SLICE);
      long step =
          result == null
              ? StringSteps.scan(job + StringOp.PROBE, value, at, length, argument)
              : StringSteps.change(job, value, at, length, result, at, argument);
      if (step == StringSteps.NONE) {
        return StringOp.STOPPED;
      }
      at += StringOp.offset(step);
      if ((StringOp.flags(step) & StringOp.STOPPED) != 0 && (latin1 || !teach(op, value, at / 2))) {
        return StringOp.STOPPED;
      }
      flags |= StringOp.flags(step) & ~StringOp.STOPPED;
    }
    return flags;
  }

  /** Whether the block that stopped a change of case had a char that was new to Rust. */
  private static boolean teach(int op, byte[] utf16, int from) {
    int learning = op == StringOp.UPPER ? StringOp.LEARN_UPPER : StringOp.LEARN_LOWER;
    boolean any = false;
    for (int i = from; i < Math.min(from + StringOp.BLOCK, utf16.length / 2); i++) {
      any |= CaseTables.teach(learning, Strings.charAt(utf16, false, i));
    }
    return any;
  }

  private static int next(int slice) {
    return Math.min(4 * slice, StringSteps.SLICE);
  }
}
