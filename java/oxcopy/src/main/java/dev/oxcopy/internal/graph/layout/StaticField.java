package dev.oxcopy.internal.graph.layout;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A static field of a reference type. It keeps no class alive, and initializes none. */
public final class StaticField {
  private final WeakReference<Object> base;
  private final long offset;

  private StaticField(Field field) {
    base = new WeakReference<>(Memory.staticBase(field));
    offset = Memory.staticOffset(field);
  }

  /**
   * Those that a class declares and that pass a test.
   *
   * @param inGraph whether the graph has an instance of the class. Reflection fails on a class if
   *     the type of one field is missing, and only such a class is worth opening JVMTI for.
   */
  public static List<StaticField> of(Class<?> type, boolean inGraph, Predicate<Field> test) {
    List<Field> declared = new ArrayList<>();
    try {
      Collections.addAll(declared, Memory.declaredFields(type));
    } catch (LinkageError unreadable) {
      int count = inGraph && !type.isInterface() ? GraphNatives.fieldCount(type) : 0;
      for (int i = 0; i < count; i++) {
        declared.add((Field) GraphNatives.reflectField(type, i));
      }
    }
    List<StaticField> fields = new ArrayList<>();
    for (Field field : declared) {
      if (field != null
          && Modifier.isStatic(field.getModifiers())
          && !field.getType().isPrimitive()
          && test.test(field)) {
        Memory.requirePointer(field);
        fields.add(new StaticField(field));
      }
    }
    return fields;
  }

  /** What the field holds now, which is null until its class is initialized. */
  public @Nullable Object value() {
    Object holder = base.get();
    return holder == null ? null : Memory.getReference(holder, offset);
  }
}
