package dev.oxcopy.internal.graph;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** A class's fields and size, as Rust found them. It does not keep the class alive. */
public final class Shape {
  private static final ClassCache<Shape> CACHE = new ClassCache<>();

  /** What a walk does with a field. The order matches Rust's {@code Use}. */
  enum Use {
    /** It is never read. A copy has null or zero there. */
    SKIP,
    /** Its value is handed to the walk. For references only. */
    FOLLOW,
    /** A copy gets the same value, which the walk never sees. */
    KEEP
  }

  private final WeakReference<Class<?>> type;
  private final long address;
  private final List<Slot> slots;

  /** For an array, the bytes before the elements and of each. Otherwise 0. */
  private final int base;

  private final int width;

  /** Whether each instance has a size of its own: a class holds its statics, a chunk a stack. */
  private final boolean varies;

  /** Of every instance, or 0 until one is weighed. A race only weighs twice. */
  private int size;

  private Shape(Class<?> type, boolean instantiated) {
    this.type = new WeakReference<>(type);
    varies = type == Class.class || type.getName().equals("jdk.internal.vm.StackChunk");
    if (type.isArray()) {
      String element = type.getComponentType().descriptorString();
      base = Geometry.get().base(element);
      width = Geometry.get().width(element);
      address = 0;
      slots = List.of();
    } else {
      base = 0;
      width = 0;
      address = ShapeNatives.shape(type, instantiated);
      try {
        slots = describe(address);
      } finally {
        Reference.reachabilityFence(type);
      }
    }
  }

  private static List<Slot> describe(long address) {
    List<Slot> slots = new ArrayList<>();
    for (int i = 0, count = ShapeNatives.fieldCount(address); i < count; i++) {
      String name = ShapeNatives.fieldName(address, i);
      String descriptor = ShapeNatives.fieldDescriptor(address, i);
      int depth = ShapeNatives.fieldDepth(address, i);
      slots.add(new Slot(i, name, descriptor, depth, ShapeNatives.fieldOffset(address, i)));
    }
    return List.copyOf(slots);
  }

  /** The shape of the object's class. */
  public static Shape of(Object instance) {
    Class<?> type = instance.getClass();
    Shape shape = CACHE.get(type);
    return shape != null ? shape : CACHE.keep(type, new Shape(type, true));
  }

  /** The shape of a class that may have no instance yet. This runs no static initializer. */
  @SuppressWarnings("ReturnValueIgnored")
  public static Shape ofClass(Class<?> type) {
    Shape shape = CACHE.get(type);
    if (shape != null) {
      return shape;
    }
    try {
      type.getDeclaredFields(); // Links the class, and then loads its fields' types.
    } catch (NoClassDefFoundError missing) {
      try {
        return CACHE.keep(type, new Shape(type, false));
      } catch (UnsupportedOperationException unlinked) {
        missing.addSuppressed(unlinked);
        throw missing;
      }
    }
    return CACHE.keep(type, new Shape(type, false));
  }

  /** The instance fields, those of superclasses first. */
  public List<Slot> slots() {
    return slots;
  }

  /** The size of an instance of this shape. */
  public long sizeOf(Object instance) {
    int known = size;
    if (known != 0) {
      return known;
    }
    if (width != 0) {
      return Geometry.get().align(base + (long) width * Array.getLength(instance));
    }
    return weigh(instance);
  }

  private long weigh(Object instance) {
    if (varies) {
      return ShapeNatives.objectSize(instance);
    }
    requireOwn(instance.getClass());
    size = Math.toIntExact(ShapeNatives.instanceSize(instance));
    return size;
  }

  /** The size of every instance, or 0 if they vary or finding out would run the class's code. */
  public long sizeWithNoInstance(Class<?> owner) {
    requireOwn(owner);
    return varies ? 0 : size != 0 ? size : ShapeNatives.blankSize(owner);
  }

  /** The field as reflection shows it, or null if its type can't be loaded. */
  Field reflect(Class<?> owner, Slot slot) {
    requireOwn(owner);
    int index = slot.index();
    return (Field) ShapeNatives.reflect(address, index, slots.get(index).declaredIn(owner));
  }

  /** The value of a reference field. */
  Object read(Object instance, Slot slot) {
    return ShapeNatives.reference(addressFor(instance), slot.index(), instance);
  }

  /** The route that puts each slot to its use. It lives as long as the class. */
  long route(Class<?> owner, List<Use> uses) {
    requireOwn(owner);
    byte[] codes = new byte[slots.size()];
    for (int i = 0; i < codes.length; i++) {
      codes[i] = code(uses.get(i));
    }
    try {
      return ShapeNatives.route(address, codes);
    } finally {
      Reference.reachabilityFence(owner);
    }
  }

  @SuppressWarnings("EnumOrdinal") // The ordinal is the code.
  private static byte code(Use use) {
    return (byte) use.ordinal();
  }

  /** The address of this shape in Rust, once the instance is checked to have its fields. */
  long addressFor(Object instance) {
    Class<?> own = type.get();
    requireOwn(own != null && own.isInstance(instance) ? own : instance.getClass());
    return address;
  }

  private void requireOwn(Class<?> owner) {
    if (!type.refersTo(owner) || address == 0) {
      throw new IllegalArgumentException("not the shape of " + owner);
    }
  }
}
