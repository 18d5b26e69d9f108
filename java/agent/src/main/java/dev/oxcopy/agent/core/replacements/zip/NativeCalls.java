package dev.oxcopy.agent.core.replacements.zip;

import static dev.oxcopy.agent.core.rewrite.Code.require;
import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.IAND;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IF_ICMPNE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.L2I;
import static org.objectweb.asm.Opcodes.LCMP;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LLOAD;
import static org.objectweb.asm.Opcodes.LUSHR;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.POP2;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.SWAP;

import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import dev.oxcopy.agent.core.rewrite.Insert;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Rewrites every call of the natives of {@code Inflater} or {@code Deflater}. It goes by their
 * names and descriptors alone, so it does not matter what the code round a call looks like.
 */
final class NativeCalls {
  /** A native's result has two counts of this many bits, the input's below, and two flags. */
  static final int COUNT_BITS = 31;

  private static final int FAILED = 3;

  private final String owner;
  private final Set<String> natives;
  private final String hook;

  /** Takes the name and descriptor of each native that opens a stream or is given one. */
  NativeCalls(String owner, Set<String> natives, String hook) {
    this.owner = owner;
    this.natives = natives;
    this.hook = hook;
  }

  void rewrite(ClassEdit edit, boolean profile) throws Unrecognized {
    ClassNode original = edit.original();
    if (edit.name().equals(owner)) {
      requireKnownShape(original);
    }
    boolean found = false;
    for (MethodNode candidate : original.methods) {
      if (calls(candidate).isEmpty()) {
        continue;
      }
      found = true;
      MethodNode method = edit.method(candidate.name, candidate.desc);
      for (MethodInsnNode call : calls(method)) {
        boolean works = call.getOpcode() != INVOKESTATIC;
        require(!works || (method.access & ACC_STATIC) == 0);
        if (profile) {
          time(method, call, works);
        } else if (call.name.equals("init")) {
          openInRustFirst(method, call);
        } else {
          divert(method, call, works);
        }
      }
    }
    require(found);
  }

  /** A native or a nested class that is new could be handed one of Rust's streams. */
  private void requireKnownShape(ClassNode node) throws Unrecognized {
    Set<String> declared = new HashSet<>();
    for (MethodNode method : node.methods) {
      if ((method.access & ACC_NATIVE) != 0 && !method.name.equals("initIDs")) {
        declared.add(method.name + method.desc);
      }
    }
    require(declared.equals(natives));
    require(node.nestMembers != null && node.nestMembers.size() == 1);
  }

  private List<MethodInsnNode> calls(MethodNode method) {
    List<MethodInsnNode> calls = new ArrayList<>();
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode call
          && call.owner.equals(owner)
          && natives.contains(call.name + call.desc)) {
        calls.add(call);
      }
    }
    return calls;
  }

  /** The JDK opens the stream if the hook returns 0. */
  private void openInRustFirst(MethodNode method, MethodInsnNode call) {
    Type[] types = Type.getArgumentTypes(call.desc);
    Insert out = new Insert(hook);
    int[] arguments = out.store(types, method.maxLocals);
    Label done = new Label();
    out.call(call.name, call.desc, arguments);
    out.visitInsn(DUP2);
    out.visitInsn(LCONST_0);
    out.visitInsn(LCMP);
    out.visitJumpInsn(IFNE, done);
    out.visitInsn(POP2);
    call.accept(out.load(types, arguments));
    out.visitLabel(done);
    replace(method, call, out);
  }

  /**
   * Calls the hook if the stream, which is the first argument, is Rust's.
   *
   * @param works whether the native inflates or deflates. Only those have a receiver.
   */
  private void divert(MethodNode method, MethodInsnNode call, boolean works) {
    Type[] types = Type.getArgumentTypes(call.desc);
    Insert out = new Insert(hook);
    int[] arguments = out.store(types, method.maxLocals);
    Label jdk = new Label();
    Label done = new Label();
    out.call("owns", "(J)Z", arguments[0]);
    out.visitJumpInsn(IFEQ, jdk);
    if (works) {
      out.visitInsn(POP);
    }
    out.call(call.name, call.desc, arguments);
    if (works) {
      throwIfFailed(out, call.name.startsWith("inflate"), arguments[0], done);
    } else {
      out.visitJumpInsn(GOTO, done);
    }
    out.visitLabel(jdk);
    call.accept(out.load(types, arguments));
    out.visitLabel(done);
    replace(method, call, out);
  }

  /** An inflater's handler reads the counts from two private fields, which no hook could set. */
  private void throwIfFailed(Insert out, boolean inflates, int streamSlot, Label otherwise) {
    out.visitInsn(DUP2);
    shiftToInt(out, 2 * COUNT_BITS);
    out.visitLdcInsn(FAILED);
    out.visitJumpInsn(IF_ICMPNE, otherwise);
    if (inflates) {
      setCount(out, "inputConsumed", 0);
      setCount(out, "outputConsumed", COUNT_BITS);
      out.call("inflateFailure", "(J)Ljava/util/zip/DataFormatException;", streamSlot);
    } else {
      out.call("deflateFailure", "()Ljava/lang/InternalError;");
    }
    out.visitInsn(ATHROW);
  }

  /** Leaves the result on the stack. */
  private void setCount(Insert out, String field, int shift) {
    out.visitInsn(DUP2);
    shiftToInt(out, shift);
    out.visitLdcInsn(Integer.MAX_VALUE);
    out.visitInsn(IAND);
    out.visitVarInsn(ALOAD, 0);
    out.visitInsn(SWAP);
    out.visitFieldInsn(PUTFIELD, owner, field, "I");
  }

  private static void shiftToInt(Insert out, int shift) {
    out.visitLdcInsn(shift);
    out.visitInsn(LUSHR);
    out.visitInsn(L2I);
  }

  /** For a profile: the JDK's native runs between two calls of the hook. */
  private void time(MethodNode method, MethodInsnNode call, boolean works) {
    if (call.name.equals("getAdler") || call.name.startsWith("setDictionary")) {
      return;
    }
    Type[] types = Type.getArgumentTypes(call.desc);
    Insert out = new Insert(hook);
    int[] arguments = out.store(types, method.maxLocals);
    out.call("before", "()V");
    call.accept(out.load(types, arguments));
    if (works) {
      out.visitInsn(DUP2);
      pushWork(out, types, arguments, call.name.startsWith("deflate"));
      out.call("worked", "(JJ[BJIIII)V");
    } else if (call.name.equals("init")) {
      out.visitInsn(DUP2);
      // An inflater has no level or strategy.
      for (int missing = types.length; missing < 3; missing++) {
        out.visitInsn(ICONST_0);
      }
      out.load(types, arguments).call("opened", "(JIIZ)V");
    } else {
      out.load(types, arguments).visitLdcInsn(call.name.equals("reset") ? 1 : 0);
      out.call("finished", "(JZ)V");
    }
    replace(method, call, out);
  }

  /** Pushes the stream, the input in the form of {@link ZipNatives}, the room, and two more. */
  private static void pushWork(Insert out, Type[] types, int[] arguments, boolean deflates) {
    boolean array = types[1].getSort() == Type.ARRAY;
    out.visitVarInsn(LLOAD, arguments[0]);
    if (array) {
      out.visitVarInsn(ALOAD, arguments[1]);
      out.visitVarInsn(ILOAD, arguments[2]);
      out.visitInsn(I2L);
    } else {
      out.visitInsn(ACONST_NULL);
      out.visitVarInsn(LLOAD, arguments[1]);
    }
    out.visitVarInsn(ILOAD, arguments[array ? 3 : 2]);
    int room = arguments.length - (deflates ? 3 : 1);
    for (int i = room; i < room + 3; i++) {
      if (i < arguments.length) {
        out.visitVarInsn(ILOAD, arguments[i]);
      } else {
        out.visitInsn(ICONST_0);
      }
    }
  }

  private static void replace(MethodNode method, MethodInsnNode call, Insert code) {
    method.instructions.insert(call, code.instructions);
    method.instructions.remove(call);
  }
}
