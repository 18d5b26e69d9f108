package dev.oxcopy.internal.graph;

/**
 * An instance field in a {@link Shape}. It names no class but by text, so it keeps none alive.
 *
 * @param depth how many superclasses up from the shape's class it is declared
 * @param offset for display only
 */
public record Slot(int index, String name, String descriptor, int depth, long offset) {
  boolean isReference() {
    return descriptor.length() > 1;
  }

  /** The class that declares the field, given the class of its shape. */
  public Class<?> declaredIn(Class<?> owner) {
    Class<?> type = owner;
    for (int i = 0; i < depth; i++) {
      type = type.getSuperclass();
    }
    return type;
  }
}
