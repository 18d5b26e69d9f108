package dev.oxcopy.internal.utf8;

import dev.oxcopy.internal.access.StringStorage;
import dev.oxcopy.internal.access.Unlocked;
import java.lang.invoke.MethodHandle;
import java.nio.ByteOrder;

/** Takes strings apart and makes them, as the JDK's own coders do. It needs the native library. */
final class Strings {
  static final StringStorage STORAGE = Links.staged.storage;

  /** False under {@code -XX:-CompactStrings}, where every string is UTF16. */
  static final boolean COMPACT = Links.staged.compact;

  /** Bytes scanned between chances for a safepoint. */
  private static final int SCAN_SLICE = 1 << 20;

  private static final int LOW_BYTE = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? 0 : 1;

  private static final MethodHandle ADOPT = Links.staged.adopt;
  private static final MethodHandle HAS_NEGATIVES = Links.staged.hasNegatives;

  private Strings() {}

  /** Makes a string of {@code value} itself. Compact strings are UTF16 only if they must be. */
  static String adopt(byte[] value, boolean latin1) {
    try {
      return (String) ADOPT.invokeExact(value, (byte) (latin1 ? 0 : 1));
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
  }

  /** A char of a string's own array. */
  static char charAt(byte[] value, boolean latin1, int index) {
    int low = 2 * index + LOW_BYTE;
    return (char) (latin1 ? value[index] & 0xFF : (value[low] & 0xFF) | value[low ^ 1] << 8);
  }

  /** The same chars as UTF16. */
  static byte[] widen(byte[] latin1) {
    byte[] utf16 = new byte[2 * latin1.length];
    for (int i = 0; i < latin1.length; i++) {
      utf16[2 * i + LOW_BYTE] = latin1[i];
    }
    return utf16;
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
      throw Unlocked.unchecked(e);
    }
  }
}
