package dev.oxcopy.internal.graph.layout;

import org.jspecify.annotations.Nullable;

/**
 * What only native code can find out about classes and objects. A {@code counter} is {@link
 * Geometry#allocationCounter}.
 */
final class GraphNatives {
  private GraphNatives() {}

  /** The JDK's own {@code MethodHandles.Lookup}. Only {@link Handles} may ask for it. */
  static native Object trustedLookup();

  /** How many fields a linked class declares. This and the next four take JVMTI. */
  static native int fieldCount(Class<?> type);

  static native String fieldName(Class<?> type, int index);

  static native String fieldDescriptor(Class<?> type, int index);

  static native int fieldModifiers(Class<?> type, int index);

  /** The {@code Field}, or null if its type can't be loaded. */
  static native @Nullable Object reflectField(Class<?> type, int index);

  /** Whether an initialized class has a {@code finalize} method that does something. */
  static native boolean finalizes(Class<?> type);

  /** The size of this one object, by JVMTI. */
  static native long objectSize(Object object);

  /** The size that all instances of the sample's class have. */
  static native long instanceSize(Object sample, @Nullable Class<?> counter);

  /** A {@code long[]}: the alignment, a reference's size, and each kind of array's base. */
  static native Object geometry(@Nullable Class<?> counter);

  /** What the code in a class file does, or null. The file is a {@code byte[]} of this length. */
  static native @Nullable String codeFacts(Object file, int length);

  /** Whether JVMTI has been opened, so that using it costs nothing more. */
  static native boolean hasJvmti();
}
