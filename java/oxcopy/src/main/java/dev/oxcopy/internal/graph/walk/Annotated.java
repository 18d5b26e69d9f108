package dev.oxcopy.internal.graph.walk;

import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.graph.layout.Types;
import java.lang.annotation.Annotation;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.Set;
import java.util.function.Predicate;

/** Picks out classes by an annotation. */
public final class Annotated {
  private Annotated() {}

  /**
   * A test for the classes that have the annotation, or extend or implement a type that has it.
   *
   * @throws IllegalArgumentException if the annotation is not kept at run time, so that the test
   *     could never pass
   */
  public static Predicate<Class<?>> classes(Class<? extends Annotation> annotation) {
    Headroom.require(); // The first annotation initializes dozens of classes.
    Retention retention = annotation.getAnnotation(Retention.class);
    if (retention == null || retention.value() != RetentionPolicy.RUNTIME) {
      throw new IllegalArgumentException(
          annotation.getName() + " can't be seen at run time; it needs @Retention(RUNTIME)");
    }
    return type -> {
      Set<Class<?>> marked = Types.supertypes(type);
      marked.removeIf(at -> !at.isAnnotationPresent(annotation));
      return !marked.isEmpty();
    };
  }
}
