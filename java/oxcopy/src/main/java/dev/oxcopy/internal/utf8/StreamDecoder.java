package dev.oxcopy.internal.utf8;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.CodingErrorAction;
import org.jspecify.annotations.Nullable;

/**
 * A decoder that has Rust take what it can, and the JDK's own decoder the rest: short input, a cut
 * character, the last few chars of room, and errors. So every result and position is the JDK's.
 */
public final class StreamDecoder extends CharsetDecoder {
  private final CharsetDecoder jdk = UTF_8.newDecoder();

  /** Takes leading ASCII with the JDK's intrinsic, which Rust can't beat. Made on first use. */
  private @Nullable CharsetDecoder ascii;

  /** A decoder with the initial settings of the JDK's. */
  public StreamDecoder() {
    super(UTF_8, 1, 1);
  }

  @Override
  protected CoderResult decodeLoop(ByteBuffer src, CharBuffer dst) {
    if (isWorthwhile(src, dst)) {
      if (src.hasArray()
          && dst.hasArray()
          && !Thresholds.SHORTCUTS_OFF
          && src.get(src.position()) >= 0) {
        ascii = ascii != null ? ascii : US_ASCII.newDecoder();
        ascii.decode(src, dst, false);
      }
      if (isWorthwhile(src, dst) && Utf8Router.tryStart()) {
        boolean replace =
            malformedInputAction() == CodingErrorAction.REPLACE && replacement().equals("\uFFFD");
        Offload.decode(src, dst, replace);
      }
    }
    // The end of the input is for our own caller to report.
    return jdk.decode(src, dst, false);
  }

  @Override
  protected void implOnMalformedInput(CodingErrorAction action) {
    jdk.onMalformedInput(action);
  }

  @Override
  protected void implReplaceWith(String replacement) {
    // Null while the superclass's constructor sets the usual replacement.
    if (jdk != null) {
      jdk.replaceWith(replacement);
    }
  }

  private static boolean isWorthwhile(ByteBuffer src, CharBuffer dst) {
    return Math.min(src.remaining(), dst.remaining()) > Utf8Router.decodeFrom();
  }
}
