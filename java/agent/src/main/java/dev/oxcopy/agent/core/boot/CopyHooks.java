package dev.oxcopy.agent.core.boot;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What a rewritten call site calls in place of the JDK's method of the same name. A copy that is
 * small, declined or failed is made by that method, so every exception is the JDK's own.
 */
@SuppressWarnings("StaticAssignmentOfThrowable")
public final class CopyHooks {
  /** Copies of fewer elements stay in the JDK. */
  @SuppressWarnings("NonFinalStaticField")
  static int copyFrom = Integer.MAX_VALUE;

  private CopyHooks() {}

  @Hidden
  @ForceInline
  public static void arraycopy(Object src, int srcPos, Object dest, int destPos, int length) {
    if (length < copyFrom || !copied(src, srcPos, dest, destPos, length)) {
      System.arraycopy(src, srcPos, dest, destPos, length);
    }
  }

  @Hidden
  @ForceInline
  public static boolean[] copyOf(boolean[] original, int length) {
    Object copy = length < copyFrom ? null : copy(original, 0, length);
    return copy == null ? Arrays.copyOf(original, length) : (boolean[]) copy;
  }

  @Hidden
  @ForceInline
  public static byte[] copyOf(byte[] original, int length) {
    Object copy = length < copyFrom ? null : copy(original, 0, length);
    return copy == null ? Arrays.copyOf(original, length) : (byte[]) copy;
  }

  @Hidden
  @ForceInline
  public static char[] copyOf(char[] original, int length) {
    Object copy = length < copyFrom ? null : copy(original, 0, length);
    return copy == null ? Arrays.copyOf(original, length) : (char[]) copy;
  }

  @Hidden
  @ForceInline
  public static short[] copyOf(short[] original, int length) {
    Object copy = length < copyFrom ? null : copy(original, 0, length);
    return copy == null ? Arrays.copyOf(original, length) : (short[]) copy;
  }

  @Hidden
  @ForceInline
  public static int[] copyOf(int[] original, int length) {
    Object copy = length < copyFrom ? null : copy(original, 0, length);
    return copy == null ? Arrays.copyOf(original, length) : (int[]) copy;
  }

  @Hidden
  @ForceInline
  public static long[] copyOf(long[] original, int length) {
    Object copy = length < copyFrom ? null : copy(original, 0, length);
    return copy == null ? Arrays.copyOf(original, length) : (long[]) copy;
  }

  @Hidden
  @ForceInline
  public static float[] copyOf(float[] original, int length) {
    Object copy = length < copyFrom ? null : copy(original, 0, length);
    return copy == null ? Arrays.copyOf(original, length) : (float[]) copy;
  }

  @Hidden
  @ForceInline
  public static double[] copyOf(double[] original, int length) {
    Object copy = length < copyFrom ? null : copy(original, 0, length);
    return copy == null ? Arrays.copyOf(original, length) : (double[]) copy;
  }

  @Hidden
  @ForceInline
  public static boolean[] copyOfRange(boolean[] original, int from, int to) {
    Object copy = to - from < copyFrom ? null : copy(original, from, to);
    return copy == null ? Arrays.copyOfRange(original, from, to) : (boolean[]) copy;
  }

  @Hidden
  @ForceInline
  public static byte[] copyOfRange(byte[] original, int from, int to) {
    Object copy = to - from < copyFrom ? null : copy(original, from, to);
    return copy == null ? Arrays.copyOfRange(original, from, to) : (byte[]) copy;
  }

  @Hidden
  @ForceInline
  public static char[] copyOfRange(char[] original, int from, int to) {
    Object copy = to - from < copyFrom ? null : copy(original, from, to);
    return copy == null ? Arrays.copyOfRange(original, from, to) : (char[]) copy;
  }

  @Hidden
  @ForceInline
  public static short[] copyOfRange(short[] original, int from, int to) {
    Object copy = to - from < copyFrom ? null : copy(original, from, to);
    return copy == null ? Arrays.copyOfRange(original, from, to) : (short[]) copy;
  }

  @Hidden
  @ForceInline
  public static int[] copyOfRange(int[] original, int from, int to) {
    Object copy = to - from < copyFrom ? null : copy(original, from, to);
    return copy == null ? Arrays.copyOfRange(original, from, to) : (int[]) copy;
  }

  @Hidden
  @ForceInline
  public static long[] copyOfRange(long[] original, int from, int to) {
    Object copy = to - from < copyFrom ? null : copy(original, from, to);
    return copy == null ? Arrays.copyOfRange(original, from, to) : (long[]) copy;
  }

  @Hidden
  @ForceInline
  public static float[] copyOfRange(float[] original, int from, int to) {
    Object copy = to - from < copyFrom ? null : copy(original, from, to);
    return copy == null ? Arrays.copyOfRange(original, from, to) : (float[]) copy;
  }

  @Hidden
  @ForceInline
  public static double[] copyOfRange(double[] original, int from, int to) {
    Object copy = to - from < copyFrom ? null : copy(original, from, to);
    return copy == null ? Arrays.copyOfRange(original, from, to) : (double[]) copy;
  }

  @DontInline
  private static boolean copied(Object src, int srcPos, Object dest, int destPos, int length) {
    try {
      return Port.instance.arraycopy(src, srcPos, dest, destPos, length);
    } catch (VirtualMachineError | LinkageError | RuntimeException e) {
      Port.failure = e;
      try {
        Port.instance.failed(e);
      } catch (VirtualMachineError again) {
        // The agent tells of it at exit.
      }
      return false;
    }
  }

  @DontInline
  private static @Nullable Object copy(Object original, int from, int to) {
    try {
      return Port.instance.copyOfRange(original, from, to);
    } catch (VirtualMachineError | LinkageError | RuntimeException e) {
      Port.failure = e;
      try {
        Port.instance.failed(e);
      } catch (VirtualMachineError again) {
        // The agent tells of it at exit.
      }
      return null;
    }
  }
}
