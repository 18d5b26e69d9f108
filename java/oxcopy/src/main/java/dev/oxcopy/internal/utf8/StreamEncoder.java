package dev.oxcopy.internal.utf8;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import java.nio.charset.CodingErrorAction;
import org.jspecify.annotations.Nullable;

/** The counterpart of {@link StreamDecoder}. */
public final class StreamEncoder extends CharsetEncoder {
  private final CharsetEncoder jdk = UTF_8.newEncoder();

  /** Takes leading ASCII with the JDK's intrinsic, which Rust can't beat. Made on first use. */
  private @Nullable CharsetEncoder ascii;

  private boolean replacementIsUsual = true;

  /** An encoder with the initial settings of the JDK's. */
  public StreamEncoder() {
    super(UTF_8, UTF_8.newEncoder().averageBytesPerChar(), 3);
  }

  @Override
  protected CoderResult encodeLoop(CharBuffer src, ByteBuffer dst) {
    if (isWorthwhile(src, dst)) {
      if (src.hasArray()
          && dst.hasArray()
          && !Thresholds.SHORTCUTS_OFF
          && src.get(src.position()) < 0x80) {
        ascii = ascii != null ? ascii : US_ASCII.newEncoder();
        ascii.encode(src, dst, false);
      }
      if (isWorthwhile(src, dst) && Utf8Router.tryStart()) {
        Offload.encode(
            src, dst, malformedInputAction() == CodingErrorAction.REPLACE && replacementIsUsual);
      }
    }
    // The end of the input is for our own caller to report.
    return jdk.encode(src, dst, false);
  }

  @Override
  public boolean canEncode(char c) {
    return !Character.isSurrogate(c);
  }

  @Override
  public boolean isLegalReplacement(byte[] replacement) {
    return Utf8Loops.isValid(replacement, 0, replacement.length);
  }

  @Override
  protected void implOnMalformedInput(CodingErrorAction action) {
    jdk.onMalformedInput(action);
  }

  @Override
  protected void implReplaceWith(byte[] replacement) {
    // Null while the superclass's constructor sets the usual replacement.
    if (jdk != null) {
      jdk.replaceWith(replacement);
      replacementIsUsual = replacement.length == 1 && replacement[0] == '?';
    }
  }

  private static boolean isWorthwhile(CharBuffer src, ByteBuffer dst) {
    return Math.min(src.remaining(), dst.remaining() / 3) > Utf8Router.encodeFrom();
  }
}
