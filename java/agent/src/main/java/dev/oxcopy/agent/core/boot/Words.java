package dev.oxcopy.agent.core.boot;

import java.util.Objects;

/**
 * Reads eight bytes of an array at once, the first in the lowest bits. No public method does so for
 * chars, and for bytes a {@code VarHandle} would be slow until it is compiled.
 */
public final class Words {
  private static final long BYTES = base("BYTE", new byte[] {1, 0, 0, 0, 0, 0, 2, 0});
  private static final long CHARS = base("CHAR", new char[] {1, 0, 0, 2});

  /** False on a big-endian CPU, or if the JDK has changed. Nothing else here may then be called. */
  public static final boolean USABLE = BYTES > 0 && CHARS > 0;

  private Words() {}

  @ForceInline
  public static long at(byte[] bytes, int index) {
    long offset = BYTES + Objects.checkIndex(index, bytes.length - 7);
    return Jdk.Unsafe.getUnsafe().getLongUnaligned(bytes, offset);
  }

  @ForceInline
  public static long at(char[] chars, int index) {
    long offset = CHARS + 2L * Objects.checkIndex(index, chars.length - 3);
    return Jdk.Unsafe.getUnsafe().getLongUnaligned(chars, offset);
  }

  /**
   * Sets the top bit of the first lane that is below its lane of the limit, and of none before it.
   * The other bits mean nothing.
   */
  @ForceInline
  public static long below(long word, long limit) {
    return (word - limit) & ~word;
  }

  /** The offset of an array's first element, or 0 if the sample does not read as it should. */
  private static long base(String type, Object sample) {
    try {
      Object offset = Jdk.Unsafe.class.getField("ARRAY_" + type + "_BASE_OFFSET").get(null);
      long base = ((Number) offset).longValue();
      return Jdk.Unsafe.getUnsafe().getLongUnaligned(sample, base) == (2L << 48 | 1) ? base : 0;
    } catch (ReflectiveOperationException | IncompatibleClassChangeError e) {
      return 0;
    }
  }
}
