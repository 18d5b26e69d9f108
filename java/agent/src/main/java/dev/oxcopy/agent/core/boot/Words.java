package dev.oxcopy.agent.core.boot;

import java.util.Objects;

/**
 * Reads eight bytes of an array at once, the first in the lowest bits. A {@code VarHandle} would be
 * slow until it is compiled, and costly to link.
 */
public final class Words {
  private static final long BASE = base();

  /** False on a big-endian CPU, or if the JDK has changed. Nothing else here may then be called. */
  public static final boolean USABLE = BASE > 0;

  private Words() {}

  @ForceInline
  public static long at(byte[] bytes, int index) {
    long offset = BASE + Objects.checkIndex(index, bytes.length - 7);
    return Jdk.Unsafe.getUnsafe().getLongUnaligned(bytes, offset);
  }

  /**
   * Sets the top bit of some lane if, and only if, a lane is zero. The other bits mean nothing.
   *
   * @param ones a word with 1 in each lane
   */
  @ForceInline
  public static long zeros(long word, long ones) {
    return (word - ones) & ~word;
  }

  /** The offset of an array's first element, or 0 if a sample does not read as it should. */
  private static long base() {
    try {
      Object offset = Jdk.Unsafe.class.getField("ARRAY_BYTE_BASE_OFFSET").get(null);
      long base = ((Number) offset).longValue();
      byte[] sample = {1, 0, 0, 0, 0, 0, 2, 0};
      long word = Jdk.Unsafe.getUnsafe().getLongUnaligned(sample, base);
      return word == (2L << 48 | 1) && Jdk.Utf16.getChar(sample, 3) == 2 ? base : 0;
    } catch (ReflectiveOperationException | IncompatibleClassChangeError e) {
      return 0;
    }
  }
}
