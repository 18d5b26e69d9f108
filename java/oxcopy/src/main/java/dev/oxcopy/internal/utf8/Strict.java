package dev.oxcopy.internal.utf8;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CoderResult;

/**
 * Transcodes text that must have no error. Rust checks long text as it converts it. Java takes
 * short text, and finds the place of an error. Arguments are checked already.
 */
public final class Strict {
  /** Makes the exception for an error of {@code length} elements at {@code offset}. */
  public interface Complaint<E extends CharacterCodingException> {
    /** The exception to throw. */
    E at(int offset, int length);
  }

  private Strict() {}

  /** The UTF-8 form of text that has no lone surrogate. */
  public static <E extends CharacterCodingException> byte[] encode(
      CharSequence text, Complaint<E> complaint) throws E {
    byte[] utf8;
    if (text instanceof String s) {
      boolean inRust = s.length() >= Utf8Router.encodeFrom() && Utf8Router.tryStart();
      utf8 = inRust ? Transcoder.tryEncode(s, 0, s.length(), true) : null;
    } else {
      utf8 = Sequences.tryEncodeStrictly(text);
    }
    if (utf8 != null) {
      return utf8;
    }
    // What is checked must be what is encoded, though another thread changes the sequence.
    String s = text.toString();
    int lone = Utf8Loops.firstLoneSurrogate(s);
    if (lone >= 0) {
      throw complaint.at(lone, 1);
    }
    return JdkTranscoder.encode(s, 0, s.length());
  }

  /**
   * The string that well-formed bytes encode.
   *
   * @param src a {@code byte[]} or a {@code ByteBuffer}
   * @param origin the index in {@code src} from which an error's offset counts
   */
  public static <E extends CharacterCodingException> String decode(
      Object src, int from, int to, int origin, Complaint<E> complaint) throws E {
    boolean inRust = to - from >= Utf8Router.decodeFrom() && Utf8Router.tryStart();
    String s = inRust ? Transcoder.tryDecode(src, from, to, true) : null;
    if (s != null) {
      return s;
    }
    ByteBuffer bytes =
        (src instanceof byte[] array ? ByteBuffer.wrap(array) : ((ByteBuffer) src).duplicate())
            .limit(to)
            .position(from);
    CharBuffer chars = CharBuffer.allocate(to - from);
    CoderResult result = UTF_8.newDecoder().decode(bytes, chars, true);
    if (result.isError()) {
      throw complaint.at(bytes.position() - origin, result.length());
    }
    return chars.flip().toString();
  }
}
