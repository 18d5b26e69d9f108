package dev.oxcopy.internal.utf8;

import static dev.oxcopy.internal.utf8.StringOffload.DECLINED;

import dev.oxcopy.internal.config.Headroom;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The string methods of {@code NativeIntrinsics}: every length goes to Rust, and the JDK gets only
 * what Rust declines. It has no static initializer, as a call may come with no room to set up.
 */
public final class NativeStrings {
  private static final class SetUp implements Runnable {
    @Override
    public void run() {
      StringLinks.start();
    }
  }

  private NativeStrings() {}

  public static String toCase(String s, Locale locale, boolean upper) {
    require();
    String result = StringJobs.toCase(value(s), isLatin1(s), locale, upper);
    if (result == null) {
      return upper ? s.toUpperCase(locale) : s.toLowerCase(locale);
    }
    return result.isEmpty() ? s : result;
  }

  public static String replace(String s, char from, char to) {
    require();
    byte[] value = value(s);
    String result = from == to ? s : StringJobs.replace(value, isLatin1(s), from, to);
    // The JDK's error says that a longer string can't be UTF16.
    if (result == null && to > 0xFF && isLatin1(s) && value.length < Integer.MAX_VALUE / 2) {
      result =
          lastIndexOf(s, from, value.length) < 0 ? s : StringJobs.replaceWidening(value, from, to);
    }
    if (result == null) {
      return s.replace(from, to);
    }
    return result.isEmpty() ? s : result;
  }

  public static boolean equalsIgnoreCase(String s, @Nullable String other) {
    require();
    int length = s.length();
    if (other == null || other.length() != length) {
      return false;
    }
    boolean latin1 = isLatin1(s) && isLatin1(other);
    int verdict =
        StringJobs.equalsIgnoreCase(value(s, latin1), 0, value(other, latin1), 0, length, latin1);
    return verdict == DECLINED ? s.equalsIgnoreCase(other) : verdict == 1;
  }

  public static int indexOf(String s, String part, int from) {
    require();
    int start = Math.min(Math.max(from, 0), s.length());
    int found = part.isEmpty() ? start : StringJobs.indexOf(value(s), isLatin1(s), part, start);
    return found == DECLINED ? s.indexOf(part, from) : found;
  }

  /** A code point of two chars is found by its second, which is the rarer. */
  public static int lastIndexOf(String s, int ch, int from) {
    require();
    boolean latin1 = isLatin1(s);
    if (from < 0 || ch < 0 || ch > (latin1 ? 0xFF : Character.MAX_CODE_POINT)) {
      return -1;
    }
    int lead = Character.charCount(ch) - 1;
    char last = lead == 0 ? (char) ch : Character.lowSurrogate(ch);
    int at = Math.min(from, s.length() - 1 - lead) + lead;
    while (true) {
      at = StringJobs.lastIndexOf(value(s), latin1, last, at);
      if (at < lead) {
        return at == DECLINED ? s.lastIndexOf(ch, from) : -1;
      } else if (lead == 0 || s.charAt(--at) == Character.highSurrogate(ch)) {
        return at;
      }
    }
  }

  private static void require() {
    if (!StringLinks.ready) {
      Headroom.lendStack(new SetUp());
      StringLinks.start();
    }
  }

  private static boolean isLatin1(String s) {
    return Strings.STORAGE.isLatin1(Objects.requireNonNull(s));
  }

  private static byte[] value(String s) {
    return Strings.STORAGE.value(Objects.requireNonNull(s));
  }

  private static byte[] value(String s, boolean latin1) {
    return isLatin1(s) == latin1 ? value(s) : Strings.widen(value(s));
  }
}
