package dev.oxcopy.agent.core.rewrite;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SWAP;

import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodNode;

/**
 * Code to be put into one of the JDK's methods: a call of a hook, and the way back if it declines.
 */
public final class Insert extends MethodNode {
  private static final String STRING = "java/lang/String";

  private final String hook;

  /** Takes the internal name of the hook's class. */
  public Insert(String hook) {
    super(ASM9);
    this.hook = hook;
  }

  /** Calls a static method of the hook, with its arguments from the stack. */
  public Insert call(String method, String descriptor) {
    visitMethodInsn(INVOKESTATIC, hook, method, descriptor, false);
    return this;
  }

  /** The same, with its arguments from these local variables. */
  public Insert call(String method, String descriptor, int... slots) {
    return load(Type.getArgumentTypes(descriptor), slots).call(method, descriptor);
  }

  /** Pushes local variables. */
  public Insert load(Type[] types, int... slots) {
    for (int i = 0; i < slots.length; i++) {
      visitVarInsn(types[i].getOpcode(ILOAD), slots[i]);
    }
    return this;
  }

  /** Pops values into new local variables, from {@code first} up, and returns their slots. */
  public int[] store(Type[] types, int first) {
    int[] slots = new int[types.length];
    for (int i = 0; i < types.length; i++) {
      slots[i] = i == 0 ? first : slots[i - 1] + types[i - 1].getSize();
    }
    for (int i = types.length - 1; i >= 0; i--) {
      visitVarInsn(types[i].getOpcode(ISTORE), slots[i]);
    }
    return slots;
  }

  /** Returns the hook's result from the JDK's method. Null falls through to the JDK's own code. */
  public InsnList returnUnlessNull() {
    return finishUnlessNull(false);
  }

  /** The same in a constructor of {@code String}, which takes over the result's fields. */
  public InsnList becomeUnlessNull() {
    return finishUnlessNull(true);
  }

  private InsnList finishUnlessNull(boolean constructor) {
    Label declined = new Label();
    visitInsn(DUP);
    visitJumpInsn(IFNULL, declined);
    if (constructor) {
      visitInsn(DUP);
      copyField("value", "[B");
      copyField("coder", "B");
    }
    visitInsn(constructor ? RETURN : ARETURN);
    visitLabel(declined);
    visitInsn(POP);
    return instructions;
  }

  private void copyField(String field, String type) {
    visitFieldInsn(GETFIELD, STRING, field, type);
    visitVarInsn(ALOAD, 0);
    visitInsn(SWAP);
    visitFieldInsn(PUTFIELD, STRING, field, type);
  }
}
