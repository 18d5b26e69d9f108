package dev.oxcopy.agent.core.replacements.text;

import static dev.oxcopy.agent.core.rewrite.Code.require;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARRAYLENGTH;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IF_ICMPNE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.ISTORE;

import dev.oxcopy.agent.core.boot.Fallible;
import dev.oxcopy.agent.core.boot.ForceInline;
import dev.oxcopy.agent.core.boot.Hooks;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import dev.oxcopy.agent.core.rewrite.Insert;
import dev.oxcopy.internal.utf8.Offload;
import dev.oxcopy.internal.utf8.Utf8Guards;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/** Encoding a whole string. */
public final class GetBytes extends TextReplacement {
  public GetBytes() {
    super("String.getBytes", "UTF-8; also Files.writeString");
  }

  @Override
  public List<String> owners() {
    return List.of(TextSites.STRING);
  }

  @Override
  public void place(ClassEdit owner) throws Unrecognized {
    // This one takes (coder, value, replace). Its own loop is for Latin1, and follows the scan.
    MethodNode latin1 = owner.method("encodeUTF8", "(B[BZ)[B", "(B[BLjava/lang/Class;)[B");
    // After JDK 25 the last is the class of the exception to throw, or null to replace.
    String descriptor = "(" + latin1.desc.substring("(B".length());
    latin1.instructions.insert(
        afterScan(new Code(latin1)),
        new Insert(hook()).call("latin1", descriptor, 1, 2).returnUnlessNull());

    MethodNode utf16 = owner.method("encodeUTF8_UTF16", descriptor);
    utf16.instructions.insert(
        new Insert(hook()).call("utf16", descriptor, 0, 1).returnUnlessNull());
  }

  /** Where the code goes on when the scan of the whole value has found more than ASCII. */
  private static LabelNode afterScan(Code code) throws Unrecognized {
    int scan = code.firstCall("hasNegatives", "countPositives");
    require(code.has(scan - 4, ALOAD, ICONST_0, ALOAD, ARRAYLENGTH, INVOKESTATIC));
    require(code.slot(scan - 4) == 1 && code.slot(scan - 2) == 1);
    int branch = scan + 1;
    if (code.member(scan).endsWith(".hasNegatives")) {
      require(code.has(branch, IFNE));
    } else {
      require(code.has(scan + 1, ISTORE, ILOAD, ALOAD, ARRAYLENGTH, IF_ICMPNE));
      require(code.slot(scan + 1) > 2 && code.slot(scan + 2) == code.slot(scan + 1));
      require(code.slot(scan + 3) == 1);
      branch = scan + 5;
    }
    require(code.isReachedOnlyFrom(code.target(branch), branch, branch));
    return code.target(branch);
  }

  @Override
  public Map<String, Integer> thresholds() {
    return from(Offload.encodeFrom(), Offload.encodeWideFrom());
  }

  @Override
  public List<Object> answers() throws ReflectiveOperationException {
    List<Object> answers = new ArrayList<>();
    for (String text : TextSamples.TEXTS) {
      answers.add(ByteBuffer.wrap(text.getBytes(UTF_8)));
      answers.add(TextSamples.strictly("getBytes", text));
    }
    return answers;
  }

  /** Takes a string's own storage. Null declines. */
  @SuppressWarnings("NonFinalStaticField")
  public abstract static class Hook extends Hooks {
    static Hook worker;
    static int anyFrom = Integer.MAX_VALUE;
    static int wideFrom = Integer.MAX_VALUE;

    @ForceInline
    static byte @Nullable [] latin1(byte[] value, boolean replace) {
      return value.length < anyFrom ? null : call(value, true, !replace);
    }

    @ForceInline
    static byte @Nullable [] latin1(byte[] value, @Nullable Class<?> exception) {
      return latin1(value, exception == null);
    }

    @ForceInline
    static byte @Nullable [] utf16(byte[] value, boolean replace) {
      return Utf8Guards.isWorthEncoding(value, anyFrom, wideFrom)
          ? call(value, false, !replace)
          : null;
    }

    @ForceInline
    static byte @Nullable [] utf16(byte[] value, @Nullable Class<?> exception) {
      return utf16(value, exception == null);
    }

    @Fallible
    private static byte @Nullable [] call(byte[] value, boolean latin1, boolean strict) {
      return value.length > Offload.MAX_LENGTH ? null : worker.encode(value, latin1, strict);
    }

    protected abstract byte @Nullable [] encode(byte[] value, boolean latin1, boolean strict);
  }

  static final class Worker extends Hook {
    private final Service service;

    Worker(Service service) {
      this.service = service;
    }

    @Override
    protected byte @Nullable [] encode(byte[] value, boolean latin1, boolean strict) {
      if (!service.takes(value.length)) {
        return null;
      }
      byte[] bytes = FullHeap.check(Offload.encode(value, latin1, strict), strict);
      service.meter().countOrDecline(bytes == null ? 0 : bytes.length);
      return bytes;
    }
  }
}
