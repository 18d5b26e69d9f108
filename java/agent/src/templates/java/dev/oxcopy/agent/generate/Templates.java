package dev.oxcopy.agent.generate;

import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.F_FULL;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import dev.oxcopy.agent.core.replacements.Replacement;
import dev.oxcopy.agent.core.replacements.Replacements;
import dev.oxcopy.agent.core.rewrite.ClassFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Turns the hooks and workers, as javac wrote them, into the classes that the JVM is given. The
 * build runs this, so that a start-up does not have to.
 */
public final class Templates {
  private static final String BOOT = "dev/oxcopy/agent/core/boot/";
  private static final String HOTSPOT = "jdk/internal/vm/annotation/";
  private static final String FALLIBLE = "L" + HOTSPOT + "DontInline;";

  private static final String HOOKS = BOOT + "Hooks";

  private static final String TEXT_GUARDS = "dev/oxcopy/internal/utf8/Utf8Guards";

  private static final Map<String, String> SHARED_NAMES =
      Map.ofEntries(
          Map.entry(HOOKS, ClassFiles.HOOKS),
          Map.entry(TEXT_GUARDS, ClassFiles.TEXT_GUARDS),
          Map.entry(BOOT + "Jdk$Latin1", "java/lang/StringLatin1"),
          Map.entry(BOOT + "Jdk$Utf16", "java/lang/StringUTF16"),
          Map.entry(BOOT + "ForceInline", HOTSPOT + "ForceInline"),
          Map.entry(BOOT + "Fallible", HOTSPOT + "DontInline"),
          Map.entry(BOOT + "Hidden", HOTSPOT + "Hidden"));

  private Templates() {}

  /** Takes the folder to write to. */
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    write(folder, HOOKS, Map.of());
    write(folder, TEXT_GUARDS, Map.of());
    for (Replacement replacement : Replacements.ALL) {
      String hook = Type.getInternalName(replacement.template()) + "$Hook";
      String worker = Type.getInternalName(replacement.template()) + "$Worker";
      Map<String, String> names =
          Map.of(hook, replacement.hook(), worker, replacement.worker().replace('.', '/'));
      write(folder, hook, names);
      write(folder, worker, names);
    }
  }

  /** Writes a class with the shared names and these others changed, and its handlers added. */
  private static void write(Path folder, String template, Map<String, String> names)
      throws IOException {
    Map<String, String> all = new HashMap<>(SHARED_NAMES);
    all.putAll(names);
    ClassNode node = new ClassNode();
    new ClassReader(ClassFiles.read(template))
        .accept(new ClassRemapper(node, new SimpleRemapper(ASM9, all)), 0);
    // Under its new name it is nested in nothing.
    node.nestHostClass = null;
    node.innerClasses.clear();
    for (MethodNode method : node.methods) {
      if (isFallible(method)) {
        declineOnError(method);
      } else if (template.equals(TEXT_GUARDS) && (method.access & ACC_STATIC) != 0) {
        method.visitAnnotation("L" + HOTSPOT + "ForceInline;", true);
      }
    }
    ClassWriter writer = new ClassWriter(0);
    node.accept(writer);
    Path file = folder.resolve(node.name + ".class");
    Files.createDirectories(file.getParent());
    Files.write(file, writer.toByteArray());
  }

  private static boolean isFallible(MethodNode method) {
    if (method.visibleAnnotations != null) {
      for (AnnotationNode annotation : method.visibleAnnotations) {
        if (annotation.desc.equals(FALLIBLE)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Adds a handler that keeps the error, tries to tell of it, and returns nothing or zero. */
  private static void declineOnError(MethodNode method) {
    String hooks = SHARED_NAMES.get(HOOKS);
    Label start = new Label();
    Label failed = new Label();
    Label telling = new Label();
    Label told = new Label();
    Label failedAgain = new Label();
    method.visitLabel(start);
    AbstractInsnNode first = method.instructions.getLast();
    method.instructions.remove(first);
    method.instructions.insert(first);
    for (String type : List.of("VirtualMachineError", "LinkageError", "RuntimeException")) {
      method.visitTryCatchBlock(start, failed, failed, "java/lang/" + type);
    }
    method.visitTryCatchBlock(telling, told, failedAgain, "java/lang/VirtualMachineError");

    beginHandler(method, failed);
    method.visitInsn(DUP);
    method.visitFieldInsn(PUTSTATIC, hooks, "failure", "Ljava/lang/Throwable;");
    method.visitLabel(telling);
    method.visitMethodInsn(INVOKESTATIC, hooks, "tell", "(Ljava/lang/Throwable;)V", false);
    method.visitLabel(told);
    returnZero(method);
    beginHandler(method, failedAgain);
    returnZero(method);
    method.maxStack = Math.max(method.maxStack, 3);
  }

  private static void beginHandler(MethodNode method, Label label) {
    method.visitLabel(label);
    method.visitFrame(F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
  }

  private static void returnZero(MethodNode method) {
    Type result = Type.getReturnType(method.desc);
    switch (result.getSort()) {
      case Type.VOID -> {}
      case Type.LONG -> method.visitInsn(LCONST_0);
      case Type.OBJECT, Type.ARRAY -> method.visitInsn(ACONST_NULL);
      default -> method.visitInsn(ICONST_0);
    }
    method.visitInsn(result.getOpcode(IRETURN));
  }
}
