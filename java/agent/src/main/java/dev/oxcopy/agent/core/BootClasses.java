package dev.oxcopy.agent.core;

import dev.oxcopy.agent.core.rewrite.CopyRewriter;
import dev.oxcopy.agent.core.rewrite.Hook;
import dev.oxcopy.agent.core.rewrite.TextRewriter;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;

/**
 * Defines the hooks' classes in {@code java.lang}, and sets their fields. Adding to the boot class
 * path instead would make the JVM print a warning and give up part of class data sharing.
 */
final class BootClasses {
  private static final String TEMPLATES = "dev/oxcopy/agent/core/boot/";
  private static final String ANNOTATIONS = "jdk/internal/vm/annotation/";
  private static final Map<String, String> NAMES =
      Map.of(
          TEMPLATES + "Port",
          "java/lang/OxcopyPort",
          TEMPLATES + "TextHooks",
          TextRewriter.HOOKS,
          TEMPLATES + "CopyHooks",
          CopyRewriter.HOOKS,
          TEMPLATES + "ForceInline",
          ANNOTATIONS + "ForceInline",
          TEMPLATES + "DontInline",
          ANNOTATIONS + "DontInline",
          TEMPLATES + "Hidden",
          ANNOTATIONS + "Hidden");

  private final Class<?> port;
  private final Class<?> textHooks;
  private final Class<?> copyHooks;

  BootClasses(Instrumentation instrumentation, Switchboard board)
      throws IOException, ReflectiveOperationException {
    // Opened to the private class loader alone, so the application gains no access.
    Map<String, Set<Module>> opens = Map.of("java.lang", Set.of(getClass().getModule()));
    instrumentation.redefineModule(
        Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
    MethodHandles.Lookup own = MethodHandles.lookup();
    MethodHandles.Lookup javaLang = MethodHandles.privateLookupIn(Object.class, own);
    port = define(javaLang, TEMPLATES + "Port");
    textHooks = define(javaLang, TEMPLATES + "TextHooks");
    copyHooks = define(javaLang, TEMPLATES + "CopyHooks");
    Class<?> bridge = define(own, "dev/oxcopy/agent/core/Bridge");
    field(port, "instance")
        .set(null, bridge.getDeclaredConstructor(Switchboard.class).newInstance(board));
  }

  /** Sets the shortest text that a hook passes on. */
  void setThreshold(Hook hook, int length) throws ReflectiveOperationException {
    field(textHooks, hook.threshold).setInt(null, length);
  }

  /** Sets the shortest strings beyond Latin1 that the hooks pass on. */
  void setWideThresholds(int chars, int bytes) throws ReflectiveOperationException {
    field(textHooks, "encodeWideFrom").setInt(null, chars);
    field(textHooks, "decodeWideFrom").setInt(null, bytes);
  }

  void setCopyThreshold(int elements) throws ReflectiveOperationException {
    field(copyHooks, "copyFrom").setInt(null, elements);
  }

  /** The last error that a hook caught. */
  @Nullable Throwable failure() {
    try {
      return (Throwable) field(port, "failure").get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the port has no such field", e);
    }
  }

  private static Class<?> define(MethodHandles.Lookup lookup, String template)
      throws IOException, IllegalAccessException {
    try (InputStream in = BootClasses.class.getResourceAsStream("/" + template + ".class")) {
      ClassWriter writer = new ClassWriter(0);
      new ClassReader(in)
          .accept(new ClassRemapper(writer, new SimpleRemapper(Opcodes.ASM9, NAMES)), 0);
      return lookup.ensureInitialized(lookup.defineClass(writer.toByteArray()));
    }
  }

  private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
