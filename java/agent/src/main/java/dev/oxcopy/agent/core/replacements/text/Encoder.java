package dev.oxcopy.agent.core.replacements.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.agent.core.boot.Fallible;
import dev.oxcopy.agent.core.boot.ForceInline;
import dev.oxcopy.agent.core.boot.Hooks;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import dev.oxcopy.internal.utf8.Offload;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CoderResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The two loops of the UTF-8 encoder. */
public final class Encoder extends TextReplacement {
  public Encoder() {
    super("CharsetEncoder", "UTF-8; Writers, PrintStream, heap and direct buffers");
  }

  @Override
  public List<String> owners() {
    return List.of("sun/nio/cs/UTF_8$Encoder");
  }

  @Override
  public void place(ClassEdit owner) throws Unrecognized {
    String buffers = "Ljava/nio/CharBuffer;Ljava/nio/ByteBuffer;";
    TextSites.coder(owner, hook(), "encode", buffers, "encodeASCII", "uncheckedEncodeASCII");
  }

  @Override
  public Map<String, Integer> thresholds() {
    return Map.of("anyFrom", Math.max(Offload.encodeFrom(), 1));
  }

  @Override
  public List<Object> answers() {
    List<Object> answers = new ArrayList<>();
    for (String text : TextSamples.TEXTS) {
      for (CharBuffer src : List.of(CharBuffer.wrap(text.toCharArray()), CharBuffer.wrap(text))) {
        ByteBuffer dst = ByteBuffer.allocate(600).position(5).slice();
        CoderResult result = UTF_8.newEncoder().encode(src, dst, true);
        answers.add(List.of(result.toString(), src.position(), dst.flip()));
      }
    }
    return answers;
  }

  /**
   * As the decoder's hook. Rust always stops at an error, as an encoder tells its replacement only
   * by allocating a copy.
   */
  @SuppressWarnings("NonFinalStaticField")
  public abstract static class Hook extends Hooks {
    static Hook worker;
    static int anyFrom = Integer.MAX_VALUE;

    @ForceInline
    public static long onArrays(CharBuffer src, int srcAt, ByteBuffer dst, int dstAt, int room) {
      return room < anyFrom || isError(src.array(), srcAt) ? 0 : callAt(src, srcAt, dst, dstAt);
    }

    @ForceInline
    public static void onBuffers(CharBuffer src, ByteBuffer dst) {
      if (Math.min(src.remaining(), dst.remaining()) >= anyFrom && !dst.isReadOnly()) {
        int from = src.position();
        int to = dst.position();
        if (!call(src, dst)) {
          src.position(from);
          dst.position(to);
        }
      }
    }

    @ForceInline
    private static boolean isError(char[] chars, int at) {
      return Character.isSurrogate(chars[at])
          && !(at + 1 < chars.length && Character.isSurrogatePair(chars[at], chars[at + 1]));
    }

    @Fallible
    private static long callAt(CharBuffer src, int srcAt, ByteBuffer dst, int dstAt) {
      int from = srcAt - src.arrayOffset();
      int to = dstAt - dst.arrayOffset();
      worker.encode(src.position(from), dst.position(to));
      return (long) (src.position() - from) << 32 | (dst.position() - to);
    }

    @Fallible
    private static boolean call(CharBuffer src, ByteBuffer dst) {
      worker.encode(src, dst);
      return true;
    }

    protected abstract void encode(CharBuffer src, ByteBuffer dst);
  }

  static final class Worker extends Hook {
    private final Service service;

    Worker(Service service) {
      this.service = service;
    }

    @Override
    protected void encode(CharBuffer src, ByteBuffer dst) {
      if (service.takes(Math.min(src.remaining(), dst.remaining()))) {
        int from = dst.position();
        Offload.encode(src, dst);
        service.meter().countOrDecline(dst.position() - from);
      }
    }
  }
}
