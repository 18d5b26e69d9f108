package dev.oxcopy.internal.access;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Locale;

/**
 * Links critical downcalls: calls into Rust that reach heap arrays as HotSpot's own copy stubs do,
 * with no pin and no change of the thread's state. No safepoint can happen during one.
 *
 * <p>The API for them is final from JDK 22 and this jar is compiled for 17, so it is reached by
 * reflection. The handles that result cost nothing extra.
 */
public final class Downcalls {
  private static final String API = "java.lang.foreign.";
  private static final long PANICKED = AccessNatives.panickedCode();
  private static final long REFUSED = AccessNatives.refusedCode();

  private final MethodHandle function;

  private Downcalls(MethodHandle function) {
    this.function = function;
  }

  /**
   * Links the Rust function of this name. It returns a {@code long}.
   *
   * @param caller proof that the caller is part of oxcopy, as for {@link Unlocked}
   * @param parameters primitive types, with {@code Object} for each array
   * @throws UnsatisfiedLinkError if this JVM or the library has no such downcall
   */
  public static Downcalls link(MethodHandles.Lookup caller, String name, Class<?>... parameters) {
    return new Downcalls(handle(caller, name, false, parameters));
  }

  /**
   * Links a Rust function from {@code long} to {@code long} as a trivial downcall of JDK 21, which
   * is a critical one that takes no arrays.
   */
  public static MethodHandle linkTrivial(MethodHandles.Lookup caller, String name) {
    return handle(caller, name, true, long.class);
  }

  /**
   * A handle that takes arrays of these types, in order, where the function has its arrays. None
   * may be {@code boolean[]}, or null when called. Its result must go through {@link #checked}.
   */
  public MethodHandle taking(Class<?>... arrays) {
    MethodHandle[] filters = new MethodHandle[function.type().parameterCount()];
    try {
      for (int i = 0, next = 0; i < filters.length; i++) {
        Class<?> segment = function.type().parameterType(i);
        if (!segment.isPrimitive()) {
          filters[i] =
              MethodHandles.publicLookup()
                  .findStatic(segment, "ofArray", methodType(segment, arrays[next++]));
        }
      }
    } catch (ReflectiveOperationException e) {
      throw Unlocked.missing(e);
    }
    return MethodHandles.filterArguments(function, 0, filters);
  }

  /**
   * Returns a downcall's result.
   *
   * @throws InternalError if it panicked
   */
  public static long checked(long result) {
    if (result == PANICKED) {
      AccessNatives.throwPanic();
    }
    return result;
  }

  /** Whether a check failed. Nothing was then written, and the same call through JNI will throw. */
  public static boolean isRefusal(long result) {
    return checked(result) == REFUSED;
  }

  private static MethodHandle handle(
      MethodHandles.Lookup caller, String name, boolean trivial, Class<?>... parameters) {
    Unlocked.requireInsider(caller);
    try {
      Class<?> segment = api("MemorySegment");
      Class<?> layout = api("MemoryLayout");
      Class<?> descriptor = api("FunctionDescriptor");
      Class<?> option = api("Linker$Option");

      MethodType type = methodType(long.class);
      Object layouts = Array.newInstance(layout, parameters.length);
      for (int i = 0; i < parameters.length; i++) {
        type = type.appendParameterTypes(parameters[i].isPrimitive() ? parameters[i] : segment);
        Array.set(layouts, i, layoutOf(parameters[i]));
      }
      Object signature =
          descriptor
              .getMethod("of", layout, layouts.getClass())
              .invoke(null, layoutOf(long.class), layouts);
      Object options = Array.newInstance(option, 1);
      Array.set(
          options,
          0,
          trivial
              ? option.getMethod("isTrivial").invoke(null)
              : option.getMethod("critical", boolean.class).invoke(null, true));
      Object linker = api("Linker").getMethod("nativeLinker").invoke(null);
      if (linker.getClass().getName().endsWith(".FallbackLinker")) {
        throw new UnsupportedOperationException("this JVM makes its downcalls through JNI");
      }
      Method link;
      if (trivial) {
        // The public method prints a warning about native access, which 21 doesn't ask of JNI.
        Class<?> base = linker.getClass().getSuperclass();
        link = base.getDeclaredMethod("downcallHandle0", descriptor, options.getClass());
        AccessNatives.open(link);
      } else {
        link = api("Linker").getMethod("downcallHandle", descriptor, options.getClass());
      }
      long address = AccessNatives.downcall(name.concat(type.toMethodDescriptorString()));
      return ((MethodHandle) link.invoke(linker, signature, options))
          .bindTo(segment.getMethod("ofAddress", long.class).invoke(null, address));
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof Error error ? error : Unlocked.missing(e.getCause());
    } catch (ReflectiveOperationException | RuntimeException e) {
      throw Unlocked.missing(e);
    }
  }

  private static Object layoutOf(Class<?> type) throws ReflectiveOperationException {
    String name =
        type.isPrimitive() ? "JAVA_".concat(type.getName().toUpperCase(Locale.ROOT)) : "ADDRESS";
    return api("ValueLayout").getField(name).get(null);
  }

  private static Class<?> api(String name) throws ClassNotFoundException {
    return Class.forName(API.concat(name));
  }
}
