package dev.oxcopy.agent.core.boot;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The hooks' way into the agent's class loader. Its fields are not public and are set by
 * reflection, because whoever sets the port is handed the storage of strings.
 */
public abstract class Port {
  /** Set before any class is rewritten. */
  @SuppressWarnings("NonFinalStaticField")
  static Port instance;

  /** The last error that made a hook leave its call to the JDK. */
  @SuppressWarnings("NonFinalStaticField")
  static volatile @Nullable Throwable failure;

  protected Port() {}

  protected abstract byte @Nullable [] encode(byte[] value, boolean latin1, boolean strict);

  protected abstract void encode(CharBuffer src, ByteBuffer dst);

  protected abstract @Nullable String decode(byte[] bytes, int from, int to, boolean strict);

  protected abstract void decode(ByteBuffer src, CharBuffer dst, boolean replace);

  protected abstract boolean arraycopy(Object src, int srcPos, Object dest, int destPos, int count);

  protected abstract @Nullable Object copyOfRange(Object original, int from, int to);

  /** Tells the user of {@link #failure}. It may well overflow the stack again. */
  protected abstract void failed(Throwable cause);
}
