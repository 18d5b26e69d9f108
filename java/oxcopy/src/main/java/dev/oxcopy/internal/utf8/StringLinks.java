package dev.oxcopy.internal.utf8;

import dev.oxcopy.internal.access.Unlocked;
import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.load.Library;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sets up the string methods, in steps that can be tried again, as {@link Links} does. */
final class StringLinks {
  static @Nullable StringLinks staged;

  /** A stale false only sends one more call through {@link #start}. */
  static boolean ready;

  final MethodHandle boundedIndexOf =
      Unlocked.method(
          MethodHandles.lookup(),
          "java.lang.String",
          "indexOf",
          byte[].class,
          byte.class,
          int.class,
          String.class,
          int.class);

  /** Null if calls go through JNI. */
  final @Nullable MethodHandle downcall =
      Links.staged.bytes == null
          ? null
          : Links.link("string_step").taking(byte[].class, byte[].class);

  final boolean[] learnt = new boolean[CaseTables.GROUPS];

  private final Map<String, Integer> constants = new HashMap<>();

  private StringLinks() {
    for (String constant : Utf8Natives.stringConstants().split(",", -1)) {
      int equals = constant.indexOf('=');
      constants.put(constant.substring(0, equals), Integer.valueOf(constant.substring(equals + 1)));
    }
  }

  /**
   * Sets up all that a call can need.
   *
   * @throws UnsatisfiedLinkError if there is no library, or it differs from this JDK
   */
  static synchronized void start() {
    if (!ready) {
      Headroom.require();
      Library.require();
      Utf8Loops.link();
      Links.stage();
      if (staged == null) {
        staged = new StringLinks();
      }
      if (!passesSelfTest()) {
        throw new UnsatisfiedLinkError("the string methods failed their self-test on this JVM");
      }
      ready = true;
    }
  }

  int constant(String name) {
    return constants.get(name);
  }

  /** Checks Rust's own rules for Latin1 against this JDK, and takes every way into Rust once. */
  private static boolean passesSelfTest() {
    char[] all = new char[0x100];
    char[] lower = new char[all.length];
    char[] upper = new char[all.length];
    for (char c = 0; c < all.length; c++) {
      all[c] = "ßµÿ".indexOf(c) < 0 ? c : '?';
      lower[c] = Character.toLowerCase(all[c]);
      upper[c] = Character.toUpperCase(all[c]);
    }
    String wide = "Жук и жаба, ".repeat(4);
    return agrees(new String(all), new String(lower), new String(upper))
        && agrees(wide, "жук и жаба, ".repeat(4), "ЖУК И ЖАБА, ".repeat(4));
  }

  private static boolean agrees(String text, String lower, String upper) {
    byte[] value = Strings.STORAGE.value(text);
    boolean latin1 = Strings.STORAGE.isLatin1(text);
    int length = text.length();
    char middle = text.charAt(length / 2 + 1);
    String part = text.substring(length - 14);
    byte[] other = Strings.STORAGE.value(upper);
    return lower.equals(StringJobs.toCase(value, latin1, Locale.ROOT, false))
        && upper.equals(StringJobs.toCase(value, latin1, Locale.ROOT, true))
        && text.replace(middle, 'é').equals(StringJobs.replace(value, latin1, middle, 'é'))
        && StringOffload.equalsIgnoreCase(value, 0, other, 0, length, latin1) == 1
        && StringJobs.lastIndexOf(value, latin1, middle, length - 1) == text.lastIndexOf(middle)
        && StringJobs.indexOf(value, latin1, part, 1) == NearSearch.indexOf(text, length, part, 1)
        && NearSearch.lastIndexOf(value, latin1, middle, length - 1, length) > length / 2;
  }
}
