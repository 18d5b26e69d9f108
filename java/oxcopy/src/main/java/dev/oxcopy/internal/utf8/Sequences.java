package dev.oxcopy.internal.utf8;

import java.nio.BufferOverflowException;
import java.nio.CharBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Encodes chars that are not in a string, without making one. Arguments are checked already.
 *
 * <p>Chars in an array are read where they lie. Those of any other sequence go through a small
 * array, a part at a time.
 */
public final class Sequences {
  /** Chars in a part, which stays in the first-level cache. */
  private static final int PART = 4 << 10;

  private Sequences() {}

  /** The UTF-8 form of a range of chars. */
  public static byte[] encode(char[] chars, int from, int to) {
    byte[] utf8 = goesToRust(to - from) ? Encoding.toArray(0, chars, from, to) : null;
    return utf8 != null ? utf8 : encodeInJava(chars, from, to);
  }

  /** Writes the same to a {@code byte[]} or a {@code ByteBuffer}, all of it or none. */
  public static int encode(char[] chars, int from, int to, Object dst, int offset, int room) {
    int written =
        goesToRust(to - from)
            ? Encoding.into(0, chars, from, to, dst, offset, room)
            : Encoding.DECLINED;
    if (written != Encoding.DECLINED) {
      return written;
    }
    byte[] utf8 = encodeInJava(chars, from, to);
    return JdkTranscoder.put(utf8, 0, utf8.length, dst, offset, room);
  }

  /** The length of the same. */
  public static long encodedLength(char[] chars, int from, int to) {
    long length = goesToRust(to - from) ? Steps.measure(0, chars, from, to) : -1;
    return length >= 0 ? length : Utf8Loops.encodedLength(chars, from, to);
  }

  /** The UTF-8 form of a sequence. */
  public static byte[] encode(CharSequence text) {
    Parts parts = new Parts(text);
    if (parts.isSingle()) {
      return parts.next() ? encode(parts.chars, parts.from, parts.to) : new byte[0];
    }
    byte[] utf8 = JdkTranscoder.allocate(parts.measure());
    int length = parts.write(utf8, 0, utf8.length);
    return length == utf8.length ? utf8 : Arrays.copyOf(utf8, length);
  }

  /** Writes the same to a {@code byte[]} or a {@code ByteBuffer}, all of it or none. */
  public static int encode(CharSequence text, Object dst, int offset, int room) {
    Parts parts = new Parts(text);
    if (!parts.isSingle() && 3L * parts.length > room && parts.measure() > room) {
      throw new BufferOverflowException();
    }
    return parts.write(dst, offset, room);
  }

  /** The length of the same. */
  public static long encodedLength(CharSequence text) {
    return new Parts(text).measure();
  }

  /** The same as {@link #encode(CharSequence)}, or null if that would replace a lone surrogate. */
  static byte @Nullable [] tryEncodeStrictly(CharSequence text) {
    Parts parts = new Parts(text);
    if (!goesToRust(parts.length)) {
      return null;
    } else if (parts.isSingle()) {
      return parts.next() ? Encoding.toArray(Job.STRICT, parts.chars, parts.from, parts.to) : null;
    }
    byte[] utf8 = JdkTranscoder.allocate(parts.measure());
    int at = 0;
    for (parts.rewind(); parts.next(); ) {
      int job = Job.ENCODE | Job.STRICT | Job.MEASURED | Job.PRIVATE_OUTPUT;
      long step = Steps.all(job, parts.chars, parts.from, parts.to, utf8, at, utf8.length - at);
      if (Step.read(step) < parts.to - parts.from) {
        return null;
      }
      at += Step.made(step);
    }
    return at == utf8.length ? utf8 : null;
  }

  private static boolean goesToRust(int length) {
    return length >= Utf8Router.encodeFrom() && Utf8Router.tryStart();
  }

  private static byte[] encodeInJava(char[] chars, int from, int to) {
    boolean isShort = to - from <= PART;
    byte[] utf8 =
        JdkTranscoder.allocate(
            isShort ? 3L * (to - from) : Utf8Loops.encodedLength(chars, from, to));
    int length = Utf8Loops.encode(chars, from, to, utf8);
    return length == utf8.length ? utf8 : Arrays.copyOf(utf8, length);
  }

  /** The chars of a sequence, as ranges of an array. No range ends inside a surrogate pair. */
  private static final class Parts {
    final int length;
    final char[] chars;
    int from;
    int to;

    private final CharSequence text;
    private final boolean inPlace;
    private int done;

    Parts(CharSequence text) {
      this.text = text;
      length = text.length();
      if (text instanceof CharBuffer buffer && buffer.hasArray()) {
        inPlace = true;
        chars = buffer.array();
        from = buffer.arrayOffset() + buffer.position();
      } else {
        inPlace = false;
        chars = new char[Math.min(length, PART)];
      }
    }

    boolean isSingle() {
      return inPlace || length <= PART;
    }

    void rewind() {
      done = 0;
    }

    /** Moves to the next part, if there is one. */
    boolean next() {
      int count = inPlace ? length - done : Math.min(length - done, PART);
      if (count == 0) {
        return false;
      } else if (!inPlace) {
        load(count);
        count -= done + count < length && Character.isHighSurrogate(chars[count - 1]) ? 1 : 0;
      }
      to = from + count;
      done += count;
      return true;
    }

    long measure() {
      long bytes = 0;
      for (rewind(); next(); ) {
        bytes += encodedLength(chars, from, to);
      }
      return bytes;
    }

    int write(Object dst, int offset, int room) {
      int written = 0;
      for (rewind(); next(); ) {
        written += encode(chars, from, to, dst, offset + written, room - written);
      }
      return written;
    }

    private void load(int count) {
      if (text instanceof StringBuilder builder) {
        builder.getChars(done, done + count, chars, 0);
      } else if (text instanceof StringBuffer buffer) {
        buffer.getChars(done, done + count, chars, 0);
      } else if (text instanceof CharBuffer buffer) {
        buffer.get(buffer.position() + done, chars, 0, count);
      } else {
        for (int i = 0; i < count; i++) {
          chars[i] = text.charAt(done + i);
        }
      }
    }
  }
}
