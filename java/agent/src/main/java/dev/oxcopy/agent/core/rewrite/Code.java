package dev.oxcopy.agent.core.rewrite;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** A method's instructions by index, without labels and line numbers, for matching. */
public final class Code {
  /** The code is not what a hook was written for. */
  public static final class Unrecognized extends Exception {
    private static final long serialVersionUID = 1;
  }

  private final List<AbstractInsnNode> instructions = new ArrayList<>();

  public Code(MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction.getOpcode() >= 0) {
        instructions.add(instruction);
      }
    }
  }

  public static void require(boolean recognized) throws Unrecognized {
    if (!recognized) {
      throw new Unrecognized();
    }
  }

  public AbstractInsnNode at(int index) {
    return instructions.get(index);
  }

  /** The index of the first call to a method of one of these names. */
  public int firstCall(String... names) throws Unrecognized {
    for (int i = 0; i < instructions.size(); i++) {
      if (at(i) instanceof MethodInsnNode call && List.of(names).contains(call.name)) {
        return i;
      }
    }
    throw new Unrecognized();
  }

  public boolean has(int from, int... opcodes) {
    boolean same = from >= 0 && from + opcodes.length <= instructions.size();
    for (int i = 0; same && i < opcodes.length; i++) {
      same = at(from + i).getOpcode() == opcodes[i];
    }
    return same;
  }

  /** The local variable that a load or store names. */
  public int slot(int index) {
    return ((VarInsnNode) at(index)).var;
  }

  /** The field or method that an instruction names, as {@code owner.name}. */
  public String member(int index) {
    return at(index) instanceof FieldInsnNode field
        ? field.owner + "." + field.name
        : ((MethodInsnNode) at(index)).owner + "." + ((MethodInsnNode) at(index)).name;
  }

  public LabelNode target(int jump) {
    return ((JumpInsnNode) at(jump)).label;
  }

  /** Whether the only ways to reach a label are the jumps between two indexes, inclusive. */
  public boolean isReachedOnlyFrom(LabelNode label, int first, int last) {
    for (int i = 0; i < instructions.size(); i++) {
      if (at(i) instanceof JumpInsnNode jump && jump.label == label && (i < first || i > last)) {
        return false;
      }
    }
    AbstractInsnNode before = label;
    while (before.getOpcode() < 0) {
      before = before.getPrevious();
    }
    int opcode = before.getOpcode();
    return opcode == Opcodes.GOTO || opcode == Opcodes.RETURN || opcode == Opcodes.ARETURN;
  }
}
