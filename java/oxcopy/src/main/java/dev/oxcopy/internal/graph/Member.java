package dev.oxcopy.internal.graph;

import java.lang.reflect.Field;

/** One field, for access by itself. Every access checks that the object has it. */
record Member(Shape shape, Slot slot) {
  /** The field of this name that is declared highest up, which no subclass can shadow. */
  static Member named(Object sample, String name) {
    Shape shape = Shape.of(sample);
    for (Slot slot : shape.slots()) {
      if (slot.name().equals(name)) {
        return new Member(shape, slot);
      }
    }
    throw new UnsupportedOperationException(
        "oxcopy does not know this JDK's " + sample.getClass().getName() + ": no field " + name);
  }

  Object get(Object instance) {
    return shape.read(instance, slot);
  }

  long bits(Object instance) {
    return CopyNatives.bits(shape.addressFor(instance), slot.index(), instance);
  }

  /** The field's type, or null if that can't be loaded. {@code owner} is the shape's class. */
  Class<?> type(Class<?> owner) {
    Field field = shape.reflect(owner, slot);
    return field == null ? null : field.getType();
  }

  /** Stores a value in an unpublished object, if it fits the field. */
  void set(Object copy, Object value) {
    CopyNatives.set(shape.addressFor(copy), slot.index(), copy, type(copy.getClass()).cast(value));
  }

  /** Gives the field of an unpublished object the value that it has in {@code from}. */
  void transfer(Object from, Object copy) {
    shape.addressFor(from);
    CopyNatives.transfer(shape.addressFor(copy), slot.index(), from, copy);
  }
}
