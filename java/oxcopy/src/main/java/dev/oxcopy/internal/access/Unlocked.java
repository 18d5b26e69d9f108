package dev.oxcopy.internal.access;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/**
 * Handles on private members of the JDK. Making one needs the native library.
 *
 * <p>JNI could reach the same members, but one such call takes as long as the JDK needs to encode
 * hundreds of ASCII chars. So JNI unlocks each once, and the JIT inlines the handle.
 *
 * <p>The class path ignores a module's exports, so a caller shows its own {@link Lookup} to prove
 * that it is part of oxcopy. It must keep the handle private.
 */
public final class Unlocked {
  private Unlocked() {}

  /** Reads a field. */
  public static MethodHandle getter(Lookup caller, Class<?> owner, String name) {
    requireInsider(caller);
    try {
      Field field = owner.getDeclaredField(name);
      AccessNatives.open(field);
      return MethodHandles.lookup().unreflectGetter(field);
    } catch (ReflectiveOperationException e) {
      throw missing(e);
    }
  }

  /** Calls a constructor. */
  public static MethodHandle constructor(Lookup caller, Class<?> owner, Class<?>... parameters) {
    requireInsider(caller);
    try {
      Constructor<?> constructor = owner.getDeclaredConstructor(parameters);
      AccessNatives.open(constructor);
      return MethodHandles.lookup().unreflectConstructor(constructor);
    } catch (ReflectiveOperationException e) {
      throw missing(e);
    }
  }

  /** Calls a method of a class of the JDK that has this name. */
  public static MethodHandle method(
      Lookup caller, String owner, String name, Class<?>... parameters) {
    requireInsider(caller);
    try {
      Method method = Class.forName(owner, true, null).getDeclaredMethod(name, parameters);
      AccessNatives.open(method);
      return MethodHandles.lookup().unreflect(method);
    } catch (ReflectiveOperationException e) {
      throw missing(e);
    }
  }

  /** A handle declares {@code Throwable}, but ours throw only what the JVM may at any call. */
  public static Error unchecked(Throwable e) {
    return e instanceof Error error ? error : new AssertionError(e);
  }

  static void requireInsider(Lookup caller) {
    String own = Unlocked.class.getPackageName();
    Class<?> type = caller.lookupClass();
    if ((caller.lookupModes() & Lookup.ORIGINAL) == 0
        || type.getClassLoader() != Unlocked.class.getClassLoader()
        || !type.getName().startsWith(own.substring(0, own.lastIndexOf('.') + 1))) {
      throw new IllegalCallerException(caller + " is no part of oxcopy");
    }
  }

  /** The one kind of error for which a second attempt is in vain. */
  static Error missing(Throwable cause) {
    Error error = new UnsatisfiedLinkError("this JDK's insides differ: " + cause);
    error.initCause(cause);
    return error;
  }
}
