package dev.oxcopy.agent.core.boot;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's private classes, as far as the hooks call them. Each is renamed to the class that it
 * stands for. A hook goes in only where the JDK's own code makes the same call.
 */
public final class Jdk {
  private Jdk() {}

  /** {@code java.lang.String}. */
  public static final class Strings {
    private Strings() {}

    public static native int indexOf(byte[] value, byte coder, int count, String part, int from);
  }

  /** {@code java.lang.StringLatin1}. */
  public static final class Latin1 {
    private Latin1() {}

    public static native String toLowerCase(String s, byte[] value, Locale locale);

    public static native String toUpperCase(String s, byte[] value, Locale locale);

    public static native @Nullable String replace(byte[] value, char from, char to);

    public static native boolean regionMatchesCI(byte[] a, int aAt, byte[] b, int bAt, int count);

    public static native int lastIndexOf(byte[] value, int ch, int from);
  }

  /** {@code java.lang.StringUTF16}. */
  public static final class Utf16 {
    private Utf16() {}

    /** Checks no bounds. {@link Words} tries it out. */
    public static native char getChar(byte[] value, int index);

    public static native String toLowerCase(String s, byte[] value, Locale locale);

    public static native String toUpperCase(String s, byte[] value, Locale locale);

    public static native @Nullable String replace(byte[] value, char from, char to);

    public static native boolean regionMatchesCI(byte[] a, int aAt, byte[] b, int bAt, int count);

    public static native int lastIndexOf(byte[] value, int ch, int from);
  }

  /** {@code jdk.internal.misc.Unsafe}, which {@link Words} tries out before it relies on it. */
  public static final class Unsafe {
    private Unsafe() {}

    public static native Unsafe getUnsafe();

    public native long getLongUnaligned(Object array, long offset);
  }
}
