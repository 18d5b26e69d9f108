package dev.oxcopy.agent.core.replacements.copies;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.agent.core.boot.Fallible;
import dev.oxcopy.agent.core.boot.ForceInline;
import dev.oxcopy.agent.core.boot.Hidden;
import dev.oxcopy.agent.core.boot.Hooks;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.internal.config.Threshold;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Big copies of a primitive array into a new one. */
public final class CopyOf extends Copies {
  public CopyOf() {
    super("Arrays.copyOf", "1 MiB or more of a primitive array; also copyOfRange");
  }

  @Override
  public List<String> replacedCalls() {
    return List.of("copyOf", "copyOfRange");
  }

  /** How many elements come from the original, which is none if the range is not valid. */
  static int count(Object original, int from, int to) {
    return original == null || from < 0 || to < from
        ? 0
        : Math.min(to, Array.getLength(original)) - from;
  }

  static final class Sample implements BiFunction<long[], long[], long[]> {
    @Override
    public long[] apply(long[] source, long[] unused) {
      return Arrays.copyOf(Arrays.copyOfRange(source, 3, source.length + 2), source.length - 4);
    }
  }

  /** Null declines. */
  @SuppressWarnings("NonFinalStaticField")
  public abstract static class Hook extends Hooks {
    static Hook worker;
    static int anyFrom = Integer.MAX_VALUE;

    @Hidden
    @ForceInline
    public static boolean[] copyOf(boolean[] original, int length) {
      Object copy = length < anyFrom ? null : call(original, 0, length);
      return copy == null ? Arrays.copyOf(original, length) : (boolean[]) copy;
    }

    @Hidden
    @ForceInline
    public static byte[] copyOf(byte[] original, int length) {
      Object copy = length < anyFrom ? null : call(original, 0, length);
      return copy == null ? Arrays.copyOf(original, length) : (byte[]) copy;
    }

    @Hidden
    @ForceInline
    public static char[] copyOf(char[] original, int length) {
      Object copy = length < anyFrom ? null : call(original, 0, length);
      return copy == null ? Arrays.copyOf(original, length) : (char[]) copy;
    }

    @Hidden
    @ForceInline
    public static short[] copyOf(short[] original, int length) {
      Object copy = length < anyFrom ? null : call(original, 0, length);
      return copy == null ? Arrays.copyOf(original, length) : (short[]) copy;
    }

    @Hidden
    @ForceInline
    public static int[] copyOf(int[] original, int length) {
      Object copy = length < anyFrom ? null : call(original, 0, length);
      return copy == null ? Arrays.copyOf(original, length) : (int[]) copy;
    }

    @Hidden
    @ForceInline
    public static long[] copyOf(long[] original, int length) {
      Object copy = length < anyFrom ? null : call(original, 0, length);
      return copy == null ? Arrays.copyOf(original, length) : (long[]) copy;
    }

    @Hidden
    @ForceInline
    public static float[] copyOf(float[] original, int length) {
      Object copy = length < anyFrom ? null : call(original, 0, length);
      return copy == null ? Arrays.copyOf(original, length) : (float[]) copy;
    }

    @Hidden
    @ForceInline
    public static double[] copyOf(double[] original, int length) {
      Object copy = length < anyFrom ? null : call(original, 0, length);
      return copy == null ? Arrays.copyOf(original, length) : (double[]) copy;
    }

    @Hidden
    @ForceInline
    public static boolean[] copyOfRange(boolean[] original, int from, int to) {
      Object copy = to - from < anyFrom ? null : call(original, from, to);
      return copy == null ? Arrays.copyOfRange(original, from, to) : (boolean[]) copy;
    }

    @Hidden
    @ForceInline
    public static byte[] copyOfRange(byte[] original, int from, int to) {
      Object copy = to - from < anyFrom ? null : call(original, from, to);
      return copy == null ? Arrays.copyOfRange(original, from, to) : (byte[]) copy;
    }

    @Hidden
    @ForceInline
    public static char[] copyOfRange(char[] original, int from, int to) {
      Object copy = to - from < anyFrom ? null : call(original, from, to);
      return copy == null ? Arrays.copyOfRange(original, from, to) : (char[]) copy;
    }

    @Hidden
    @ForceInline
    public static short[] copyOfRange(short[] original, int from, int to) {
      Object copy = to - from < anyFrom ? null : call(original, from, to);
      return copy == null ? Arrays.copyOfRange(original, from, to) : (short[]) copy;
    }

    @Hidden
    @ForceInline
    public static int[] copyOfRange(int[] original, int from, int to) {
      Object copy = to - from < anyFrom ? null : call(original, from, to);
      return copy == null ? Arrays.copyOfRange(original, from, to) : (int[]) copy;
    }

    @Hidden
    @ForceInline
    public static long[] copyOfRange(long[] original, int from, int to) {
      Object copy = to - from < anyFrom ? null : call(original, from, to);
      return copy == null ? Arrays.copyOfRange(original, from, to) : (long[]) copy;
    }

    @Hidden
    @ForceInline
    public static float[] copyOfRange(float[] original, int from, int to) {
      Object copy = to - from < anyFrom ? null : call(original, from, to);
      return copy == null ? Arrays.copyOfRange(original, from, to) : (float[]) copy;
    }

    @Hidden
    @ForceInline
    public static double[] copyOfRange(double[] original, int from, int to) {
      Object copy = to - from < anyFrom ? null : call(original, from, to);
      return copy == null ? Arrays.copyOfRange(original, from, to) : (double[]) copy;
    }

    @Fallible
    private static @Nullable Object call(Object original, int from, int to) {
      return worker.copy(original, from, to);
    }

    protected abstract @Nullable Object copy(Object original, int from, int to);
  }

  static final class Worker extends Hook {
    private final Service service;

    Worker(Service service) {
      this.service = service;
    }

    @Override
    protected @Nullable Object copy(Object original, int from, int to) {
      int count = count(original, from, to);
      long bytes = bytes(service, original, count);
      boolean rust = bytes > 0 && service.takes(bytes);
      if (!rust && (bytes == 0 || service.comparison == null || !service.isOpen())) {
        return null;
      }
      Object copy = copy(original, from, to, rust);
      if (rust) {
        service.meter().count(bytes);
      }
      CopySites.copied(service, bytes, Threshold.COPY_OF_FROM);
      return copy;
    }

    private static Object copy(Object original, int from, int to, boolean rust) {
      if (original instanceof byte[] array) {
        return rust ? Intrinsics.copyOfRange(array, from, to) : Arrays.copyOfRange(array, from, to);
      } else if (original instanceof char[] array) {
        return rust ? Intrinsics.copyOfRange(array, from, to) : Arrays.copyOfRange(array, from, to);
      } else if (original instanceof short[] array) {
        return rust ? Intrinsics.copyOfRange(array, from, to) : Arrays.copyOfRange(array, from, to);
      } else if (original instanceof int[] array) {
        return rust ? Intrinsics.copyOfRange(array, from, to) : Arrays.copyOfRange(array, from, to);
      } else if (original instanceof long[] array) {
        return rust ? Intrinsics.copyOfRange(array, from, to) : Arrays.copyOfRange(array, from, to);
      } else if (original instanceof float[] array) {
        return rust ? Intrinsics.copyOfRange(array, from, to) : Arrays.copyOfRange(array, from, to);
      } else if (original instanceof double[] array) {
        return rust ? Intrinsics.copyOfRange(array, from, to) : Arrays.copyOfRange(array, from, to);
      }
      boolean[] array = (boolean[]) original;
      return rust ? Intrinsics.copyOfRange(array, from, to) : Arrays.copyOfRange(array, from, to);
    }
  }
}
