package dev.oxcopy.agent.core.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/**
 * Points a class's calls of {@code arraycopy}, {@code copyOf} and {@code copyOfRange} at the hooks.
 * Only the class that each call names is changed, so the method's frames stay true.
 */
public final class CopyRewriter {
  private static final int METHODREF_TAG = 10;

  /** A rewritten class, and how many of its calls were replaced. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Result(byte[] classFile, int sites) {}

  private CopyRewriter() {}

  /**
   * Whether a class may be rewritten at all. {@code Arrays} may not: the JIT fuses its allocations
   * and copies, and everything from {@code StringBuilder} up relies on that.
   */
  public static boolean mayRewrite(String name) {
    return !name.equals("java/util/Arrays")
        && !name.startsWith("java/lang/Oxcopy")
        && !name.startsWith("dev/oxcopy/internal/")
        && !name.equals("dev/oxcopy/Intrinsics");
  }

  /** A quick look at the constant pool, which spares most classes the parsing. */
  public static boolean makesCopies(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int i = 1; i < reader.getItemCount(); i++) {
      int item = reader.getItem(i);
      if (item > 0 && reader.readByte(item - 1) == METHODREF_TAG) {
        int nameAndType = reader.getItem(reader.readUnsignedShort(item + 2));
        if (isCopy(
            reader.readClass(item, buffer),
            reader.readUTF8(nameAndType, buffer),
            reader.readUTF8(nameAndType + 2, buffer))) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Null if the class has no call to replace.
   *
   * @param hooks the class to call in place of the JDK's, by the name of each method to replace
   */
  public static @Nullable Result rewrite(byte[] classFile, Map<String, String> hooks)
      throws AnalyzerException {
    if (!makesCopies(classFile)) {
      return null;
    }
    ClassReader reader = new ClassReader(classFile);
    ClassNode node = new ClassNode();
    reader.accept(node, 0);
    int sites = 0;
    for (MethodNode method : node.methods) {
      sites += rewrite(node.name, method, hooks);
    }
    if (sites == 0) {
      return null;
    }
    ClassWriter writer = new ClassWriter(reader, 0);
    node.accept(writer);
    return new Result(writer.toByteArray(), sites);
  }

  private static int rewrite(String owner, MethodNode method, Map<String, String> hooks)
      throws AnalyzerException {
    List<MethodInsnNode> calls = new ArrayList<>();
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode call
          && isCopy(call.owner, call.name, call.desc)
          && hooks.containsKey(call.name)) {
        calls.add(call);
      }
    }
    if (calls.isEmpty()) {
      return 0;
    }
    Set<MethodInsnNode> filling = FreshArrays.filledBy(owner, method, calls);
    for (MethodInsnNode call : calls) {
      if (!filling.contains(call)) {
        call.owner = hooks.get(call.name);
      }
    }
    return calls.size() - filling.size();
  }

  /** Rust gains nothing on arrays of references, so their {@code copyOf} is left out. */
  private static boolean isCopy(String owner, String name, String descriptor) {
    if (owner.equals("java/lang/System")) {
      return name.equals("arraycopy");
    }
    return owner.equals("java/util/Arrays")
        && (name.equals("copyOf") || name.equals("copyOfRange"))
        && !descriptor.startsWith("([L");
  }
}
