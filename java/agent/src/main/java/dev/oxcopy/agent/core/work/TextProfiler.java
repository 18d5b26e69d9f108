package dev.oxcopy.agent.core.work;

import dev.oxcopy.agent.core.boot.TextHooks;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/** Has the JDK do a hook's work, notes the text, and meters the calls that Rust would take. */
public final class TextProfiler implements Transcoder {
  /** Set while the thread is in the JDK's code on a profiler's behalf. */
  private static final ThreadLocal<boolean[]> INSIDE =
      ThreadLocal.withInitial(() -> new boolean[1]);

  private final Transcoder shortText = new JdkTranscoder();
  private final Transcoder longText;
  private final int longFrom;
  private final int wideFrom;
  private final TextCensus census;

  /**
   * Rust would take text of {@code longFrom} chars, or for a decoding hook bytes, and more. It
   * would take a string beyond Latin1 from {@code wideFrom}.
   */
  public TextProfiler(Meter meter, int longFrom, int wideFrom, TextCensus census) {
    this.longText = new Metered(shortText, meter);
    this.longFrom = longFrom;
    this.wideFrom = wideFrom;
    this.census = census;
  }

  @Override
  public byte @Nullable [] encode(byte[] value, boolean latin1, boolean strict) {
    boolean[] inside = INSIDE.get();
    if (inside[0]) {
      return null;
    }
    inside[0] = true;
    try {
      int length = latin1 ? value.length : value.length / 2;
      boolean wide = !latin1 && length >= wideFrom && TextHooks.isWide(value);
      byte[] bytes = (wide ? longText : worker(length)).encode(value, latin1, strict);
      if (bytes != null) {
        census.add(ByteBuffer.wrap(bytes), 0, bytes.length);
      }
      return bytes;
    } finally {
      inside[0] = false;
    }
  }

  @Override
  public void encode(CharBuffer src, ByteBuffer dst) {
    boolean[] inside = INSIDE.get();
    if (inside[0]) {
      return;
    }
    inside[0] = true;
    try {
      int from = dst.position();
      worker(Math.min(src.remaining(), dst.remaining())).encode(src, dst);
      census.add(dst, from, dst.position());
    } finally {
      inside[0] = false;
    }
  }

  @Override
  public @Nullable String decode(byte[] bytes, int from, int to, boolean strict) {
    boolean[] inside = INSIDE.get();
    if (inside[0]) {
      return null;
    }
    inside[0] = true;
    try {
      census.add(ByteBuffer.wrap(bytes), from, to);
      boolean dense = to - from >= wideFrom && TextHooks.isDense(bytes, from, to - from);
      return (dense ? longText : worker(to - from)).decode(bytes, from, to, strict);
    } finally {
      inside[0] = false;
    }
  }

  @Override
  public void decode(ByteBuffer src, CharBuffer dst, boolean replace) {
    boolean[] inside = INSIDE.get();
    if (inside[0]) {
      return;
    }
    inside[0] = true;
    try {
      int from = src.position();
      worker(Math.min(src.remaining(), dst.remaining())).decode(src, dst, replace);
      census.add(src, from, src.position());
    } finally {
      inside[0] = false;
    }
  }

  private Transcoder worker(int length) {
    return length >= longFrom ? longText : shortText;
  }
}
