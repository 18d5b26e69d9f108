package dev.oxcopy.internal.graph.layout;

import java.lang.reflect.Modifier;

/**
 * An instance field in a {@link Shape}. It names classes only by text, so it keeps none alive.
 *
 * @param index its position in the shape
 * @param depth how many superclasses up from the shape's class it is declared
 * @param offset its distance in bytes from the start of an instance
 */
public record Slot(
    int index, String name, String descriptor, int modifiers, int depth, long offset) {
  public boolean isReference() {
    return descriptor.length() > 1;
  }

  public boolean isFinal() {
    return Modifier.isFinal(modifiers);
  }

  /** Whether the field's type is {@code Object}, as that of a type parameter is. */
  public boolean isErased() {
    return descriptor.equals("Ljava/lang/Object;");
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
