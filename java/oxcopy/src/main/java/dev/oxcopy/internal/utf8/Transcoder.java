package dev.oxcopy.internal.utf8;

import static dev.oxcopy.internal.utf8.Utf8Scratch.isWide;
import static dev.oxcopy.internal.utf8.Utf8Scratch.made;
import static dev.oxcopy.internal.utf8.Utf8Scratch.read;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.internal.config.Utf8Defaults;
import dev.oxcopy.internal.copy.CopyRouter;
import java.nio.BufferOverflowException;

/**
 * Feeds text to Rust a slice at a time. Its arguments are checked already, and a source or
 * destination is a {@code byte[]} or a {@code ByteBuffer}.
 *
 * <p>Plain ASCII needs only a copy, so it stays here unless the route is forced.
 */
final class Transcoder {
  private Transcoder() {}

  static byte[] encode(String s, int begin, int end) {
    byte[] value = StringStorage.value(s);
    if (isPlain(s, value, begin, end)) {
      return end - begin == value.length && value.length < CopyRouter.SMALL
          ? value.clone()
          : Intrinsics.copyOfRange(value, begin, end);
    }
    return encodeSlices(s, begin, end);
  }

  static int encode(String s, int begin, int end, Object dst, int offset, int room) {
    byte[] value = StringStorage.value(s);
    return isPlain(s, value, begin, end)
        ? JdkTranscoder.put(value, begin, end - begin, dst, offset, room)
        : encodeSlices(s, begin, end, dst, offset, room);
  }

  static long encodedLength(String s, int begin, int end) {
    byte[] value = StringStorage.value(s);
    if (isPlain(s, value, begin, end)) {
      return (long) end - begin;
    }
    boolean latin1 = StringStorage.isLatin1(s);
    if (latin1 && end - begin < Utf8Defaults.COUNT_LATIN1_FROM && !Utf8Router.SHORTCUTS_OFF) {
      return Utf8Loops.encodedLength(value, begin, end);
    }
    try (Utf8Scratch scratch = Utf8Scratch.claim()) {
      return scratch == null
          ? Utf8Loops.encodedLength(s, begin, end)
          : measure(scratch, value, bytes(begin, latin1), bytes(end, latin1), latin1);
    }
  }

  static String decode(Object src, int from, int to) {
    return StringStorage.COMPACT && src instanceof byte[] array && isPlain(array, from, to)
        ? StringStorage.adopt(Intrinsics.copyOfRange(array, from, to), true)
        : decodeSlices(src, from, to);
  }

  static boolean isValid(Object src, int from, int to) {
    if (src instanceof byte[] array && isPlain(array, from, to)) {
      return true;
    }
    try (Utf8Scratch scratch = Utf8Scratch.claim()) {
      if (scratch == null) {
        return JdkTranscoder.isValid(src, from, to);
      }
      while (from < to) {
        int read = scratch.validate(src, from, to);
        if (read < 0) {
          return false;
        }
        from += read;
      }
      return true;
    }
  }

  private static byte[] encodeSlices(String s, int begin, int end) {
    byte[] value = StringStorage.value(s);
    boolean latin1 = StringStorage.isLatin1(s);
    int from = bytes(begin, latin1);
    int to = bytes(end, latin1);
    try (Utf8Scratch scratch = Utf8Scratch.claim()) {
      if (scratch == null) {
        return JdkTranscoder.encode(s, begin, end);
      }
      if (to - from <= Utf8Scratch.SLICE) {
        byte[] utf8 = new byte[made(scratch.encode(value, from, to, latin1))];
        scratch.store(utf8, 0, utf8.length);
        return utf8;
      }
      byte[] utf8 = JdkTranscoder.allocate(measure(scratch, value, from, to, latin1));
      write(scratch, value, from, to, latin1, utf8, 0, utf8.length);
      return utf8;
    }
  }

  private static int encodeSlices(String s, int begin, int end, Object dst, int offset, int room) {
    byte[] value = StringStorage.value(s);
    boolean latin1 = StringStorage.isLatin1(s);
    int from = bytes(begin, latin1);
    int to = bytes(end, latin1);
    try (Utf8Scratch scratch = Utf8Scratch.claim()) {
      if (scratch == null) {
        return JdkTranscoder.encode(s, begin, end, dst, offset, room);
      }
      // One slice is measured by encoding it. More must be known to fit before the first is stored.
      if (to - from > Utf8Scratch.SLICE
          && (latin1 ? 2L : 3L) * (end - begin) > room
          && measure(scratch, value, from, to, latin1) > room) {
        throw new BufferOverflowException();
      }
      return write(scratch, value, from, to, latin1, dst, offset, room);
    }
  }

  private static long measure(Utf8Scratch scratch, byte[] value, int from, int to, boolean latin1) {
    long length = 0;
    while (from < to) {
      long step = scratch.measure(value, from, to, latin1);
      length += made(step);
      from += read(step);
    }
    return length;
  }

  private static int write(
      Utf8Scratch scratch,
      byte[] value,
      int from,
      int to,
      boolean latin1,
      Object dst,
      int offset,
      int room) {
    int written = 0;
    while (from < to) {
      long step = scratch.encode(value, from, to, latin1);
      if (made(step) > room - written) {
        throw new BufferOverflowException();
      }
      scratch.store(dst, offset + written, made(step));
      written += made(step);
      from += read(step);
    }
    return written;
  }

  private static String decodeSlices(Object src, int from, int to) {
    try (Utf8Scratch scratch = Utf8Scratch.claim()) {
      if (scratch == null) {
        return JdkTranscoder.decode(src, from, to);
      }
      if (to - from > Utf8Scratch.SLICE) {
        return decodeLong(scratch, src, from, to);
      }
      long step = scratch.decode(src, from, to, StringStorage.COMPACT);
      boolean latin1 = StringStorage.COMPACT && !isWide(step);
      byte[] value = new byte[bytes(made(step), latin1)];
      scratch.store(value, 0, value.length);
      return StringStorage.adopt(value, latin1);
    }
  }

  /** Surveys the text, so that valid text is decoded straight into an array of the right size. */
  private static String decodeLong(Utf8Scratch scratch, Object src, int from, int to) {
    long chars = 0;
    boolean latin1 = StringStorage.COMPACT;
    for (int at = from; at < to; ) {
      long step = scratch.survey(src, at, to);
      chars += made(step);
      latin1 &= !isWide(step);
      at += read(step);
    }
    int expected = (int) Math.min(chars, to - from);
    String result = fill(scratch, src, from, to, expected, latin1);
    if (result == null && latin1) {
      result = fill(scratch, src, from, to, expected, false);
    }
    // Still null only if another thread changed the input: then any sound string will do.
    return result != null ? result : JdkTranscoder.decode(src, from, to);
  }

  /**
   * Returns null if the text calls for the other coder. Nothing here trusts {@code expected}: the
   * text may be malformed, or changed since the survey.
   */
  private static String fill(
      Utf8Scratch scratch, Object src, int from, int to, int expected, boolean latin1) {
    int width = bytes(1, latin1);
    byte[] value = JdkTranscoder.allocate((long) expected * width);
    int size = 0;
    boolean wide = !StringStorage.COMPACT;
    while (from < to) {
      long step = scratch.decode(src, from, to, latin1);
      wide |= isWide(step);
      if (wide && latin1) {
        return null;
      }
      from += read(step);
      int length = made(step) * width;
      if (length > value.length - size) {
        value = grow(value, size, (long) size + length, (long) (to - from) * width);
      }
      scratch.store(value, size, length);
      size += length;
    }
    if (!wide && !latin1) {
      return null;
    }
    return StringStorage.adopt(
        size == value.length ? value : Intrinsics.copyOf(value, size), latin1);
  }

  /** Makes room for {@code needed} bytes, and for as many {@code spare} ones as an array allows. */
  private static byte[] grow(byte[] value, int size, long needed, long spare) {
    byte[] grown =
        JdkTranscoder.allocate(Math.max(needed, Math.min(needed + spare, Integer.MAX_VALUE - 8)));
    Intrinsics.arraycopy(value, 0, grown, 0, size);
    return grown;
  }

  private static boolean isPlain(String s, byte[] value, int begin, int end) {
    return StringStorage.isLatin1(s) && isPlain(value, begin, end);
  }

  private static boolean isPlain(byte[] bytes, int from, int to) {
    return !Utf8Router.SHORTCUTS_OFF && StringStorage.isAscii(bytes, from, to);
  }

  private static int bytes(int chars, boolean latin1) {
    return latin1 ? chars : chars << 1;
  }
}
