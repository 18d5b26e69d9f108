package dev.oxcopy.agent.core.work;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/** Counts another transcoder's work, in bytes of UTF-8. */
public record Metered(Transcoder worker, Meter meter) implements Transcoder {
  @Override
  public byte @Nullable [] encode(byte[] value, boolean latin1, boolean strict) {
    long begun = meter.begin(value.length);
    byte[] bytes = worker.encode(value, latin1, strict);
    meter.end(begun, value.length, bytes == null ? 0 : bytes.length);
    return bytes;
  }

  @Override
  public void encode(CharBuffer src, ByteBuffer dst) {
    int room = dst.remaining();
    int size = Math.min(src.remaining(), room);
    long begun = meter.begin(size);
    worker.encode(src, dst);
    meter.end(begun, size, room - dst.remaining());
  }

  @Override
  public @Nullable String decode(byte[] bytes, int from, int to, boolean strict) {
    long begun = meter.begin(to - from);
    String text = worker.decode(bytes, from, to, strict);
    meter.end(begun, to - from, text == null ? 0 : to - from);
    return text;
  }

  @Override
  public void decode(ByteBuffer src, CharBuffer dst, boolean replace) {
    int left = src.remaining();
    int size = Math.min(left, dst.remaining());
    long begun = meter.begin(size);
    worker.decode(src, dst, replace);
    meter.end(begun, size, left - src.remaining());
  }
}
