package dev.oxcopy.agent.core;

import dev.oxcopy.agent.core.profile.Comparison;
import dev.oxcopy.agent.core.replacements.Replacement;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.agent.core.rewrite.ClassFiles;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Defines the hooks' classes inside {@code java.base}, and sets their fields. Adding to the boot
 * class path instead would make the JVM print a warning and give up part of class data sharing.
 *
 * <p>The fields are not public and are set by reflection, because whoever sets a worker is handed
 * the storage of strings.
 */
final class BootClasses {
  /** Each is first used before {@code main}. A security manager could deny reflection later. */
  private static final Map<String, Field> FIELDS = new ConcurrentHashMap<>();

  private final Instrumentation instrumentation;
  private final Class<?> hooks;

  BootClasses(Instrumentation instrumentation, Trouble trouble)
      throws IOException, ReflectiveOperationException {
    this.instrumentation = instrumentation;
    open(Object.class);
    hooks = define(Object.class, ClassFiles.HOOKS);
    define(Object.class, ClassFiles.TEXT_GUARDS);
    field(hooks, "trouble").set(null, trouble);
    field(hooks, "failure").set(null, null);
  }

  /** Has the JDK's methods stop a profile's stopwatch as they return. */
  void connectProfile() throws ReflectiveOperationException {
    Runnable stop = Comparison.connect((int[]) field(hooks, "TIMED").get(null));
    field(hooks, "stopwatch").set(null, stop);
  }

  /** Defines a replacement's hook and gives it its worker. Returns the hook's class. */
  Class<?> define(Replacement replacement, Service service)
      throws IOException, ReflectiveOperationException {
    open(replacement.neighbour());
    Class<?> hook = define(replacement.neighbour(), replacement.hook());
    Constructor<?> worker =
        Class.forName(replacement.worker()).getDeclaredConstructor(Service.class);
    worker.setAccessible(true);
    field(hook, "worker").set(null, worker.newInstance(service));
    return hook;
  }

  static void setThreshold(Class<?> hook, String name, int size) {
    try {
      field(hook, name).setInt(null, size);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the hook has no such field", e);
    }
  }

  /** The last error that a hook caught. */
  @Nullable Throwable failure() {
    try {
      return (Throwable) field(hooks, "failure").get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the hooks have no such field", e);
    }
  }

  private void open(Class<?> member) {
    Insides.open(instrumentation, member.getModule(), member.getPackageName());
  }

  private static Class<?> define(Class<?> neighbour, String name)
      throws IOException, IllegalAccessException {
    MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup());
    return lookup.ensureInitialized(lookup.defineClass(ClassFiles.read(name)));
  }

  private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    String key = owner.getName().concat(name);
    Field field = FIELDS.get(key);
    if (field == null) {
      field = owner.getDeclaredField(name);
      field.setAccessible(true);
      FIELDS.put(key, field);
    }
    return field;
  }
}
