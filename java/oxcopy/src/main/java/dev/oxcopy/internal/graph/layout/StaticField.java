package dev.oxcopy.internal.graph.layout;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.ArrayList;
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
    List<StaticField> fields = new ArrayList<>();
    for (Declared own : Declared.by(type, inGraph && !type.isInterface())) {
      Field field = own.isStatic() ? own.field() : null;
      if (field != null && !field.getType().isPrimitive() && test.test(field)) {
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
