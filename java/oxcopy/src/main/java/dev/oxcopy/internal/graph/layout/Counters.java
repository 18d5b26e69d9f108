package dev.oxcopy.internal.graph.layout;

import org.jspecify.annotations.Nullable;

/** The JVM's count of each thread's allocations, which {@code java.management} has. */
final class Counters {
  private Counters() {}

  /**
   * The class whose native method reads the count, or null in a runtime that lacks it. The boot
   * loader is asked, because the library's own may hide {@code sun.*}, as OSGi's do.
   */
  static @Nullable Class<?> allocationCounter() {
    try {
      // Its initializer loads the native library that the counter is in.
      Class.forName("java.lang.management.ManagementFactory", true, null);
      return Class.forName("sun.management.ThreadImpl", true, null);
    } catch (ClassNotFoundException | LinkageError absent) {
      return null;
    }
  }
}
