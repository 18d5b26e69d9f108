package dev.oxcopy.agent.core.replacements.text;

import static java.nio.charset.CodingErrorAction.REPLACE;
import static java.nio.charset.CodingErrorAction.REPORT;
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
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The two loops of the UTF-8 decoder. */
public final class Decoder extends TextReplacement {
  public Decoder() {
    super("CharsetDecoder", "UTF-8; Readers, Charset.decode, heap and direct buffers");
  }

  @Override
  public List<String> owners() {
    return List.of("sun/nio/cs/UTF_8$Decoder");
  }

  @Override
  public void place(ClassEdit owner) throws Unrecognized {
    String buffers = "Ljava/nio/ByteBuffer;Ljava/nio/CharBuffer;";
    TextSites.coder(owner, hook(), "decode", buffers, "decodeASCII", "uncheckedDecodeASCII");
  }

  @Override
  public Map<String, Integer> thresholds() {
    return Map.of("anyFrom", Math.max(Offload.decodeFrom(), 1));
  }

  @Override
  public List<Object> answers() {
    List<Object> answers = new ArrayList<>();
    for (byte[] bytes : TextSamples.bytes()) {
      for (CodingErrorAction action : List.of(REPORT, REPLACE)) {
        ByteBuffer src = ByteBuffer.allocate(bytes.length + 3).put(3, bytes).position(3);
        answers.add(answer(src.slice(), action));
        answers.add(answer(src.slice().asReadOnlyBuffer(), action));
      }
    }
    return answers;
  }

  private static Object answer(ByteBuffer src, CodingErrorAction action) {
    CharBuffer dst = CharBuffer.allocate(400).position(5).slice();
    CoderResult result = UTF_8.newDecoder().onMalformedInput(action).decode(src, dst, true);
    return List.of(result.toString(), src.position(), dst.flip());
  }

  /** Takes some whole characters that fit, perhaps none. The JDK's loop does what is left. */
  @SuppressWarnings("NonFinalStaticField")
  public abstract static class Hook extends Hooks {
    static Hook worker;
    static int anyFrom = Integer.MAX_VALUE;

    /**
     * Continues the loop over arrays, which keeps its own indexes and sets both buffers' positions
     * from them when it ends.
     *
     * @param room the lesser of what is left of the two buffers
     * @return the bytes read, in the upper half, and the chars written, in the lower
     */
    @ForceInline
    @SuppressWarnings("ByteBufferBackingArray") // The index has the offset in it.
    public static long onArrays(
        ByteBuffer src, int srcAt, CharBuffer dst, int dstAt, int room, CharsetDecoder decoder) {
      return room < anyFrom || (isError(src.array(), srcAt) && !replaces(decoder))
          ? 0
          : callAt(src, srcAt, dst, dstAt, decoder);
    }

    /** Runs before the loop over buffers that have no array, and moves their positions. */
    @ForceInline
    public static void onBuffers(ByteBuffer src, CharBuffer dst, CharsetDecoder decoder) {
      if (Math.min(src.remaining(), dst.remaining()) >= anyFrom && !dst.isReadOnly()) {
        int from = src.position();
        int to = dst.position();
        if (!call(src, dst, decoder)) {
          src.position(from);
          dst.position(to);
        }
      }
    }

    /**
     * Whether the character at which the scan for ASCII stopped is plainly malformed. Unless Rust
     * replaces errors, a coder starts its loop anew after each, and where they are dense even a
     * call that declines would show.
     */
    @ForceInline
    private static boolean isError(byte[] bytes, int at) {
      int first = bytes[at];
      return first < 0
          && (first < (byte) 0xC2
              || first > (byte) 0xF4
              || (at + 1 < bytes.length && bytes[at + 1] >= (byte) 0xC0));
    }

    /** Whether the decoder would write for an error just what Rust does. */
    private static boolean replaces(CharsetDecoder decoder) {
      return decoder.malformedInputAction() == REPLACE && decoder.replacement().equals("\uFFFD");
    }

    @Fallible
    private static long callAt(
        ByteBuffer src, int srcAt, CharBuffer dst, int dstAt, CharsetDecoder decoder) {
      int from = srcAt - src.arrayOffset();
      int to = dstAt - dst.arrayOffset();
      worker.decode(src.position(from), dst.position(to), replaces(decoder));
      return (long) (src.position() - from) << 32 | (dst.position() - to);
    }

    @Fallible
    private static boolean call(ByteBuffer src, CharBuffer dst, CharsetDecoder decoder) {
      worker.decode(src, dst, replaces(decoder));
      return true;
    }

    /** With {@code replace} it goes on past errors, and writes U+FFFD for each. */
    protected abstract void decode(ByteBuffer src, CharBuffer dst, boolean replace);
  }

  static final class Worker extends Hook {
    private final Service service;

    Worker(Service service) {
      this.service = service;
    }

    @Override
    protected void decode(ByteBuffer src, CharBuffer dst, boolean replace) {
      if (service.takes(Math.min(src.remaining(), dst.remaining()))) {
        int from = src.position();
        Offload.decode(src, dst, replace);
        service.meter().countOrDecline(src.position() - from);
      }
    }
  }
}
