package dev.oxcopy.internal.graph;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A class's instance fields and size. It does not keep the class alive. */
public final class Shape {
  private static final ClassCache<Shape> CACHE = new ClassCache<>();

  private final WeakReference<Class<?>> type;
  private final List<Slot> slots;

  /** The field of a {@code Reference} that the collector clears, or null for other classes. */
  private final @Nullable Slot referent;

  /** For an array, the bytes before the elements and of each. Otherwise 0. */
  private final int base;

  private final int width;
  private final int alignment;

  /** Whether each instance has a size of its own: a class holds its statics, a chunk a stack. */
  private final boolean varies;

  /** Of every instance, or 0 until one is weighed. Threads that race weigh twice. */
  private int size;

  /** The slots as reflection shows them. It only saves asking again while a plan is made. */
  private WeakReference<List<Declared>> declared = new WeakReference<>(null);

  private Shape(Class<?> type) {
    this.type = new WeakReference<>(type);
    varies = type == Class.class || type.getName().equals("jdk.internal.vm.StackChunk");
    String element = type.isArray() ? type.getComponentType().descriptorString() : null;
    base = element == null ? 0 : Geometry.get().base(element);
    width = element == null ? 0 : Geometry.get().width(element);
    alignment = element == null ? 0 : Geometry.get().alignment();
    slots = element == null ? describe(type) : List.of();
    referent = Reference.class.isAssignableFrom(type) ? slot("referent") : null;
  }

  private static List<Slot> describe(Class<?> type) {
    List<Slot> slots = new ArrayList<>();
    if (type.getSuperclass() != null) {
      for (Slot s : ofClass(type.getSuperclass()).slots) {
        slots.add(
            new Slot(
                s.index(), s.name(), s.descriptor(), s.modifiers(), s.depth() + 1, s.offset()));
      }
    }
    for (Declared own : Declared.by(type)) {
      slots.add(
          new Slot(slots.size(), own.name(), own.descriptor(), own.modifiers(), 0, own.offset()));
    }
    return List.copyOf(slots);
  }

  /** The shape of the object's class. */
  public static Shape of(Object instance) {
    return ofClass(instance.getClass());
  }

  /** The shape of a class that may have no instance yet. This runs no static initializer. */
  public static Shape ofClass(Class<?> type) {
    Shape shape = CACHE.get(type);
    return shape != null ? shape : CACHE.keep(type, new Shape(type));
  }

  /** The instance fields, those of superclasses first. */
  public List<Slot> slots() {
    return slots;
  }

  /** The field of this name that is declared highest up, which no subclass can shadow, or null. */
  @Nullable Slot slot(String name) {
    for (Slot slot : slots) {
      if (slot.name().equals(name)) {
        return slot;
      }
    }
    return null;
  }

  /** Whether this is the field that must be read with {@link Unlocked#referent}. */
  @SuppressWarnings("ReferenceEquality") // Each slot of a shape is one object.
  boolean isReferent(Slot slot) {
    return slot == referent;
  }

  /** The bytes of each element, if this is the shape of an array. */
  int elementSize() {
    return width;
  }

  /** The size of an instance of this shape. */
  public long sizeOf(Object instance) {
    int known = size;
    if (known != 0) {
      return known;
    }
    if (width != 0) {
      return (base + (long) width * Array.getLength(instance) + alignment - 1) & -alignment;
    }
    return weigh(instance);
  }

  private long weigh(Object instance) {
    if (varies) {
      return GraphNatives.objectSize(instance);
    }
    requireOwn(instance.getClass());
    size = Math.toIntExact(GraphNatives.instanceSize(instance, Counters.allocationCounter()));
    return size;
  }

  /** The size of every instance, or 0 if they vary or finding out would run the class's code. */
  public long sizeWithNoInstance(Class<?> owner) {
    requireOwn(owner);
    if (varies || size != 0) {
      return size;
    }
    boolean harmless =
        !Modifier.isAbstract(owner.getModifiers())
            && !Unlocked.isUninitialized(owner)
            && !GraphNatives.finalizes(owner);
    return harmless ? weigh(Unlocked.allocate(owner)) : 0;
  }

  /** The field as reflection shows it, or null if its type can't be loaded. */
  @Nullable Field reflect(Class<?> owner, Slot slot) {
    requireOwn(owner);
    if (slot.depth() > 0) {
      Class<?> declaring = slot.declaredIn(owner);
      Shape above = ofClass(declaring);
      return above.reflect(declaring, above.slots.get(slot.index()));
    }
    List<Declared> own = declared.get();
    if (own == null) {
      own = Declared.by(owner);
      declared = new WeakReference<>(own);
    }
    for (Declared field : own) {
      if (field.offset() == slot.offset()) {
        return field.field();
      }
    }
    throw new IllegalArgumentException(owner + " has no " + slot);
  }

  /** The value of a reference field. */
  @Nullable Object read(Object instance, Slot slot) {
    long offset = offsetIn(instance, slot);
    if (!slot.isReference()) {
      throw new IllegalArgumentException(slot.name() + " holds no reference");
    }
    return isReferent(slot)
        ? Unlocked.referent((Reference<?>) instance)
        : Unlocked.getReference(Unlocked.escaped(instance), offset);
  }

  /** The offset of one of this shape's slots, once the instance is checked to have it. */
  long offsetIn(Object instance, Slot slot) {
    Class<?> own = type.get();
    if (own == null || !own.isInstance(instance)) {
      throw new IllegalArgumentException("not the shape of " + instance.getClass());
    }
    return slots.get(slot.index()).offset();
  }

  private void requireOwn(Class<?> owner) {
    if (!type.refersTo(owner)) {
      throw new IllegalArgumentException("not the shape of " + owner);
    }
  }
}
