package dev.oxcopy.agent.core.rewrite;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * Finds the calls of {@code arraycopy} that fill an array which their method has just made. C2
 * skips the zeroing of such an array, but only for the JDK's own {@code arraycopy}.
 */
final class FreshArrays extends BasicInterpreter {
  /** Any type will do that the superclass never gives a value. */
  private static final BasicValue FRESH = new BasicValue(Type.getType(byte[].class));

  /** The names of the fields in which the method stores a new array. */
  private final Set<String> fields = new HashSet<>();

  private FreshArrays() {
    super(ASM9);
  }

  /** The calls among {@code calls} whose destination is new. */
  static Set<MethodInsnNode> filledBy(String owner, MethodNode method, List<MethodInsnNode> calls)
      throws AnalyzerException {
    FreshArrays interpreter = new FreshArrays();
    Frame<BasicValue>[] frames = new Analyzer<>(interpreter).analyze(owner, method);
    for (int i = 0; i < frames.length; i++) {
      if (method.instructions.get(i) instanceof FieldInsnNode field
          && (field.getOpcode() == PUTFIELD || field.getOpcode() == PUTSTATIC)
          && isFresh(frames[i], 0)) {
        interpreter.fields.add(field.name);
      }
    }
    if (!interpreter.fields.isEmpty()) {
      frames = new Analyzer<>(interpreter).analyze(owner, method);
    }
    Set<MethodInsnNode> filling = new HashSet<>();
    for (MethodInsnNode call : calls) {
      if (call.name.equals("arraycopy") && isFresh(frames[method.instructions.indexOf(call)], 2)) {
        filling.add(call);
      }
    }
    return filling;
  }

  /** Code that can't be reached has no frame. */
  private static boolean isFresh(Frame<BasicValue> frame, int depth) {
    return frame != null && FRESH.equals(frame.getStack(frame.getStackSize() - 1 - depth));
  }

  @Override
  public BasicValue newOperation(AbstractInsnNode instruction) throws AnalyzerException {
    return readsFreshField(instruction) ? FRESH : super.newOperation(instruction);
  }

  @Override
  public BasicValue unaryOperation(AbstractInsnNode instruction, BasicValue value)
      throws AnalyzerException {
    int opcode = instruction.getOpcode();
    if (opcode == NEWARRAY || opcode == ANEWARRAY || readsFreshField(instruction)) {
      return FRESH;
    }
    return opcode == CHECKCAST ? value : super.unaryOperation(instruction, value);
  }

  /** A factory is known by its name, as are {@code newBytesFor} and {@code Array.newInstance}. */
  @Override
  public BasicValue naryOperation(AbstractInsnNode instruction, List<? extends BasicValue> values)
      throws AnalyzerException {
    BasicValue result = super.naryOperation(instruction, values);
    return BasicValue.REFERENCE_VALUE.equals(result)
            && instruction instanceof MethodInsnNode call
            && (call.name.startsWith("new") || call.name.startsWith("allocate"))
        ? FRESH
        : result;
  }

  private boolean readsFreshField(AbstractInsnNode instruction) {
    return instruction instanceof FieldInsnNode field
        && (field.getOpcode() == GETFIELD || field.getOpcode() == GETSTATIC)
        && field.desc.startsWith("[")
        && fields.contains(field.name);
  }
}
