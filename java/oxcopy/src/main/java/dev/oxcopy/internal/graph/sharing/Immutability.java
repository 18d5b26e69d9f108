package dev.oxcopy.internal.graph.sharing;

import dev.oxcopy.internal.graph.layout.Fields;
import dev.oxcopy.internal.graph.layout.Fields.Use;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import java.lang.reflect.Array;
import java.util.AbstractList;
import java.util.AbstractMap;
import org.jspecify.annotations.Nullable;

/** Tells whether a class's own fields never change. What they hold still may. */
public final class Immutability {
  private Immutability() {}

  /**
   * The reference fields that hold an instance's state, or null if the class is mutable. A token
   * counts as mutable, since its identity is all that it is for.
   */
  public static @Nullable Fields state(Class<?> type) {
    if (type.isArray() || type == Object.class || ThreadLocal.class.isAssignableFrom(type)) {
      return null;
    }

    for (Slot slot : Shape.ofClass(type).slots()) {
      if (!slot.isFinal() && !isCache(slot.declaredIn(type), slot)) {
        return null;
      }
    }
    return new Fields(Shape.ofClass(type), slot -> slot.isFinal() ? Use.FOLLOW : Use.SKIP);
  }

  /** Whether a field only remembers what the object's other fields decide. */
  private static boolean isCache(Class<?> declaring, Slot slot) {
    if (Types.isJdk(declaring)) {
      return declaring == AbstractList.class
          || declaring == AbstractMap.class
          || declaring.getName().startsWith("java.util.Collections$Singleton");
    }
    return ClassCode.of(declaring).names(ClassCode.Kind.CACHE, slot.name());
  }

  /** Whether this is a plain {@code Object}, an empty array or a {@code ThreadLocal}. */
  public static boolean isToken(Object object) {
    Class<?> type = object.getClass();
    return type.isArray()
        ? Array.getLength(object) == 0
        : type == Object.class || object instanceof ThreadLocal;
  }
}
