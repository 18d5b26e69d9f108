package dev.oxcopy.internal.graph;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** One field, for access outside the hot loops. Every access checks that the object has it. */
record Member(Shape shape, Slot slot) {
  /** The field of this name that is declared highest up, which no subclass can shadow. */
  static Member named(Object sample, String name) {
    return of(sample.getClass(), name);
  }

  /** As {@link #named}, given a class. */
  static Member of(Class<?> type, String name) {
    Shape shape = Shape.ofClass(type);
    Slot slot = shape.slot(name);
    if (slot == null) {
      throw new UnsupportedOperationException(
          "oxcopy does not know this version of " + type.getName() + ": no field " + name);
    }
    return new Member(shape, slot);
  }

  /** The offset, once the field is checked to have a descriptor that starts with {@code kind}. */
  long offset(char kind) {
    if (slot.descriptor().charAt(0) != kind) {
      throw new UnsupportedOperationException(slot + " does not have the expected type");
    }
    return slot.offset();
  }

  @Nullable Object get(Object instance) {
    return shape.read(instance, slot);
  }

  /** The bits of a {@code boolean}, {@code byte}, {@code int}, {@code float} or {@code long}. */
  long bits(Object instance) {
    long offset = shape.offsetIn(instance, slot);
    Object holder = Unlocked.escaped(instance);
    return switch (slot.descriptor()) {
      case "Z", "B" -> Unlocked.getByte(holder, offset);
      case "I", "F" -> Unlocked.getInt(holder, offset);
      case "J" -> Unlocked.getLong(holder, offset);
      default -> throw new UnsupportedOperationException("can't read the bits of " + slot);
    };
  }

  /** Stores in an unpublished object what {@link #bits} would read. */
  void setBits(Object copy, long bits) {
    long offset = shape.offsetIn(copy, slot);
    switch (slot.descriptor()) {
      case "Z", "B" -> Unlocked.putByte(copy, offset, (byte) bits);
      case "I", "F" -> Unlocked.putInt(copy, offset, (int) bits);
      case "J" -> Unlocked.putLong(copy, offset, bits);
      default -> throw new UnsupportedOperationException("can't write the bits of " + slot);
    }
  }

  /** The field's type, or null if that can't be loaded. {@code owner} is the shape's class. */
  @Nullable Class<?> type(Class<?> owner) {
    Field field = shape.reflect(owner, slot);
    return field == null ? null : field.getType();
  }

  /** Stores a reference in an unpublished object of the shape's class, if it fits the field. */
  void set(Object copy, Object value) {
    Class<?> type = type(copy.getClass());
    if (type == null || !type.isInstance(value)) {
      throw new ClassCastException(value.getClass().getTypeName() + " does not fit " + slot);
    }
    Unlocked.putReference(copy, shape.offsetIn(copy, slot), value);
  }

  /** Gives the field of an unpublished object the value that it has in {@code from}. */
  void transfer(Object from, Object copy) {
    if (slot.isReference()) {
      Unlocked.putReference(copy, shape.offsetIn(copy, slot), get(from));
    } else {
      setBits(copy, bits(from));
    }
  }
}
