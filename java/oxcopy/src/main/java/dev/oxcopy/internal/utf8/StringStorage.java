package dev.oxcopy.internal.utf8;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;

/**
 * The bytes inside a string, at the price of a field load. Using it needs the native library.
 *
 * <p>JNI could reach the same members, but one such call takes as long as the JDK needs to encode
 * hundreds of ASCII chars. So JNI unlocks them once, and the JIT inlines the handles.
 */
final class StringStorage {
  /** Bytes scanned between chances for a safepoint. */
  private static final int SCAN_SLICE = 1 << 20;

  private static final MethodHandle VALUE;
  private static final MethodHandle CODER;
  private static final MethodHandle ADOPT;
  private static final MethodHandle HAS_NEGATIVES;

  static {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    try {
      VALUE = lookup.unreflectGetter(open(String.class.getDeclaredField("value")));
      CODER = lookup.unreflectGetter(open(String.class.getDeclaredField("coder")));
      ADOPT =
          lookup.unreflectConstructor(
              open(String.class.getDeclaredConstructor(byte[].class, byte.class)));
      Class<?> coding = Class.forName("java.lang.StringCoding");
      HAS_NEGATIVES =
          lookup.unreflect(
              open(coding.getDeclaredMethod("hasNegatives", byte[].class, int.class, int.class)));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JDK's strings differ: " + e, e);
    }
  }

  /** False under {@code -XX:-CompactStrings}, where every string is UTF16. */
  static final boolean COMPACT = isLatin1("a");

  private StringStorage() {}

  /** The string's own array, which must never be written or let out. */
  static byte[] value(String s) {
    try {
      return (byte[]) VALUE.invokeExact(s);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static boolean isLatin1(String s) {
    try {
      return (byte) CODER.invokeExact(s) == 0;
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Makes a string of {@code value} itself. Compact strings are UTF16 only if they must be. */
  static String adopt(byte[] value, boolean latin1) {
    try {
      return (String) ADOPT.invokeExact(value, (byte) (latin1 ? 0 : 1));
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** The JDK's own vectorized scan. It checks no bounds. */
  static boolean isAscii(byte[] bytes, int from, int to) {
    try {
      for (; to - from > SCAN_SLICE; from += SCAN_SLICE) {
        if ((boolean) HAS_NEGATIVES.invokeExact(bytes, from, SCAN_SLICE)) {
          return false;
        }
      }
      return !(boolean) HAS_NEGATIVES.invokeExact(bytes, from, to - from);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  private static <T extends AccessibleObject> T open(T member) {
    Utf8Natives.open(member);
    return member;
  }

  /** A handle declares {@code Throwable}, but these throw only what the JVM may at any call. */
  private static Error unchecked(Throwable e) {
    return e instanceof Error error ? error : new AssertionError(e);
  }
}
