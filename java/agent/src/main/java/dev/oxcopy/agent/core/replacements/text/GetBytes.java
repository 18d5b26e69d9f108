package dev.oxcopy.agent.core.replacements.text;

import static dev.oxcopy.agent.core.rewrite.Code.require;
import static java.lang.invoke.MethodType.methodType;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARRAYLENGTH;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import dev.oxcopy.agent.core.boot.Fallible;
import dev.oxcopy.agent.core.boot.ForceInline;
import dev.oxcopy.agent.core.boot.Hooks;
import dev.oxcopy.agent.core.replacements.Limits;
import dev.oxcopy.agent.core.replacements.Replacement;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.agent.core.replacements.Service.Visit;
import dev.oxcopy.agent.core.report.Kind;
import dev.oxcopy.agent.core.report.Meter;
import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import dev.oxcopy.agent.core.rewrite.Insert;
import dev.oxcopy.internal.utf8.Offload;
import dev.oxcopy.internal.utf8.Utf8Guards;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/** Encoding a whole string. */
public final class GetBytes extends Replacement {
  public GetBytes() {
    super("String.getBytes", Kind.TEXT, "UTF-8; also Files.writeString");
  }

  @Override
  public List<String> owners() {
    return List.of(TextSites.STRING);
  }

  @Override
  public void place(ClassEdit owner, boolean profile) throws Unrecognized {
    // This one takes (coder, value, replace). Its own loop is for Latin1, and follows the scan.
    MethodNode latin1 = owner.method("encodeUTF8", "(B[BZ)[B");
    Code code = new Code(latin1);
    int scan = code.firstCall("hasNegatives");
    require(code.has(scan - 4, ALOAD, ICONST_0, ALOAD, ARRAYLENGTH, INVOKESTATIC, IFNE));
    require(code.slot(scan - 4) == 1 && code.slot(scan - 2) == 1);
    LabelNode notAscii = code.target(scan + 1);
    require(code.isReachedOnlyFrom(notAscii, scan + 1, scan + 1));
    latin1.instructions.insert(
        notAscii, new Insert(hook()).call("latin1", "([BZ)[B", 1, 2).returnUnlessNull());

    MethodNode utf16 = owner.method("encodeUTF8_UTF16", "([BZ)[B");
    utf16.instructions.insert(new Insert(hook()).call("utf16", "([BZ)[B", 0, 1).returnUnlessNull());
  }

  @Override
  public Map<String, Integer> thresholds(Limits limits, boolean profile) {
    return Map.of(
        "anyFrom", profile ? 1 : limits.encodeFrom(), "wideFrom", limits.encodeWideFrom());
  }

  @Override
  public List<Object> answers(boolean profile) throws ReflectiveOperationException {
    List<Object> answers = new ArrayList<>();
    for (String text : TextSamples.TEXTS) {
      answers.add(ByteBuffer.wrap(text.getBytes(UTF_8)));
      answers.add(TextSamples.strictly("getBytesNoRepl", text));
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
    static byte @Nullable [] utf16(byte[] value, boolean replace) {
      return Utf8Guards.isWorthEncoding(value, anyFrom, wideFrom)
          ? call(value, false, !replace)
          : null;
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
      if (!service.isOpen()) {
        return null;
      }
      Meter meter = service.meter();
      long begun = meter.begin(value.length);
      byte[] bytes = FullHeap.check(Offload.encode(value, latin1, strict), strict);
      meter.endOrDecline(begun, bytes == null ? 0 : bytes.length);
      return bytes;
    }
  }

  static final class Profiler extends Hook {
    private final Service service;

    /** Null on a JDK whose {@code getBytes} takes no hook. */
    private final @Nullable MethodHandle jdk = findJdkMethod();

    Profiler(Service service) {
      this.service = service;
    }

    @Override
    protected byte @Nullable [] encode(byte[] value, boolean latin1, boolean strict) {
      Visit visit = service.visit();
      if (visit == null) {
        return null;
      }
      try {
        Limits limits = service.limits;
        Meter meter =
            service.meterIf(
                latin1
                    ? value.length >= limits.encodeFrom()
                    : Utf8Guards.isWorthEncoding(
                        value, limits.encodeFrom(), limits.encodeWideFrom()));
        long begun = meter.begin(value.length);
        byte[] bytes = byJdk(value, latin1, strict);
        meter.endOrDecline(begun, bytes == null ? 0 : bytes.length);
        if (bytes != null) {
          service.census().texts().add(ByteBuffer.wrap(bytes), 0, bytes.length);
        }
        return bytes;
      } finally {
        visit.active = false;
      }
    }

    private byte @Nullable [] byJdk(byte[] value, boolean latin1, boolean strict) {
      try {
        byte coder = latin1 ? (byte) 0 : (byte) 1;
        return jdk == null ? null : (byte[]) jdk.invokeExact(coder, value, !strict);
      } catch (Error e) {
        throw e;
      } catch (Throwable loneSurrogate) {
        // The hooked call goes on to throw it, with the application's stack trace.
        return null;
      }
    }

    private static @Nullable MethodHandle findJdkMethod() {
      try {
        return MethodHandles.privateLookupIn(String.class, MethodHandles.lookup())
            .findStatic(
                String.class,
                "encodeUTF8",
                methodType(byte[].class, byte.class, byte[].class, boolean.class));
      } catch (ReflectiveOperationException e) {
        return null;
      }
    }
  }
}
