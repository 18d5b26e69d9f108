package dev.oxcopy.internal.graph.layout;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Access to the private fields and methods of the JDK that are known by name. The JVM checks the
 * type of every holder and value that passes through these handles.
 */
public final class Handles {
  private static final WeakTable<Map<String, VarHandle>> FIELDS = new WeakTable<>();

  private Handles() {}

  /** A field that a class of the JDK declares or inherits. It may be written even if final. */
  public static VarHandle field(Class<?> type, String name) {
    Map<String, VarHandle> known = FIELDS.get(type);
    known = known != null ? known : FIELDS.keep(type, new ConcurrentHashMap<>());
    VarHandle handle = known.get(name);
    if (handle == null) {

      Shape shape = Shape.ofClass(type);
      Slot slot = shape.slot(name);
      try {
        if (slot == null || !Types.isJdk(type)) {
          throw new NoSuchFieldException(type.getName() + "." + name);
        }
        handle = lookup().findVarHandle(slot.declaredIn(type), name, slot.typeIn(type));
      } catch (ReflectiveOperationException e) {
        throw unknownJdk(e);
      }
      known.put(name, handle);
    }
    return handle;
  }

  /** The value of a field that the holder has from the JDK. */
  public static @Nullable Object get(Object holder, String name) {
    return field(Types.base(holder.getClass()), name).get(holder);
  }

  /** The same, or null if this release or this subclass has no such field. */
  public static @Nullable Object getIfAny(Object holder, String name) {
    return Shape.of(holder).slot(name) == null ? null : get(holder, name);
  }

  /** Sets a field that an unpublished object has from the JDK. */
  public static void set(Object holder, String name, @Nullable Object value) {
    field(Types.base(holder.getClass()), name).set(holder, value);
  }

  /** An instance method just as {@code declaring} has it, whatever a subclass overrides. */
  public static MethodHandle method(Class<?> declaring, String name, MethodType type) {
    try {
      return lookup().findSpecial(declaring, name, type, declaring);
    } catch (ReflectiveOperationException e) {
      throw unknownJdk(e);
    }
  }

  /** A constructor, with every reference type erased to {@code Object}. */
  public static MethodHandle constructor(Class<?> type, Class<?>... parameters) {
    try {
      MethodHandle handle = lookup().findConstructor(type, methodType(void.class, parameters));
      return handle.asType(handle.type().erase());
    } catch (ReflectiveOperationException e) {
      throw unknownJdk(e);
    }
  }

  /** A class of the JDK. The boot loader is asked, because the library's own may hide it. */
  public static Class<?> jdkClass(String name) {
    try {
      return Class.forName(name, false, null);
    } catch (ClassNotFoundException e) {
      throw unknownJdk(e);
    }
  }

  /** A handle declares {@code Throwable}, but those used here throw nothing that is checked. */
  public static RuntimeException unchecked(Throwable e) {
    if (e instanceof Error error) {
      throw error;
    }
    return e instanceof RuntimeException thrown ? thrown : new IllegalStateException(e);
  }

  static MethodHandles.Lookup lookup() {
    return (MethodHandles.Lookup) GraphNatives.trustedLookup();
  }

  static UnsupportedOperationException unknownJdk(Exception cause) {
    return new UnsupportedOperationException("oxcopy does not know this JDK: " + cause, cause);
  }
}
