package dev.oxcopy.internal.graph;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** Two counters that the JVM keeps for {@code java.management}, which a runtime may lack. */
final class Counters {
  /** What {@link #initializedClasses} gives if the JVM does not count. */
  static final long UNKNOWN = -1;

  private Counters() {}

  /** The class whose native method tells how many bytes a thread has allocated, or null. */
  static @Nullable Class<?> allocationCounter() {
    return managementClass("sun.management.ThreadImpl");
  }

  /** How many classes have begun to be initialized, or {@link #UNKNOWN}. */
  static long initializedClasses() {
    try {
      return Initialized.COUNT == null ? UNKNOWN : (long) Initialized.COUNT.invokeExact();
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
  }

  private static final class Initialized {
    static final @Nullable MethodHandle COUNT = find();

    private static @Nullable MethodHandle find() {
      Class<?> type = managementClass("sun.management.VMManagementImpl");
      return type == null
          ? null
          : Unlocked.method(type, "getInitializedClassCount", methodType(long.class))
              .bindTo(Unlocked.allocate(type));
    }
  }

  /** The boot loader is asked, because the library's own may hide {@code sun.*}, as OSGi's do. */
  private static @Nullable Class<?> managementClass(String name) {
    try {
      // Its initializer loads the native library that the counters are in.
      Class.forName("java.lang.management.ManagementFactory", true, null);
      return Class.forName(name, true, null);
    } catch (ClassNotFoundException | LinkageError absent) {
      return null;
    }
  }
}
