package dev.oxcopy.internal.graph.sharing;

import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.Formatter;
import java.util.List;
import java.util.Scanner;
import java.util.Set;
import java.util.Timer;
import java.util.concurrent.ExecutorService;
import java.util.function.Predicate;
import java.util.stream.BaseStream;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/**
 * Why the instances of a class must not be duplicated.
 *
 * @param part whether the object that holds this one is the true owner, and the one to share
 */
public record Resource(String reason, boolean part) {
  public static final Resource HELD_LOCK = new Resource("it is a lock that is held", true);

  private static final List<Class<?>> THREADS =
      List.of(Thread.class, ThreadGroup.class, ExecutorService.class, Timer.class, Cleaner.class);

  private static final List<Class<?>> HANDLES =
      List.of(
          FileInputStream.class,
          FileOutputStream.class,
          Process.class,
          Inflater.class,
          Deflater.class);

  /** Closeable, but judged by what they hold: they may be over a string or an array. */
  private static final List<Class<?>> WRAPPERS =
      List.of(
          InputStream.class,
          OutputStream.class,
          Reader.class,
          Writer.class,
          Scanner.class,
          Formatter.class,
          BaseStream.class);

  /** The packages of {@code java.base} whose objects hold addresses, descriptors or stacks. */
  private static final Set<String> NATIVE_PACKAGES =
      Set.of(
          "jdk.internal.foreign",
          "jdk.internal.foreign.abi",
          "jdk.internal.jimage",
          "jdk.internal.loader",
          "jdk.internal.vm",
          "sun.nio.ch",
          "sun.nio.fs");

  /** The JDK's other modules whose private classes keep addresses in {@code long} fields. */
  private static final Set<String> NATIVE_MODULES =
      Set.of(
          "java.desktop",
          "java.instrument",
          "java.security.jgss",
          "java.smartcardio",
          "jdk.attach",
          "jdk.crypto.cryptoki",
          "jdk.crypto.mscapi",
          "jdk.jfr",
          "jdk.sctp");

  /** What the sample's class owns, or null. */
  public static @Nullable Resource of(Object sample) {
    Class<?> type = sample.getClass();
    if (type.isArray()) {
      return null;
    }
    Class<?> base = Types.base(type);
    if (isAny(base, THREADS)) {
      return new Resource("it is or owns a thread", false);
    }
    // A view is direct or not as the buffer in it is, so that one decides.
    if (sample instanceof Buffer buffer
        && buffer.isDirect()
        && !type.getName().startsWith("java.nio.ByteBufferAs")) {
      return new Resource("it owns memory outside the heap", false);
    }
    if (isAny(base, HANDLES)
        || (isAny(base, List.of(AutoCloseable.class)) && !isAny(base, WRAPPERS))) {
      return new Resource("it owns a resource that must be closed", false);
    }
    if (type.getName().startsWith("java.lang.StackStreamFactory$")) {
      return new Resource("it is part way through a thread's stack", false);
    }
    if (sample instanceof ObjectOutputStream) {
      return new Resource("it remembers what it has written by identity", false);
    }
    if (sample instanceof FileDescriptor
        || NATIVE_PACKAGES.contains(base.getPackageName())
        || hasLong(
            type,
            at -> !Types.isNameable(at) && NATIVE_MODULES.contains(at.getModule().getName()))) {
      return new Resource("it holds a native resource", !(sample instanceof FileDescriptor));
    }

    if (sample instanceof Reference
        && !(sample instanceof WeakReference || sample instanceof SoftReference)) {
      return new Resource("it cleans up after a resource", true);
    }
    if (Shape.finalizes(type)) {
      return new Resource("it has a finalizer", false);
    }
    return mayHoldPointer(type)
        ? new Resource("it has native methods and a long field, which may be a pointer", false)
        : null;
  }

  private static boolean isAny(Class<?> type, List<Class<?>> supertypes) {
    for (Class<?> supertype : supertypes) {
      if (supertype.isAssignableFrom(type)) {
        return true;
      }
    }
    return false;
  }

  /** Whether one of the classes that declare the type's {@code long} fields passes a test. */
  private static boolean hasLong(Class<?> type, Predicate<Class<?>> declaring) {
    for (Slot slot : Shape.ofClass(type).slots()) {
      if (slot.descriptor().equals("J") && declaring.test(slot.declaredIn(type))) {
        return true;
      }
    }
    return false;
  }

  /** The pointers of {@code java.base} are known. Those of other code can only be suspected. */
  private static boolean mayHoldPointer(Class<?> type) {
    Module known = Object.class.getModule();
    boolean hasLong = hasLong(type, at -> at.getModule() != known);
    for (Class<?> at = type; hasLong && at.getModule() != known; at = at.getSuperclass()) {
      if (declaresNatives(at)) {
        return true;
      }
    }
    return false;
  }

  private static boolean declaresNatives(Class<?> type) {
    try {
      for (Method method : type.getDeclaredMethods()) {
        if (Modifier.isNative(method.getModifiers())) {
          return true;
        }
      }
      return false;
    } catch (NoClassDefFoundError methodsUnknown) {
      return AutoCloseable.class.isAssignableFrom(type);
    }
  }
}
