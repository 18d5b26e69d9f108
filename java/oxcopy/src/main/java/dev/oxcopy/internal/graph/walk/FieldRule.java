package dev.oxcopy.internal.graph.walk;

import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.util.Objects;
import java.util.function.Predicate;

/** Picks out fields. It is asked when a meter or copier first meets a class. */
public interface FieldRule {
  /** Whether the rule picks this field of the class {@code owner}. */
  boolean picks(Class<?> owner, Slot slot);

  /** The field in which the compiler keeps an inner-class instance's outer one. */
  static FieldRule outerInstances() {
    return (owner, slot) ->
        slot.name().startsWith("this$")
            && slot.name().length() > 5
            && Character.isDigit(slot.name().charAt(5));
  }

  /** A field whose type can't be loaded has no {@code Field}, and is not picked. */
  static FieldRule matching(Predicate<? super Field> test) {
    Objects.requireNonNull(test, "test");
    return (owner, slot) -> {
      Field field = slot.reflect(owner);
      return field != null && test.test(field);
    };
  }

  /** The fields that have the annotation. */
  static FieldRule annotated(Class<? extends Annotation> annotation) {
    return matching(field -> field.isAnnotationPresent(annotation));
  }

  /** The field that {@code name} means in {@code type}, in instances of that class. */
  static FieldRule named(Class<?> type, String name) {
    Class<?> declaring = declaring(type, name);
    return (owner, slot) ->
        slot.name().equals(name)
            && slot.declaredIn(owner) == declaring
            && type.isAssignableFrom(owner);
  }

  /** The nearest of {@code type} and its superclasses that declares this instance field. */
  static Class<?> declaring(Class<?> type, String name) {
    Objects.requireNonNull(type, "type");
    Objects.requireNonNull(name, "name");
    Slot nearest = null;
    for (Slot slot : Shape.ofClass(type).slots()) {
      nearest = slot.name().equals(name) ? slot : nearest;
    }
    if (nearest == null) {
      throw new IllegalArgumentException(type.getName() + " has no instance field named " + name);
    }
    return nearest.declaredIn(type);
  }
}
