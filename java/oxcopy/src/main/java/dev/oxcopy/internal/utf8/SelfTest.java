package dev.oxcopy.internal.utf8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Tries out what transcoding assumes of this JVM. It takes every way once, those that stand in at a
 * full heap too, so that no later call is the first to link or initialize anything.
 */
final class SelfTest {
  private SelfTest() {}

  /** Gives why Rust can't transcode, or null. After an error it may be run again. */
  static @Nullable String run() {
    try {
      Links.stage();
      for (String text : new String[] {"plain", "café", "한 😀"}) {
        byte[] value = Strings.STORAGE.value(text);
        byte[] utf8 = Offload.encode(value, Strings.STORAGE.isLatin1(text), true);
        if (utf8 == null
            || !JdkTranscoder.isValid(utf8, 0, utf8.length)
            || !JdkTranscoder.isValid(new byte[100], 0, 100)
            || !Transcoder.isValid(ByteBuffer.wrap(utf8), 0, utf8.length)
            || !text.equals(Offload.decode(utf8, 0, utf8.length, true))
            || !survivesStreams(text)) {
          return "Rust failed its self-test on this JVM";
        }
      }
      return null;
    } catch (RuntimeException | UnsatisfiedLinkError e) {
      return "its self-test threw " + e;
    }
  }

  private static boolean survivesStreams(String text) {
    ByteBuffer utf8 = ByteBuffer.allocate(64);
    CharBuffer chars = CharBuffer.allocate(64);
    Offload.encode(CharBuffer.wrap(text.concat("...").toCharArray()), utf8);
    Offload.decode(utf8.flip(), chars);
    return chars.flip().toString().startsWith(text);
  }
}
