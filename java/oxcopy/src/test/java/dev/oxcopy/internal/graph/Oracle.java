package dev.oxcopy.internal.graph;

import dev.oxcopy.testing.Fork;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** An agent, and the JVM's own answers that it and the internal {@code Unsafe} give. */
public final class Oracle {
  static Instrumentation instrumentation;

  private Oracle() {}

  public static void premain(String arguments, Instrumentation given) {
    instrumentation = given;
  }

  /** Runs {@code main} in a JVM that has this agent. */
  static Fork fork(Class<?> main, Path folder, List<String> flags) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", Oracle.class.getName());
    Path jar = folder.resolve("agent.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    List<String> all = new ArrayList<>(flags);
    all.add("-javaagent:" + jar);
    all.add("-XX:TieredStopAtLevel=1");
    // Once compiled, getObjectSize leaves a Class object's static fields out of its size.
    all.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:DisableIntrinsic=_getObjectSize"));
    all.add("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED");
    return Fork.run(main, all);
  }

  static long shallow(Object object) {
    return instrumentation.getObjectSize(object);
  }

  /** By the documented default rules, and in the plainest way. */
  static long deep(Object root) throws ReflectiveOperationException {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Object> pending = new ArrayDeque<>(List.of(root));
    long bytes = 0;
    while (!pending.isEmpty()) {
      Object object = pending.pop();
      boolean leftOut =
          Stream.of(Class.class, ClassLoader.class, Module.class, Thread.class, Enum.class)
              .anyMatch(type -> type.isInstance(object));
      if (!leftOut && seen.add(object)) {
        bytes += shallow(object);
        children(object).stream().filter(Objects::nonNull).forEach(pending::push);
      }
    }
    return bytes;
  }

  private static List<Object> children(Object object) throws ReflectiveOperationException {
    if (object instanceof Object[] array) {
      return Arrays.asList(array);
    }
    List<Object> children = new ArrayList<>();
    Class<?> type = object.getClass();
    for (; type != null && type != Reference.class; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
          long offset = offset(type, field.getName());
          children.add(unsafe("getReference", List.of(Object.class, long.class), object, offset));
        }
      }
    }
    return children;
  }

  static long offset(Class<?> type, String field) throws ReflectiveOperationException {
    return (long) unsafe("objectFieldOffset", List.of(Class.class, String.class), type, field);
  }

  /** The result of one of {@code Unsafe}'s methods that take a class. */
  static Object about(Class<?> type, String method) throws ReflectiveOperationException {
    return unsafe(method, List.of(Class.class), type);
  }

  private static Object unsafe(String method, List<Class<?>> types, Object... arguments)
      throws ReflectiveOperationException {
    Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
    return unsafe
        .getMethod(method, types.toArray(Class<?>[]::new))
        .invoke(unsafe.getMethod("getUnsafe").invoke(null), arguments);
  }
}
