package dev.oxcopy.agent.core.work;

import static java.lang.invoke.MethodType.methodType;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's own code, called from a hook so that a profile can time it. It reaches the same hook
 * again, which must then decline.
 */
final class JdkTranscoder implements Transcoder {
  /** Null on a JDK whose {@code getBytes} takes no hook. */
  private static final @Nullable MethodHandle ENCODE = findEncode();

  @Override
  public byte @Nullable [] encode(byte[] value, boolean latin1, boolean strict) {
    try {
      byte coder = latin1 ? (byte) 0 : (byte) 1;
      return ENCODE == null ? null : (byte[]) ENCODE.invokeExact(coder, value, !strict);
    } catch (Error e) {
      throw e;
    } catch (Throwable loneSurrogate) {
      // The hooked call goes on to throw it, with the application's stack trace.
      return null;
    }
  }

  @Override
  public void encode(CharBuffer src, ByteBuffer dst) {
    UTF_8.newEncoder().encode(src, dst, false);
  }

  @Override
  public @Nullable String decode(byte[] bytes, int from, int to, boolean strict) {
    String text = new String(bytes, from, to - from, UTF_8);
    return strict && text.indexOf(0xFFFD) >= 0 ? null : text;
  }

  @Override
  public void decode(ByteBuffer src, CharBuffer dst, boolean replace) {
    UTF_8
        .newDecoder()
        .onMalformedInput(replace ? CodingErrorAction.REPLACE : CodingErrorAction.REPORT)
        .decode(src, dst, false);
  }

  private static @Nullable MethodHandle findEncode() {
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
