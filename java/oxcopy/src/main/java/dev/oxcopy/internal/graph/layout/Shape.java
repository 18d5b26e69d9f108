package dev.oxcopy.internal.graph.layout;

import dev.oxcopy.internal.config.Headroom;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A class's instance fields and size. It does not keep the class alive. */
public final class Shape {
  private static final WeakTable<Shape> CACHE = new WeakTable<>();

  private final WeakReference<Class<?>> type;
  private final List<Slot> slots;

  /** The field of a {@code Reference} that the collector clears, or null for other classes. */
  private final @Nullable Slot referent;

  /** Null unless this is the shape of an array, and one has been measured. */
  private @Nullable Elements elements;

  /** Whether each instance has a size of its own: a class holds its statics, a chunk a stack. */
  private final boolean varies;

  /** Of every instance, or 0 until one is weighed. Threads that race weigh twice. */
  private int size;

  /** The slots as reflection shows them. It only saves asking again while a plan is made. */
  private volatile WeakReference<List<Declared>> declared = new WeakReference<>(null);

  /** The bytes before an array's elements, those of each, and what its size is a multiple of. */
  private record Elements(int base, int width, int alignment) {}

  private Shape(Class<?> type) {
    this.type = new WeakReference<>(type);
    varies = type == Class.class || type.getName().equals("jdk.internal.vm.StackChunk");
    slots = type.isArray() ? List.of() : describe(type);
    referent = Reference.class.isAssignableFrom(type) ? slot("referent") : null;
  }

  private static List<Slot> describe(Class<?> type) {
    // Reflection may run the application's class loader. Static initializers of ours describe only
    // classes of the JDK, and must not be failed by a check for room.
    if (!Types.isJdk(type)) {
      Headroom.requireForReflection();
    }
    List<Slot> slots = new ArrayList<>();
    if (type.getSuperclass() != null) {
      for (Slot s : ofClass(type.getSuperclass()).slots) {
        slots.add(
            new Slot(
                s.index(), s.name(), s.descriptor(), s.modifiers(), s.depth() + 1, s.offset()));
      }
    }
    Set<String> names = new HashSet<>();
    for (Declared own : Declared.by(type, true)) {
      if (!names.add(own.name()) && own.field() == null && !own.isStatic()) {
        // A look-up by name would give the offset of the earlier field. Obfuscators do this.
        throw new UnsupportedOperationException(type + " has two fields named " + own.name());
      } else if (!own.isStatic()) {
        long offset =
            own.field() != null ? Memory.offset(own.field()) : Memory.offset(type, own.name());
        slots.add(new Slot(slots.size(), own.name(), own.descriptor(), own.modifiers(), 0, offset));
      }
    }
    LayoutCheck.confirmApart(type, slots);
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
  public @Nullable Slot slot(String name) {
    for (Slot slot : slots) {
      if (slot.name().equals(name)) {
        return slot;
      }
    }
    return null;
  }

  /** Whether this is the field that must be read with {@link #referent(Reference)}. */
  @SuppressWarnings("ReferenceEquality") // Each slot of a shape is one object.
  public boolean isReferent(Slot slot) {
    return slot == referent;
  }

  /** The size of an instance of this shape. */
  public long sizeOf(Object instance) {
    int known = size;
    if (known != 0) {
      return known;
    }
    Elements array = elements;
    if (array != null) {
      long end = array.base + (long) array.width * Array.getLength(instance);
      return (end + array.alignment - 1) & -array.alignment;
    }
    return weigh(instance);
  }

  private long weigh(Object instance) {
    Geometry geometry = Geometry.get();
    requireOwn(instance.getClass());
    if (instance.getClass().isArray()) {
      String element = instance.getClass().getComponentType().descriptorString();
      elements =
          new Elements(geometry.base(element), geometry.width(element), geometry.alignment());
      return sizeOf(instance);
    }
    if (varies) {
      return GraphNatives.objectSize(instance);
    }
    size = Math.toIntExact(GraphNatives.instanceSize(instance, Geometry.allocationCounter()));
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
            && !Memory.isUninitialized(owner)
            && !GraphNatives.finalizes(owner);
    return harmless ? weigh(Memory.allocate(owner)) : 0;
  }

  /** One of the slots that {@code owner}, the shape's class, declares itself. */
  @Nullable Field reflect(Class<?> owner, int index) {
    List<Declared> own = declared.get();
    if (own == null) {
      own = Declared.by(owner, true);
      own.removeIf(Declared::isStatic);
      declared = new WeakReference<>(own);
    }
    return own.get(own.size() - slots.size() + index).field();
  }

  /** The value of a reference field. */
  public @Nullable Object read(Object instance, Slot slot) {
    long offset = offsetIn(instance, slot);
    if (!slots.get(slot.index()).isReference()) {
      throw new IllegalArgumentException(slot.name() + " holds no reference");
    }
    return isReferent(slot)
        ? Shape.referent((Reference<?>) instance)
        : Memory.getReference(Memory.escaped(instance), offset);
  }

  /** What an instance's reference fields hold, less nulls and a referent. */
  public List<Object> references(Object instance) {
    List<Object> values = new ArrayList<>();
    for (Slot slot : slots) {
      Object value = slot.isReference() && !isReferent(slot) ? read(instance, slot) : null;
      if (value != null) {
        values.add(value);
      }
    }
    return values;
  }

  /** The value of an {@code int} field. */
  public int readInt(Object instance, Slot slot) {
    if (!slots.get(slot.index()).descriptor().equals("I")) {
      throw new IllegalArgumentException(slot.name() + " holds no int");
    }
    return Memory.getInt(Memory.escaped(instance), offsetIn(instance, slot));
  }

  /** A referent, read as the collector requires, and with no override of {@code get} run. */
  public static @Nullable Object referent(Reference<?> reference) {
    return Memory.referent(reference);
  }

  /** An instance whose fields are all zero. No constructor runs. */
  public static Object blank(Class<?> type) {
    return Memory.allocate(type);
  }

  /** Whether an initialized class has a {@code finalize} method that does something. */
  public static boolean finalizes(Class<?> type) {
    return GraphNatives.finalizes(type);
  }

  /** What the code in a class file does, as Rust writes it down, or null if it is unreadable. */
  public static @Nullable String codeFacts(byte[] file) {
    return GraphNatives.codeFacts(file, file.length);
  }

  /** The offset of one of this shape's slots, once the instance is checked to have it. */
  private long offsetIn(Object instance, Slot slot) {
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
