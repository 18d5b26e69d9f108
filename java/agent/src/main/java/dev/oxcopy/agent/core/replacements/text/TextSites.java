package dev.oxcopy.agent.core.replacements.text;

import static dev.oxcopy.agent.core.rewrite.Code.require;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IF_ACMPNE;
import static org.objectweb.asm.Opcodes.IF_ICMPNE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.ISUB;
import static org.objectweb.asm.Opcodes.L2I;
import static org.objectweb.asm.Opcodes.LUSHR;

import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import dev.oxcopy.agent.core.rewrite.Insert;
import java.util.List;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/** The places for a hook that more than one of the JDK's methods has. */
final class TextSites {
  static final String STRING = "java/lang/String";

  private TextSites() {}

  /** The constructor that decodes, or a static method that does, with the hook's method for it. */
  static void decode(MethodNode method, String hook, String call) throws Unrecognized {
    boolean constructor = method.name.equals("<init>");
    Code code = new Code(method);
    int scan = code.firstCall("hasNegatives", "countPositives");
    require(code.has(scan - 3, ALOAD, ILOAD, ILOAD, INVOKESTATIC));
    // After JDK 25 a static method may test for compact strings in another place, or not at all.
    boolean testsCompact =
        code.has(scan - 5, GETSTATIC, IFEQ)
            && code.member(scan - 5).equals(STRING + ".COMPACT_STRINGS");
    if (constructor) {
      require(testsCompact && code.has(scan - 8, ALOAD, GETSTATIC, IF_ACMPNE));
      require(code.member(scan - 7).equals("sun/nio/cs/UTF_8.INSTANCE"));
    } else {
      require(code.slot(scan - 3) == 0 && code.slot(scan - 2) == 1 && code.slot(scan - 1) == 2);
    }
    int branch = branchAfter(code, scan);
    LabelNode notAscii = code.target(branch);
    LabelNode notCompact = testsCompact ? code.target(scan - 4) : notAscii;
    for (LabelNode place :
        notAscii == notCompact ? List.of(notAscii) : List.of(notAscii, notCompact)) {
      require(code.isReachedOnlyFrom(place, scan - 4, branch));
      int[] range = {code.slot(scan - 3), code.slot(scan - 2), code.slot(scan - 1)};
      Insert out = new Insert(hook).call(call, "([BII)Ljava/lang/String;", range);
      method.instructions.insert(
          place, constructor ? out.becomeUnlessNull() : out.returnUnlessNull());
    }
  }

  /** The index of the jump that is taken when the scan has found a byte that is not ASCII. */
  private static int branchAfter(Code code, int scan) throws Unrecognized {
    if (code.member(scan).endsWith(".hasNegatives")) {
      require(code.has(scan + 1, IFNE));
      return scan + 1;
    }
    // The count is stored, and then compared with the length. The end may be worked out between.
    int length = code.slot(scan - 1);
    require(code.has(scan + 1, ISTORE) && code.slot(scan + 1) > length);
    int compare = scan + 2;
    if (code.has(compare, ILOAD, ILOAD, IADD, ISTORE) && code.slot(compare + 3) > length) {
      compare += 4;
    }
    require(code.has(compare, ILOAD, ILOAD, IF_ICMPNE));
    require(code.slot(compare) == code.slot(scan + 1) && code.slot(compare + 1) == length);
    return compare + 2;
  }

  /**
   * Both loops of a coder.
   *
   * @param verb {@code encode} or {@code decode}
   * @param buffers the descriptors of the loops' two parameters
   */
  static void coder(
      ClassEdit owner, String hook, String verb, String buffers, String... asciiRoutine)
      throws Unrecognized {
    String descriptor = "(" + buffers + ")Ljava/nio/charset/CoderResult;";
    arrayLoop(owner.method(verb + "ArrayLoop", descriptor), hook, buffers, asciiRoutine);
    bufferLoop(owner.method(verb + "BufferLoop", descriptor), hook, buffers);
  }

  /**
   * A coder's loop over arrays. It hands the JDK's ASCII routine its two indexes and the room that
   * is left, and adds the count to both indexes. The hook follows, and adds its own two counts.
   */
  private static void arrayLoop(
      MethodNode method, String hook, String buffers, String... asciiRoutine) throws Unrecognized {
    Code code = new Code(method);
    int scan = code.firstCall(asciiRoutine);
    int first = scan - 11;
    require(code.has(first, ALOAD, ILOAD, ALOAD, ILOAD, ILOAD, ILOAD, ISUB, ILOAD, ILOAD, ISUB));
    require(code.has(scan - 1, INVOKESTATIC, INVOKEINTERFACE, ISTORE));
    require(code.member(scan - 1).equals("java/lang/Math.min"));
    require(code.has(scan + 2, ILOAD, ILOAD, IADD, ISTORE, ILOAD, ILOAD, IADD, ISTORE));
    int srcAt = code.slot(first + 1);
    int dstAt = code.slot(first + 3);
    require(code.slot(first + 5) == srcAt && code.slot(scan + 5) == srcAt);
    require(code.slot(first + 8) == dstAt && code.slot(scan + 9) == dstAt);

    Insert out = new Insert(hook);
    out.visitVarInsn(ALOAD, 1);
    out.visitVarInsn(ILOAD, srcAt);
    out.visitVarInsn(ALOAD, 2);
    out.visitVarInsn(ILOAD, dstAt);
    for (int room = first + 4; room < scan; room++) {
      code.at(room).accept(out);
    }
    out.call("onArrays", "(" + buffers.replace(";", ";I") + "I" + pushDecoder(out, method) + ")J");
    out.visitInsn(DUP2);
    addTo(out, dstAt);
    out.visitLdcInsn(Integer.SIZE);
    out.visitInsn(LUSHR);
    addTo(out, srcAt);
    method.instructions.insert(code.at(scan + 9), out.instructions);
  }

  /** Pops a long, and adds its lower half to a local. */
  private static void addTo(MethodNode out, int slot) {
    out.visitInsn(L2I);
    out.visitVarInsn(ILOAD, slot);
    out.visitInsn(IADD);
    out.visitVarInsn(ISTORE, slot);
  }

  /** A coder's loop over other buffers, which starts from their positions. */
  private static void bufferLoop(MethodNode method, String hook, String buffers) {
    Insert out = new Insert(hook);
    out.visitVarInsn(ALOAD, 1);
    out.visitVarInsn(ALOAD, 2);
    out.call("onBuffers", "(" + buffers + pushDecoder(out, method) + ")V");
    method.instructions.insert(out.instructions);
  }

  /** A decoder's hooks take the decoder last. Returns the descriptor of what was pushed. */
  private static String pushDecoder(MethodNode out, MethodNode loop) {
    if (!loop.name.startsWith("decode")) {
      return "";
    }
    out.visitVarInsn(ALOAD, 0);
    return "Ljava/nio/charset/CharsetDecoder;";
  }
}
