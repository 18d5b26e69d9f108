package dev.oxcopy.agent.core.rewrite;

import static dev.oxcopy.agent.core.rewrite.Code.require;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.ARRAYLENGTH;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.IF_ACMPNE;
import static org.objectweb.asm.Opcodes.IF_ICMPNE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.ISUB;
import static org.objectweb.asm.Opcodes.L2I;
import static org.objectweb.asm.Opcodes.LUSHR;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SWAP;

import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds the place for a hook in one of the JDK's methods, and inserts the call. Where the method
 * has a fast scan for ASCII, the place is just after that scan has failed, so ASCII pays nothing.
 */
final class TextSites {
  private static final String STRING = "java/lang/String";

  private TextSites() {}

  /** {@code encodeUTF8(coder, value, replace)}, whose own loop is for Latin1. */
  static void encodeLatin1(MethodNode method) throws Unrecognized {
    Code code = new Code(method);
    int scan = code.firstCall("hasNegatives");
    require(code.has(scan - 4, ALOAD, ICONST_0, ALOAD, ARRAYLENGTH, INVOKESTATIC, IFNE));
    require(code.slot(scan - 4) == 1 && code.slot(scan - 2) == 1);
    LabelNode notAscii = code.target(scan + 1);
    require(code.isReachedOnlyFrom(notAscii, scan + 1, scan + 1));
    method.instructions.insert(notAscii, encodeCall("encodeLatin1", 1));
  }

  /** {@code encodeUTF8_UTF16(value, replace)}. */
  static void encodeUtf16(MethodNode method) {
    method.instructions.insert(encodeCall("encodeUtf16", 0));
  }

  private static InsnList encodeCall(String hook, int valueSlot) {
    MethodNode out = new MethodNode();
    out.visitVarInsn(ALOAD, valueSlot);
    out.visitVarInsn(ILOAD, valueSlot + 1);
    call(out, hook, "([BZ)[B");
    return finishUnlessNull(out, false);
  }

  /** The constructor that decodes, or its strict twin, which is a static method. */
  static void decode(MethodNode method) throws Unrecognized {
    boolean constructor = method.name.equals("<init>");
    Code code = new Code(method);
    int scan = code.firstCall("hasNegatives", "countPositives");
    require(code.has(scan - 5, GETSTATIC, IFEQ, ALOAD, ILOAD, ILOAD, INVOKESTATIC));
    require(code.member(scan - 5).equals(STRING + ".COMPACT_STRINGS"));
    if (constructor) {
      require(code.has(scan - 8, ALOAD, GETSTATIC, IF_ACMPNE));
      require(code.member(scan - 7).equals("sun/nio/cs/UTF_8.INSTANCE"));
    }
    int branch = branchAfter(code, scan);
    LabelNode notAscii = code.target(branch);
    LabelNode notCompact = code.target(scan - 4);
    for (LabelNode place :
        notAscii == notCompact ? List.of(notAscii) : List.of(notAscii, notCompact)) {
      require(code.isReachedOnlyFrom(place, scan - 4, branch));
      MethodNode out = new MethodNode();
      out.visitVarInsn(ALOAD, code.slot(scan - 3));
      out.visitVarInsn(ILOAD, code.slot(scan - 2));
      out.visitVarInsn(ILOAD, code.slot(scan - 1));
      call(out, constructor ? "newString" : "readString", "([BII)Ljava/lang/String;");
      method.instructions.insert(place, finishUnlessNull(out, constructor));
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

  /** Returns the hook's result, or in a constructor takes over its fields. Null falls through. */
  private static InsnList finishUnlessNull(MethodNode out, boolean constructor) {
    Label declined = new Label();
    out.visitInsn(DUP);
    out.visitJumpInsn(IFNULL, declined);
    if (constructor) {
      out.visitInsn(DUP);
      copyField(out, "value", "[B");
      copyField(out, "coder", "B");
    }
    out.visitInsn(constructor ? RETURN : ARETURN);
    out.visitLabel(declined);
    out.visitInsn(POP);
    return out.instructions;
  }

  private static void copyField(MethodNode out, String name, String type) {
    out.visitFieldInsn(GETFIELD, STRING, name, type);
    out.visitVarInsn(ALOAD, 0);
    out.visitInsn(SWAP);
    out.visitFieldInsn(PUTFIELD, STRING, name, type);
  }

  /**
   * A coder's loop over arrays. It hands the JDK's ASCII routine its two indexes and the room that
   * is left, and adds the count to both indexes. The hook follows, and adds its own two counts.
   */
  static void arrayLoop(MethodNode method, String hook, String... asciiRoutine)
      throws Unrecognized {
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

    MethodNode out = new MethodNode();
    out.visitVarInsn(ALOAD, 1);
    out.visitVarInsn(ILOAD, srcAt);
    out.visitVarInsn(ALOAD, 2);
    out.visitVarInsn(ILOAD, dstAt);
    for (int room = first + 4; room < scan; room++) {
      code.at(room).accept(out);
    }
    String buffers = method.desc.substring(1, method.desc.indexOf(')'));
    String decoder = pushDecoder(out, hook);
    call(out, hook, "(" + buffers.replace(";", ";I") + "I" + decoder + ")J");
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
  static void bufferLoop(MethodNode method, String hook) {
    MethodNode out = new MethodNode();
    out.visitVarInsn(ALOAD, 1);
    out.visitVarInsn(ALOAD, 2);
    String decoder = pushDecoder(out, hook);
    call(out, hook, method.desc.substring(0, method.desc.indexOf(')')) + decoder + ")V");
    method.instructions.insert(out.instructions);
  }

  /** A decoder's hooks take the decoder last. Returns the descriptor of what was pushed. */
  private static String pushDecoder(MethodNode out, String hook) {
    if (!hook.startsWith("decode")) {
      return "";
    }
    out.visitVarInsn(ALOAD, 0);
    return "Ljava/nio/charset/CharsetDecoder;";
  }

  private static void call(MethodNode out, String hook, String descriptor) {
    out.visitMethodInsn(INVOKESTATIC, TextRewriter.HOOKS, hook, descriptor, false);
  }
}
