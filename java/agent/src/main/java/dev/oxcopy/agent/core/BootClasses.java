package dev.oxcopy.agent.core;

import dev.oxcopy.agent.core.replacements.Replacement;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.agent.core.rewrite.Templates;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * Defines the hooks' classes inside {@code java.base}, and sets their fields. Adding to the boot
 * class path instead would make the JVM print a warning and give up part of class data sharing.
 *
 * <p>The fields are not public and are set by reflection, because whoever sets a worker is handed
 * the storage of strings.
 */
final class BootClasses {
  private final Instrumentation instrumentation;
  private final Class<?> hooks;

  BootClasses(Instrumentation instrumentation, Trouble trouble)
      throws IOException, ReflectiveOperationException {
    this.instrumentation = instrumentation;
    open(Object.class);
    hooks = define(Object.class, Templates.HOOKS, Map.of());
    define(Object.class, Templates.TEXT_GUARDS, Map.of());
    define(Object.class, Templates.WORDS, Map.of());
    field(hooks, "trouble").set(null, trouble);
  }

  /** Defines a replacement's hook and gives it its worker. Returns the hook's class. */
  Class<?> define(Replacement replacement, Service service, boolean profile)
      throws IOException, ReflectiveOperationException {
    String role = profile && replacement.hasProfiler() ? "Profiler" : "Worker";
    String hookTemplate = Type.getInternalName(replacement.template()) + "$Hook";
    String workerTemplate = Type.getInternalName(replacement.template()) + "$" + role;
    Map<String, String> names =
        Map.of(
            hookTemplate,
            replacement.hook(),
            workerTemplate,
            Type.getInternalName(replacement.getClass()) + role);
    open(replacement.neighbour());
    Class<?> hook = define(replacement.neighbour(), hookTemplate, names);
    Constructor<?> worker =
        define(replacement.getClass(), workerTemplate, names).getDeclaredConstructor(Service.class);
    worker.setAccessible(true);
    field(hook, "worker").set(null, worker.newInstance(service));
    return hook;
  }

  static void setThreshold(Class<?> hook, String name, int size)
      throws ReflectiveOperationException {
    field(hook, name).setInt(null, size);
  }

  /** The last error that a hook caught. */
  @Nullable Throwable failure() {
    try {
      return (Throwable) field(hooks, "failure").get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the hooks have no such field", e);
    }
  }

  /** Opens a package to the private class loader alone, so the application gains no access. */
  private void open(Class<?> member) {
    Module own = getClass().getModule();
    if (!member.getModule().isOpen(member.getPackageName(), own)) {
      Map<String, Set<Module>> opens = Map.of(member.getPackageName(), Set.of(own));
      instrumentation.redefineModule(
          member.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
    }
  }

  private static Class<?> define(Class<?> neighbour, String template, Map<String, String> names)
      throws IOException, IllegalAccessException {
    MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup());
    return lookup.ensureInitialized(lookup.defineClass(Templates.instantiate(template, names)));
  }

  private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
