package dev.oxcopy.internal.utf8;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.internal.config.Utf8Defaults;
import dev.oxcopy.internal.copy.CopyRouter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Transcodes long text once the library is ready. Plain ASCII needs only a copy, so it stays here;
 * the rest goes to Rust, and to {@link JdkTranscoder} if Rust declines.
 *
 * <p>Its arguments are checked already. UTF-8 lies in a {@code byte[]} or a {@code ByteBuffer}.
 */
final class Transcoder {
  private Transcoder() {}

  static byte[] encode(String s, int begin, int end) {
    byte[] utf8 = tryEncode(s, begin, end, false);
    return utf8 != null ? utf8 : JdkTranscoder.encode(s, begin, end);
  }

  /** Returns null if Rust declines, as it does at an error if {@code strict}. */
  static byte @Nullable [] tryEncode(String s, int begin, int end, boolean strict) {
    byte[] value = Strings.STORAGE.value(s);
    boolean latin1 = Strings.STORAGE.isLatin1(s);
    if (latin1 && isPlain(value, begin, end)) {
      return end - begin == value.length && value.length < CopyRouter.small
          ? value.clone()
          : copy(value, begin, end);
    }
    int options = Job.ofStorage(latin1) | Job.strictIf(strict);
    return Encoding.toArray(options, value, bytes(begin, latin1), bytes(end, latin1));
  }

  static int encode(String s, int begin, int end, Object dst, int offset, int room) {
    byte[] value = Strings.STORAGE.value(s);
    boolean latin1 = Strings.STORAGE.isLatin1(s);
    if (latin1 && isPlain(value, begin, end)) {
      return JdkTranscoder.put(value, begin, end - begin, dst, offset, room);
    }
    int written =
        Encoding.into(
            Job.ofStorage(latin1),
            value,
            bytes(begin, latin1),
            bytes(end, latin1),
            dst,
            offset,
            room);
    return written != Encoding.DECLINED
        ? written
        : JdkTranscoder.encode(s, begin, end, dst, offset, room);
  }

  static long encodedLength(String s, int begin, int end) {
    byte[] value = Strings.STORAGE.value(s);
    boolean latin1 = Strings.STORAGE.isLatin1(s);
    if (latin1 && isPlain(value, begin, end)) {
      return (long) end - begin;
    } else if (latin1
        && end - begin < Utf8Defaults.COUNT_LATIN1_FROM
        && !Thresholds.SHORTCUTS_OFF) {
      return Utf8Loops.encodedLength(value, begin, end);
    }
    long length =
        Steps.measure(Job.ofStorage(latin1), value, bytes(begin, latin1), bytes(end, latin1));
    return length >= 0 ? length : Utf8Loops.encodedLength(s, begin, end);
  }

  static String decode(Object src, int from, int to) {
    String s = tryDecode(src, from, to, false);
    return s != null ? s : JdkTranscoder.decode(src, from, to);
  }

  /** Returns null if Rust declines, as it does at an error if {@code strict}. */
  static @Nullable String tryDecode(Object src, int from, int to, boolean strict) {
    return Strings.COMPACT && src instanceof byte[] array && isPlain(array, from, to)
        ? Strings.adopt(copy(array, from, to), true)
        : Decoding.toString(src, from, to, strict);
  }

  /**
   * Has a JDK that reads twice decode the text, and mends the one thing that a racing writer can
   * make it get wrong: Latin1 text stored as UTF16. Seeing the coder saves a scan.
   */
  static String decodeShort(byte[] bytes, int from, int to) {
    String s = new String(bytes, from, to - from, UTF_8);
    return Strings.STORAGE.isLatin1(s)
            || !Strings.COMPACT
            || Utf8Loops.hasWideChar(Strings.STORAGE.value(s))
        ? s
        : new String(s.toCharArray());
  }

  static boolean isValid(Object src, int from, int to) {
    if (src instanceof byte[] array && isPlain(array, from, to)) {
      return true;
    }
    long step = Steps.all(Job.VALIDATE, src, from, to, Steps.NOWHERE, 0, 0);
    return !Step.isStopped(step)
        && (Step.read(step) == to - from || JdkTranscoder.isValid(src, from, to));
  }

  private static byte[] copy(byte[] bytes, int from, int to) {
    return CopyRouter.staysInJdk(bytes, from, to)
        ? Arrays.copyOfRange(bytes, from, to)
        : (byte[]) CopyRouter.copyOfRange(byte[].class, bytes, from, to);
  }

  private static boolean isPlain(byte[] bytes, int from, int to) {
    return !Thresholds.SHORTCUTS_OFF && Strings.isAscii(bytes, from, to);
  }

  private static int bytes(int chars, boolean latin1) {
    return latin1 ? chars : chars << 1;
  }
}
