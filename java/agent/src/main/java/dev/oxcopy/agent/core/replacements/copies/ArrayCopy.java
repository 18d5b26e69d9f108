package dev.oxcopy.agent.core.replacements.copies;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.agent.core.boot.Fallible;
import dev.oxcopy.agent.core.boot.ForceInline;
import dev.oxcopy.agent.core.boot.Hidden;
import dev.oxcopy.agent.core.boot.Hooks;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.internal.config.Threshold;
import java.lang.reflect.Array;
import java.util.List;
import java.util.function.BiFunction;

/** Big, valid copies between two primitive arrays. */
public final class ArrayCopy extends Copies {
  public ArrayCopy() {
    super("System.arraycopy", "1 MiB or more between primitive arrays");
  }

  @Override
  public List<String> replacedCalls() {
    return List.of("arraycopy");
  }

  /** As {@link Copies#bytes}, and 0 for a copy that is not valid. */
  static long bytes(Service service, Object src, int srcPos, Object dest, int destPos, int count) {
    long bytes = bytes(service, src, count);
    return bytes == 0
            || dest == null
            || dest.getClass() != src.getClass()
            || !fits(src, srcPos, count)
            || !fits(dest, destPos, count)
            // A copy that overwrites its own source could not be made again.
            || (src == dest && Math.abs(srcPos - destPos) < count)
        ? 0
        : bytes;
  }

  private static boolean fits(Object array, int position, int count) {
    return position >= 0 && position <= Array.getLength(array) - count;
  }

  static final class Sample implements BiFunction<long[], long[], long[]> {
    @Override
    public long[] apply(long[] source, long[] target) {
      System.arraycopy(source, 3, target, 5, source.length - 7);
      return target;
    }
  }

  /** False declines. */
  @SuppressWarnings("NonFinalStaticField")
  public abstract static class Hook extends Hooks {
    static Hook worker;
    static int anyFrom = Integer.MAX_VALUE;

    @Hidden
    @ForceInline
    public static void arraycopy(Object src, int srcPos, Object dest, int destPos, int count) {
      if (count < anyFrom || !call(src, srcPos, dest, destPos, count)) {
        System.arraycopy(src, srcPos, dest, destPos, count);
      }
    }

    @Fallible
    private static boolean call(Object src, int srcPos, Object dest, int destPos, int count) {
      return worker.copy(src, srcPos, dest, destPos, count);
    }

    protected abstract boolean copy(Object src, int srcPos, Object dest, int destPos, int count);
  }

  static final class Worker extends Hook {
    private final Service service;

    Worker(Service service) {
      this.service = service;
    }

    @Override
    protected boolean copy(Object src, int srcPos, Object dest, int destPos, int count) {
      long bytes = bytes(service, src, srcPos, dest, destPos, count);
      if (bytes > 0 && service.takes(bytes)) {
        Intrinsics.arraycopy(src, srcPos, dest, destPos, count);
        service.meter().count(bytes);
      } else if (bytes > 0 && service.comparison != null && service.isOpen()) {
        System.arraycopy(src, srcPos, dest, destPos, count);
      } else {
        return false;
      }
      CopySites.copied(service, bytes, Threshold.NATIVE_FROM);
      return true;
    }
  }
}
