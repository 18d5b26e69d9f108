package dev.oxcopy.internal.graph.layout;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A field as its class declares it. Unlike a {@link Slot}, it keeps the class alive.
 *
 * @param field null if the field's type can't be loaded
 */
record Declared(String name, String descriptor, int modifiers, @Nullable Field field) {
  /**
   * All the fields that a class declares. This runs no static initializer. Reflection gives none if
   * the type of one is missing, and then JVMTI, which loads no type, is asked if that is allowed.
   */
  static List<Declared> by(Class<?> type, boolean mayOpenJvmti) {
    List<Declared> all = new ArrayList<>();
    try {
      for (Field field : Memory.declaredFields(type)) {
        String descriptor = field.getType().descriptorString();
        all.add(new Declared(field.getName(), descriptor, field.getModifiers(), field));
      }
    } catch (LinkageError missing) {
      try {
        for (int i = 0, count = mayOpenJvmti ? GraphNatives.fieldCount(type) : 0; i < count; i++) {
          all.add(
              new Declared(
                  GraphNatives.fieldName(type, i),
                  GraphNatives.fieldDescriptor(type, i),
                  GraphNatives.fieldModifiers(type, i),
                  (Field) GraphNatives.reflectField(type, i)));
        }
      } catch (UnsupportedOperationException unlinked) {
        missing.addSuppressed(unlinked);
        throw missing;
      }
    }
    return all;
  }

  boolean isStatic() {
    return Modifier.isStatic(modifiers);
  }
}
