package dev.oxcopy.internal.graph.layout;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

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

  /** The field as reflection shows it, or null if its type can't be loaded. */
  public @Nullable Field reflect(Class<?> owner) {
    Class<?> declaring = declaredIn(owner);
    return Shape.ofClass(declaring).reflect(declaring, index);
  }

  /** The field's type, or null if that can't be loaded. */
  public @Nullable Class<?> typeIn(Class<?> owner) {
    Field field = reflect(owner);
    return field == null ? null : field.getType();
  }

  /** Whether the JDK declares the field. */
  public boolean isJdkIn(Class<?> owner) {
    return Types.isJdk(declaredIn(owner));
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
