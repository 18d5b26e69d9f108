package dev.oxcopy.internal.graph.layout;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An instance field as its class declares it. Unlike a {@link Slot}, it keeps the class alive.
 *
 * @param field null if the field's type can't be loaded
 */
record Declared(String name, String descriptor, int modifiers, long offset, @Nullable Field field) {
  /** The instance fields that a class declares. This runs no static initializer. */
  static List<Declared> by(Class<?> type) {
    try {
      return byReflection(type);
    } catch (NoClassDefFoundError missing) {
      try {
        return byJvmti(type);
      } catch (UnsupportedOperationException unlinked) {
        missing.addSuppressed(unlinked);
        throw missing;
      }
    }
  }

  private static List<Declared> byReflection(Class<?> type) {
    List<Declared> all = new ArrayList<>();
    for (Field field : Memory.declaredFields(type)) {
      int modifiers = field.getModifiers();
      if (!Modifier.isStatic(modifiers)) {
        Memory.requirePointer(field);
        String descriptor = field.getType().descriptorString();
        all.add(new Declared(field.getName(), descriptor, modifiers, Memory.offset(field), field));
      }
    }
    return all;
  }

  /** Reflection gives no field of a class if the type of one is missing. JVMTI loads no type. */
  private static List<Declared> byJvmti(Class<?> type) {
    List<Declared> all = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (int i = 0, count = GraphNatives.fieldCount(type); i < count; i++) {
      String name = GraphNatives.fieldName(type, i);
      int modifiers = GraphNatives.fieldModifiers(type, i);
      boolean unique = names.add(name);
      if (!Modifier.isStatic(modifiers)) {
        Field field = (Field) GraphNatives.reflectField(type, i);
        if (field == null && !unique) {
          // A look-up by name would give the offset of the earlier field. Obfuscators do this.
          throw new UnsupportedOperationException(type + " has two fields named " + name);
        }
        if (field != null) {
          Memory.requirePointer(field);
        }
        long offset = field != null ? Memory.offset(field) : Memory.offset(type, name);
        all.add(
            new Declared(name, GraphNatives.fieldDescriptor(type, i), modifiers, offset, field));
      }
    }
    return all;
  }
}
