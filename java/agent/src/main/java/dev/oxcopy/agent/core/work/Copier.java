package dev.oxcopy.agent.core.work;

import dev.oxcopy.Intrinsics;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * Makes and counts the big, valid copies of primitive arrays, and declines all others. An error may
 * stop a copy partway, and the JDK then makes it again from the start.
 */
public final class Copier {
  /** No smaller copy gains on any machine. */
  public static final int BIG_BYTES = 1 << 20;

  private final Meter arraycopies = new Meter();
  private final Meter newArrays = new Meter();
  private final @Nullable CopyCensus census;

  /** With a census, the JDK makes the copies and the census notes where they come from. */
  public Copier(@Nullable CopyCensus census) {
    this.census = census;
  }

  public Meter arraycopies() {
    return arraycopies;
  }

  /** Of {@code copyOf} and {@code copyOfRange}. */
  public Meter newArrays() {
    return newArrays;
  }

  public boolean arraycopy(Object src, int srcPos, Object dest, int destPos, int count) {
    long bytes = (long) count * width(src);
    if (bytes < BIG_BYTES
        || dest == null
        || dest.getClass() != src.getClass()
        || !fits(src, srcPos, count)
        || !fits(dest, destPos, count)
        // A copy that overwrites its own source could not be made again.
        || (src == dest && Math.abs(srcPos - destPos) < count)) {
      return false;
    }
    if (census != null) {
      census.add(false, bytes);
    }
    long begun = arraycopies.begin(count);
    if (census != null) {
      System.arraycopy(src, srcPos, dest, destPos, count);
    } else {
      Intrinsics.arraycopy(src, srcPos, dest, destPos, count);
    }
    arraycopies.end(begun, count, bytes);
    return true;
  }

  public @Nullable Object copyOfRange(Object original, int from, int to) {
    if (original == null || from < 0 || to < from) {
      return null;
    }
    int count = Math.min(to, Array.getLength(original)) - from;
    long bytes = (long) count * width(original);
    if (bytes < BIG_BYTES) {
      return null;
    }
    if (census != null) {
      census.add(true, bytes);
    }
    long begun = newArrays.begin(count);
    Object copy;
    if (census != null) {
      copy = Array.newInstance(original.getClass().getComponentType(), to - from);
      System.arraycopy(original, from, copy, 0, count);
    } else {
      copy = routed(original, from, to);
    }
    newArrays.end(begun, count, bytes);
    return copy;
  }

  private static Object routed(Object original, int from, int to) {
    if (original instanceof byte[] array) {
      return Intrinsics.copyOfRange(array, from, to);
    } else if (original instanceof char[] array) {
      return Intrinsics.copyOfRange(array, from, to);
    } else if (original instanceof short[] array) {
      return Intrinsics.copyOfRange(array, from, to);
    } else if (original instanceof int[] array) {
      return Intrinsics.copyOfRange(array, from, to);
    } else if (original instanceof long[] array) {
      return Intrinsics.copyOfRange(array, from, to);
    } else if (original instanceof float[] array) {
      return Intrinsics.copyOfRange(array, from, to);
    } else if (original instanceof double[] array) {
      return Intrinsics.copyOfRange(array, from, to);
    }
    return Intrinsics.copyOfRange((boolean[]) original, from, to);
  }

  /** The bytes of an element, or 0 for anything but a primitive array. */
  private static int width(Object array) {
    if (array instanceof byte[] || array instanceof boolean[]) {
      return 1;
    } else if (array instanceof char[] || array instanceof short[]) {
      return 2;
    } else if (array instanceof int[] || array instanceof float[]) {
      return 4;
    }
    return array instanceof long[] || array instanceof double[] ? 8 : 0;
  }

  private static boolean fits(Object array, int position, int count) {
    return position >= 0 && position <= Array.getLength(array) - count;
  }
}
