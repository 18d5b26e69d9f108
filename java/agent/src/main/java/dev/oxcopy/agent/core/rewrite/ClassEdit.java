package dev.oxcopy.agent.core.rewrite;

import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * One of the JDK's classes, while replacements put their hooks in. Each changes the methods that it
 * is handed, and its changes are then kept or dropped together.
 */
public final class ClassEdit {
  private final ClassReader reader;

  // Both by name and descriptor.
  private final Map<String, MethodNode> kept = new HashMap<>();
  private final Map<String, MethodNode> open = new HashMap<>();

  public ClassEdit(byte[] classFile) {
    reader = new ClassReader(classFile);
  }

  /** The class's internal name. */
  public String name() {
    return reader.getClassName();
  }

  /** The method of this name with the first of the descriptors that the class has. */
  public MethodNode method(String name, String... descriptors) throws Unrecognized {
    for (String descriptor : descriptors) {
      MethodNode method = read(name, descriptor);
      if (method != null) {
        open.put(name + descriptor, method);
        return method;
      }
    }
    throw new Unrecognized();
  }

  public boolean has(String name, String descriptor) {
    return read(name, descriptor) != null;
  }

  /** Has each method that this turn has changed tell a profile when it returns. */
  public void markReturns(int mark) {
    for (MethodNode method : open.values()) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction.getOpcode() >= Opcodes.IRETURN
            && instruction.getOpcode() <= Opcodes.RETURN) {
          Insert out = new Insert(ClassFiles.HOOKS);
          out.visitLdcInsn(mark);
          method.instructions.insertBefore(instruction, out.call("returned", "(I)V").instructions);
        }
      }
    }
  }

  /** The class as it came, to be searched. Changes to it are lost. */
  public ClassNode original() {
    ClassNode node = new ClassNode();
    reader.accept(node, ClassReader.SKIP_FRAMES | ClassReader.SKIP_DEBUG);
    return node;
  }

  /** Ends one replacement's turn. */
  public void finish(boolean keep) {
    if (keep) {
      kept.putAll(open);
    }
    open.clear();
  }

  /** The class with the changes that were kept, or null. Other methods are copied as they are. */
  public byte @Nullable [] toByteArray() {
    if (kept.isEmpty()) {
      return null;
    }
    // Frames are computed, as JDK 17 hands over its own classes without any when CDS is off.
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_FRAMES);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            MethodNode method = kept.get(name + descriptor);
            if (method == null) {
              return super.visitMethod(access, name, descriptor, signature, exceptions);
            }
            method.accept(writer);
            return null;
          }
        },
        0);
    return writer.toByteArray();
  }

  /** A copy of the method, with what earlier replacements have put into it. */
  private @Nullable MethodNode read(String wanted, String wantedDescriptor) {
    MethodNode[] found = new MethodNode[1];
    ClassVisitor finder =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            if (!name.equals(wanted) || !descriptor.equals(wantedDescriptor)) {
              return null;
            }
            found[0] = new MethodNode(access, name, descriptor, signature, exceptions);
            return found[0];
          }
        };
    MethodNode earlier = kept.get(wanted + wantedDescriptor);
    if (earlier == null) {
      reader.accept(finder, ClassReader.SKIP_FRAMES);
    } else {
      earlier.accept(finder);
      // A label belongs to one method, so the copy takes these and the original gets new ones.
      earlier.instructions.resetLabels();
    }
    return found[0];
  }
}
