package dev.oxcopy.agent.core;

import dev.oxcopy.agent.core.boot.Port;
import dev.oxcopy.agent.core.rewrite.Hook;
import dev.oxcopy.agent.core.work.Copier;
import dev.oxcopy.agent.core.work.Transcoder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Passes the hooks' calls to the switchboard. {@link BootClasses} defines this class, so that it
 * extends the renamed {@link Port}. No other class may name it.
 */
final class Bridge extends Port {
  private final Switchboard board;

  Bridge(Switchboard board) {
    this.board = board;
  }

  @Override
  protected byte @Nullable [] encode(byte[] value, boolean latin1, boolean strict) {
    Transcoder transcoder = board.get(Hook.GET_BYTES);
    return transcoder == null ? null : transcoder.encode(value, latin1, strict);
  }

  @Override
  protected void encode(CharBuffer src, ByteBuffer dst) {
    Transcoder transcoder = board.get(Hook.ENCODER);
    if (transcoder != null) {
      transcoder.encode(src, dst);
    }
  }

  @Override
  protected @Nullable String decode(byte[] bytes, int from, int to, boolean strict) {
    Transcoder transcoder = board.get(strict ? Hook.READ_STRING : Hook.NEW_STRING);
    return transcoder == null ? null : transcoder.decode(bytes, from, to, strict);
  }

  @Override
  protected void decode(ByteBuffer src, CharBuffer dst, boolean replace) {
    Transcoder transcoder = board.get(Hook.DECODER);
    if (transcoder != null) {
      transcoder.decode(src, dst, replace);
    }
  }

  @Override
  protected boolean arraycopy(Object src, int srcPos, Object dest, int destPos, int count) {
    Copier copier = board.copier;
    return copier != null && copier.arraycopy(src, srcPos, dest, destPos, count);
  }

  @Override
  protected @Nullable Object copyOfRange(Object original, int from, int to) {
    Copier copier = board.copier;
    return copier == null ? null : copier.copyOfRange(original, from, to);
  }

  @Override
  protected void failed(Throwable cause) {
    board.trouble.tell(cause);
  }
}
