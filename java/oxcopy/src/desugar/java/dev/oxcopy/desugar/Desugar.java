package dev.oxcopy.desugar;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Replaces every {@code invokedynamic} of the library's with plain code. The JVM links such a call
 * when it is first reached, and if that meets a full heap or the end of the stack, it can keep the
 * error for good. A class that fails to load is tried again.
 */
public final class Desugar {
  private final Map<String, ClassNode> classes = new TreeMap<>();

  private Desugar() {}

  /** Takes the folder that javac wrote, and the one to write. */
  public static void main(String[] args) throws IOException {
    Desugar all = new Desugar();
    all.read(Path.of(args[0]));
    List.copyOf(all.classes.values()).forEach(all::rewrite);
    all.write(Path.of(args[1]));
  }

  private void read(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        ClassNode type = new ClassNode();
        new ClassReader(Files.readAllBytes(file)).accept(type, 0);
        classes.put(type.name, type);
      }
    }
  }

  private void rewrite(ClassNode type) {
    ClassNode nest = type.nestHostClass == null ? type : classes.get(type.nestHostClass);
    int lambdas = 0;
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction instanceof InvokeDynamicInsnNode call) {
          switch (call.bsm.getOwner() + "." + call.bsm.getName()) {
            case "java/lang/invoke/LambdaMetafactory.metafactory" -> {
              LambdaClass lambda = new LambdaClass(type.name + "$Lambda" + ++lambdas, call, nest);
              classes.put(lambda.node.name, lambda.node);
              method.instructions.set(call, lambda.maker());
            }
            case "java/lang/runtime/ObjectMethods.bootstrap" -> RecordMethod.fill(type, method);
            default -> throw new IllegalStateException(type.name + " calls " + call.bsm);
          }
        }
      }
    }
  }

  private void write(Path folder) throws IOException {
    for (ClassNode type : classes.values()) {
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      type.accept(writer);
      Path file = folder.resolve(type.name + ".class");
      Files.createDirectories(file.getParent());
      Files.write(file, writer.toByteArray());
    }
  }
}
