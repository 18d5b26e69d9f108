package dev.oxcopy.agent.core.boot;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's private classes, as far as the hooks call them. Each is renamed to the class that it
 * stands for. A hook goes in only where the JDK's own code makes the same call.
 */
public final class Jdk {
  private Jdk() {}

  /** {@code java.lang.StringLatin1}. */
  public static final class Latin1 {
    private Latin1() {}

    public static native String toLowerCase(String s, byte[] value, Locale locale);

    public static native String toUpperCase(String s, byte[] value, Locale locale);

    public static native @Nullable String replace(byte[] value, char from, char to);

    public static native boolean regionMatchesCI(byte[] a, int aAt, byte[] b, int bAt, int count);
  }

  /** {@code java.lang.StringUTF16}. */
  public static final class Utf16 {
    private Utf16() {}

    public static native String toLowerCase(String s, byte[] value, Locale locale);

    public static native String toUpperCase(String s, byte[] value, Locale locale);

    public static native @Nullable String replace(byte[] value, char from, char to);

    public static native boolean regionMatchesCI(byte[] a, int aAt, byte[] b, int bAt, int count);
  }
}
