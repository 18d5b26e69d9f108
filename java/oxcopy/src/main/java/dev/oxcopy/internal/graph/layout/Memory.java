package dev.oxcopy.internal.graph.layout;

import static dev.oxcopy.internal.graph.layout.Handles.jdkClass;
import static dev.oxcopy.internal.graph.layout.Handles.lookup;
import static dev.oxcopy.internal.graph.layout.Handles.method;
import static dev.oxcopy.internal.graph.layout.Handles.unchecked;
import static dev.oxcopy.internal.graph.layout.Handles.unknownJdk;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Access to any field by its offset, through the JDK's internal {@code Unsafe}.
 *
 * <p>JNI fetches the JDK's trusted {@code Lookup}, which makes the handles here and is not kept.
 * The handles are constants, so compiled code has a plain load or store, with the collector's
 * barriers, in place of each call. Offsets serve better than a handle for each field: they keep no
 * class alive, and need no code to be generated when a class is first met.
 *
 * <p><b>Nothing here checks a type.</b> Callers keep to three rules. An offset comes from the
 * {@link Shape} of the object's own class. Only a copy that has not been handed out is written. A
 * reference that is stored has the class of one that was read from the same field, or was checked
 * against the field's type.
 */
final class Memory {
  private static final Object UNSAFE = findUnsafe();

  private static final MethodHandle GET_REFERENCE =
      unsafe("getReference", Object.class, Object.class, long.class);
  private static final MethodHandle PUT_REFERENCE =
      unsafe("putReference", void.class, Object.class, long.class, Object.class);
  private static final MethodHandle GET_LONG =
      unsafe("getLong", long.class, Object.class, long.class);
  private static final MethodHandle PUT_LONG =
      unsafe("putLong", void.class, Object.class, long.class, long.class);
  private static final MethodHandle GET_INT = unsafe("getInt", int.class, Object.class, long.class);
  private static final MethodHandle PUT_INT =
      unsafe("putInt", void.class, Object.class, long.class, int.class);

  private static final MethodHandle PUT_BYTE =
      unsafe("putByte", void.class, Object.class, long.class, byte.class);
  private static final MethodHandle GET_LONG_VOLATILE =
      unsafe("getLongVolatile", long.class, Object.class, long.class);
  private static final MethodHandle SWAP_LONG =
      unsafe("compareAndSetLong", boolean.class, Object.class, long.class, long.class, long.class);
  private static final MethodHandle ALLOCATE =
      unsafe("allocateInstance", Object.class, Class.class);
  private static final MethodHandle UNINITIALIZED =
      unsafe("shouldBeInitialized", boolean.class, Class.class);
  private static final MethodHandle OFFSET = unsafe("objectFieldOffset", long.class, Field.class);
  private static final MethodHandle OFFSET_BY_NAME =
      unsafe("objectFieldOffset", long.class, Class.class, String.class);
  private static final MethodHandle STATIC_BASE =
      unsafe("staticFieldBase", Object.class, Field.class);
  private static final MethodHandle STATIC_OFFSET =
      unsafe("staticFieldOffset", long.class, Field.class);
  private static final MethodHandle DECLARED_FIELDS =
      method(Class.class, "getDeclaredFields0", methodType(Field[].class, boolean.class));
  private static final MethodHandle REFERENT =
      method(Reference.class, "get", methodType(Object.class));

  /** Not final, so that the JIT can't inline it. */
  private static MethodHandle identity = MethodHandles.identity(Object.class);

  private static final @Nullable MethodHandle IS_FLAT = findFlatTest();

  static final int REFERENCE_SIZE =
      (int) once(unsafe("arrayIndexScale", int.class, Class.class).bindTo(Object[].class));

  static {
    LayoutCheck.confirmJvm();
  }

  private Memory() {}

  /**
   * Returns its argument, hidden from escape analysis. C2 in JDK 25 crashes on a load at a variable
   * offset from a choice of objects, if one is new and does not escape (JDK-8379129). So a holder
   * must pass through here, unless it is in the heap already, as all that a walk has visited is.
   */
  static Object escaped(Object holder) {
    try {
      return (Object) identity.invokeExact(holder);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static @Nullable Object getReference(Object holder, long offset) {
    try {
      return (Object) GET_REFERENCE.invokeExact(holder, offset);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void putReference(Object holder, long offset, @Nullable Object value) {
    try {
      PUT_REFERENCE.invokeExact(holder, offset, value);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static long getLong(Object holder, long offset) {
    try {
      return (long) GET_LONG.invokeExact(holder, offset);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void putLong(Object holder, long offset, long value) {
    try {
      PUT_LONG.invokeExact(holder, offset, value);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static int getInt(Object holder, long offset) {
    try {
      return (int) GET_INT.invokeExact(holder, offset);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void putInt(Object holder, long offset, int value) {
    try {
      PUT_INT.invokeExact(holder, offset, value);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void putByte(Object holder, long offset, byte value) {
    try {
      PUT_BYTE.invokeExact(holder, offset, value);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static long getLongVolatile(Object holder, long offset) {
    try {
      return (long) GET_LONG_VOLATILE.invokeExact(holder, offset);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static boolean compareAndSetLong(Object holder, long offset, long expected, long value) {
    try {
      return (boolean) SWAP_LONG.invokeExact(holder, offset, expected, value);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** An instance whose fields are all zero. No constructor runs. */
  static Object allocate(Class<?> type) {
    // C2 crashes if it compiles the call below for an array class, even where that never runs.
    if (type.isArray()) {
      throw new IllegalArgumentException("an array has no blank instance");
    }
    try {
      return (Object) ALLOCATE.invokeExact(type);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Whether the class's static initializer has yet to finish, or has failed. */
  static boolean isUninitialized(Class<?> type) {
    try {
      return (boolean) UNINITIALIZED.invokeExact(type);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static long offset(Field field) {
    requirePointer(field);
    try {
      return (long) OFFSET.invokeExact(field);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static long offset(Class<?> declaring, String name) {
    try {
      return (long) OFFSET_BY_NAME.invokeExact(declaring, name);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static Object staticBase(Field field) {
    try {
      return (Object) STATIC_BASE.invokeExact(field);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static long staticOffset(Field field) {
    requirePointer(field);
    try {
      return (long) STATIC_OFFSET.invokeExact(field);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** All the fields that a class declares, those that reflection hides too. This links it. */
  static Field[] declaredFields(Class<?> type) {
    try {
      return (Field[]) DECLARED_FIELDS.invokeExact(type, false);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** A referent, read as the collector requires, and with no override of {@code get} run. */
  static @Nullable Object referent(Reference<?> reference) {
    try {
      return (Object) REFERENT.invokeExact(reference);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Refuses a field that a JVM with value classes stores flat. */
  private static void requirePointer(Field field) {
    try {
      if (IS_FLAT != null && (boolean) IS_FLAT.invokeExact(field)) {
        throw LayoutCheck.refusal("it stores " + field + " flat");
      }
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Null in a JVM that knows nothing of flat layouts. One that has no way to ask is refused. */
  private static @Nullable MethodHandle findFlatTest() {
    boolean flattens = false;
    for (Method method : UNSAFE.getClass().getDeclaredMethods()) {
      flattens |= method.getName().contains("Flat");
    }
    return flattens ? unsafe("isFlatField", boolean.class, Field.class) : null;
  }

  private static Object once(MethodHandle call) {
    try {
      return call.invoke();
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  private static Object findUnsafe() {
    Class<?> type = jdkClass("jdk.internal.misc.Unsafe");
    try {
      return once(lookup().findStatic(type, "getUnsafe", methodType(type)));
    } catch (ReflectiveOperationException e) {
      throw unknownJdk(e);
    }
  }

  private static MethodHandle unsafe(String name, Class<?> result, Class<?>... parameters) {
    return method(UNSAFE.getClass(), name, methodType(result, parameters)).bindTo(UNSAFE);
  }
}
