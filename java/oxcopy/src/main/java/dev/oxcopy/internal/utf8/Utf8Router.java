package dev.oxcopy.internal.utf8;

import static dev.oxcopy.internal.utf8.Thresholds.DECODE_FROM;
import static dev.oxcopy.internal.utf8.Thresholds.DECODE_WIDE_FROM;
import static dev.oxcopy.internal.utf8.Thresholds.ENCODE_FROM;
import static dev.oxcopy.internal.utf8.Thresholds.ENCODE_WIDE_FROM;
import static dev.oxcopy.internal.utf8.Thresholds.SCAN_FROM;
import static dev.oxcopy.internal.utf8.Thresholds.SHORTCUTS_OFF;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.load.Library;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * Picks the side for each call of {@code Utf8}, once its arguments are checked.
 *
 * <p>The library is not loaded until a long text turns out to need it. From then on every long text
 * goes to {@link Transcoder}, which tells ASCII at the JDK's own speed. Setting up waits for a call
 * that has the {@link Headroom}, so this class and those on the way to the JDK have no static
 * initializer.
 */
public final class Utf8Router {
  private static final String NO_LIBRARY = "there is no native library";

  /** Whether {@link Thresholds} may be used. Until then all stays in the JDK. */
  private static boolean configured;

  /** The most bytes for {@link Utf8Loops#isShortAscii}: 0 until it is linked, or to skip it. */
  private static int shortAscii;

  /** Whether Rust is ready. A stale false only sends one more call the long way round. */
  private static boolean ready;

  /** Why Rust is not in use, or null. It may be stale likewise. */
  private static @Nullable String problem;

  private Utf8Router() {}

  /** Whether plain {@code getBytes} is the way to encode this string. */
  public static boolean isShort(String s) {
    int length = s.length();
    return length < JdkTranscoder.PART && !isWorthEncoding(s, 0, length);
  }

  public static byte[] encode(String s, int begin, int end) {
    if (!isWorthEncoding(s, begin, end)) {
      return JdkTranscoder.encode(s, begin, end);
    }
    return ready ? Transcoder.encode(s, begin, end) : encodeBeforeStart(s, begin, end);
  }

  /** Long ASCII starts Rust too: only that side can encode it fast and with no allocation. */
  public static int encode(String s, int begin, int end, Object dst, int offset, int room) {
    return (isWorthEncoding(s, begin, end) && tryStart())
        ? Transcoder.encode(s, begin, end, dst, offset, room)
        : JdkTranscoder.encode(s, begin, end, dst, offset, room);
  }

  public static long encodedLength(String s, int begin, int end) {
    if (!isWorthScanning(end - begin)) {
      return Utf8Loops.encodedLength(s, begin, end);
    } else if (!ready && !SHORTCUTS_OFF && Utf8Loops.skipAscii(s, begin, end) == end) {
      return (long) end - begin;
    }
    return tryStart()
        ? Transcoder.encodedLength(s, begin, end)
        : Utf8Loops.encodedLength(s, begin, end);
  }

  /** Short ASCII is the commonest text of all, so it meets no other test. */
  @SuppressWarnings("deprecation") // This constructor is a plain copy, and small enough to inline.
  public static String decode(byte[] bytes, int from, int to) {
    return to - from >= 8 && to - from <= shortAscii && Utf8Loops.isShortAscii(bytes, from, to)
        ? new String(bytes, 0, from, to - from)
        : decodeAny(bytes, from, to);
  }

  private static String decodeAny(byte[] bytes, int from, int to) {
    if (!isWorthDecoding(bytes, from, to)) {
      return !JdkTranscoder.readsOnce && ready
          ? Transcoder.decodeShort(bytes, from, to)
          : JdkTranscoder.decode(bytes, from, to);
    }
    return ready ? Transcoder.decode(bytes, from, to) : decodeBeforeStart(bytes, from, to);
  }

  public static String decode(ByteBuffer src, int from, int to) {
    if (src.hasArray()) {
      return decode(src.array(), src.arrayOffset() + from, src.arrayOffset() + to);
    }
    return (ready && to - from >= DECODE_FROM)
        ? Transcoder.decode(src, from, to)
        : decode(JdkTranscoder.copy(src, from, to), 0, to - from);
  }

  public static boolean isValid(byte[] bytes, int from, int to) {
    if (!isWorthScanning(to - from)) {
      return Utf8Loops.isValid(bytes, from, to);
    } else if (!ready && !SHORTCUTS_OFF && Utf8Loops.isAscii(bytes, from, to)) {
      return true;
    }
    return tryStart() ? Transcoder.isValid(bytes, from, to) : Utf8Loops.isValid(bytes, from, to);
  }

  public static boolean isValid(ByteBuffer src, int from, int to) {
    if (src.hasArray()) {
      return isValid(src.array(), src.arrayOffset() + from, src.arrayOffset() + to);
    }
    return (isWorthScanning(to - from) && tryStart())
        ? Transcoder.isValid(src, from, to)
        : JdkTranscoder.isValid(src, from, to);
  }

  /** Where long text goes, for the status. Loads the library. */
  public static String describe() {
    return start() == null
        ? "in Rust; bytes read there: " + bytesRead()
        : "in the JDK, as " + problem;
  }

  /** How many bytes Rust has read. The library must be available. */
  public static long bytesRead() {
    return Utf8Natives.bytesRead();
  }

  /** Sets up all that a call can need, or throws. Gives why Rust can't be used, or null. */
  static synchronized @Nullable String start() {
    if (!ready && isWorthStarting()) {
      Headroom.require();
      configure();
      if (Settings.current().route() == Settings.Route.JDK) {
        problem = "oxcopy.route says";
      } else {
        problem = Library.isAvailable() ? SelfTest.run() : NO_LIBRARY;
        ready = problem == null;
      }
    }
    return problem;
  }

  /** The chars from which any text is worth encoding in Rust. */
  static int encodeFrom() {
    return isConfigured() ? ENCODE_FROM : Integer.MAX_VALUE;
  }

  /** The bytes from which any text is worth decoding in Rust. */
  static int decodeFrom() {
    return isConfigured() ? DECODE_FROM : Integer.MAX_VALUE;
  }

  private static boolean isWorthScanning(int length) {
    return isConfigured() && length >= SCAN_FROM;
  }

  private static boolean isWorthEncoding(String s, int begin, int end) {
    return isConfigured()
        && Utf8Guards.isWorthEncoding(s, begin, end, ENCODE_FROM, ENCODE_WIDE_FROM);
  }

  private static boolean isWorthDecoding(byte[] bytes, int from, int to) {
    return isConfigured()
        && Utf8Guards.isWorthDecoding(bytes, from, to, DECODE_FROM, DECODE_WIDE_FROM);
  }

  /** Java can't tell ASCII as fast as the JDK encodes it, so this learns from the JDK's result. */
  private static byte[] encodeBeforeStart(String s, int begin, int end) {
    int glance = begin + ((end - begin) >> 10);
    if ((SHORTCUTS_OFF || Utf8Loops.skipAscii(s, begin, glance) < glance) && tryStart()) {
      return Transcoder.encode(s, begin, end);
    }
    byte[] utf8 = JdkTranscoder.encode(s, begin, end);
    if (utf8.length != end - begin) {
      tryStart();
    }
    return utf8;
  }

  private static String decodeBeforeStart(byte[] bytes, int from, int to) {
    int glance = from + ((to - from) >> 10);
    if ((SHORTCUTS_OFF || !Utf8Loops.isAscii(bytes, from, glance)) && tryStart()) {
      return Transcoder.decode(bytes, from, to);
    }
    String s = JdkTranscoder.decode(bytes, from, to);
    if (s.length() != to - from) {
      tryStart();
    }
    return s;
  }

  /** Whether Rust is ready. Loads the library if there is room, and survives a failed start. */
  static boolean tryStart() {
    return ready || (isWorthStarting() && trySetUp(true) && ready);
  }

  private static boolean isWorthStarting() {
    return problem == null || (NO_LIBRARY.equals(problem) && Library.mayBeAvailable());
  }

  private static boolean isConfigured() {
    return configured || trySetUp(false);
  }

  private static boolean trySetUp(boolean withRust) {
    try {
      if (!Headroom.isEnough()) {
        return false;
      } else if (withRust) {
        start();
      } else {
        configure();
      }
      return true;
    } catch (RuntimeException | Error e) {
      // The JDK can serve this call, and a later one tries again.
      Headroom.rest();
      return false;
    }
  }

  private static void configure() {
    Settings.current();
    Utf8Loops.link();
    // The JDK's coders have static initializers, which run now while there is room.
    for (Charset charset : new Charset[] {US_ASCII, UTF_8}) {
      charset.newDecoder().reset();
      charset.newEncoder().reset();
    }
    JdkTranscoder.readsOnce = Runtime.version().feature() >= 25;
    shortAscii = Math.min(DECODE_FROM - 1, JdkTranscoder.readsOnce ? 32 : 255);
    configured = ENCODE_FROM >= 0;
  }
}
