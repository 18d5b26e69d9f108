package dev.oxcopy.internal.graph;

/**
 * The natives that make copies. The rule of {@link ShapeNatives} holds here too.
 *
 * <p>They write final fields and check no type. So a {@code copy} must be an object that has not
 * been handed out, and a value must be known to fit its field.
 */
final class CopyNatives {
  private CopyNatives() {}

  /** A new instance with the fields that the route keeps, and zero in the rest. */
  static native Object duplicate(Object original, long route);

  /** Sets up to four of the route's followed fields, from the one at {@code first}. */
  static native void link(
      Object copy, long route, int first, Object a, Object b, Object c, Object d);

  /** Runs {@code Reference}'s constructor on a duplicate of a weak or soft reference. */
  static native void constructReference(Object copy, Object referent);

  /** The bits of a primitive field. */
  static native long bits(long shape, int index, Object object);

  static native void set(long shape, int index, Object copy, Object value);

  /** Gives a field of {@code copy} the value that it has in {@code from}. */
  static native void transfer(long shape, int index, Object from, Object copy);

  /** Whether the class has a {@code finalize} method that does something. */
  static native boolean finalizes(Class<?> type);

  /** An {@code Object[]} of what the class's {@code static final} fields hold. */
  static native Object constants(Class<?> type);
}
