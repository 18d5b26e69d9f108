package dev.oxcopy.internal.graph;

/**
 * The natives that describe, weigh and read objects.
 *
 * <p>A {@code shape} or {@code route} is an address in Rust, which lives as long as its class does.
 * Pass one only with that class or an instance in hand: JNI checks no type.
 */
final class ShapeNatives {
  private ShapeNatives() {}

  /** Unless the class is {@code instantiated}, it must be linked, and JVMTI is taken. */
  static native long shape(Class<?> type, boolean instantiated);

  static native int fieldCount(long shape);

  static native String fieldName(long shape, int index);

  static native String fieldDescriptor(long shape, int index);

  /** How many superclasses up the field is declared. */
  static native int fieldDepth(long shape, int index);

  static native long fieldOffset(long shape, int index);

  /** The {@code Field}, or null if its type can't be loaded. */
  static native Object reflect(long shape, int index, Class<?> declaring);

  /** {@code uses} is a {@code byte[]} with the ordinal of a {@link Shape.Use} for each field. */
  static native long route(long shape, Object uses);

  static native Object reference(long shape, int index, Object object);

  /**
   * Stores the followed fields of up to four objects in the {@code Object[]} {@code out}, whose
   * places must be null, and returns the index after them. The first null object ends the list.
   */
  static native int read(
      Object out,
      int from,
      Object a,
      long routeA,
      Object b,
      long routeB,
      Object c,
      long routeC,
      Object d,
      long routeD);

  /** The size of this one object, by JVMTI. */
  static native long objectSize(Object object);

  /** The size that all instances of the sample's class have. */
  static native long instanceSize(Object sample);

  /** As above, or 0 if finding out would run code of the class. */
  static native long blankSize(Class<?> type);

  /** A {@code long[]}: the alignment, a reference's size, and each kind of array's base. */
  static native Object geometry();

  /** Lets the tests show which calls do without JVMTI. */
  static native boolean hasJvmti();

  /** Lets the tests show that the shapes of unloaded classes are freed. */
  static native int shapeCount();
}
