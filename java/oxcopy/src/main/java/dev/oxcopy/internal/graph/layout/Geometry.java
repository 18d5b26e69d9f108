package dev.oxcopy.internal.graph.layout;

import dev.oxcopy.internal.config.Headroom;
import org.jspecify.annotations.Nullable;

/** How this JVM sizes references and arrays, as Rust measured it. */
public final class Geometry {
  /** The descriptors of the primitives, in the order of Rust's {@code Kind}. */
  private static final String PRIMITIVES = "ZBCSIFJD";

  /** Set on first use, so that a failure can be retried. Threads that race measure twice. */
  private static @Nullable Geometry current;

  private final long[] numbers = (long[]) GraphNatives.geometry(allocationCounter());

  private Geometry() {}

  /**
   * The class whose native method counts a thread's allocations, or null in a runtime that lacks
   * it. The boot loader is asked, because the library's own may hide {@code sun.*}, as OSGi's do.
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

  public static Geometry get() {
    Geometry geometry = current;
    if (geometry == null) {
      Headroom.lendStack(Geometry::measure);
      geometry = measure();
    }
    return geometry;
  }

  private static Geometry measure() {
    Geometry geometry = current;
    if (geometry == null) {
      Headroom.require(); // The first measure initializes classes of java.management.
      geometry = new Geometry();
      current = geometry;
    }
    return geometry;
  }

  public int alignment() {
    return (int) numbers[0];
  }

  public int referenceSize() {
    return (int) numbers[1];
  }

  /**
   * The bytes before an instance's first field. That offsets count bytes from the object's start is
   * true of HotSpot but not promised, so this checks two of them against the measured sizes.
   */
  public int headerSize() {
    long header = Shape.of((byte) 0).slots().get(0).offset();
    long wide = Shape.of(0L).slots().get(0).offset();
    long slack = base("B") - Integer.BYTES - header;
    if ((slack != 0 && slack != 4) || wide != ((header + 7) & -8)) {
      throw new UnsupportedOperationException("this JVM does not tell where its fields lie");
    }
    return (int) header;
  }

  /** The bytes of a field or element of this descriptor. */
  public int width(String descriptor) {
    return width(descriptor, referenceSize());
  }

  static int width(String descriptor, int referenceSize) {
    int kind = PRIMITIVES.indexOf(descriptor.charAt(0));
    return kind < 0 ? referenceSize : 1 << (kind / 2);
  }

  /** The offset of element 0 in an array whose elements have this descriptor. */
  public int base(String descriptor) {
    int kind = PRIMITIVES.indexOf(descriptor.charAt(0));
    return (int) numbers[2 + (kind < 0 ? PRIMITIVES.length() : kind)];
  }

  public long align(long bytes) {
    return (bytes + numbers[0] - 1) & -numbers[0];
  }
}
