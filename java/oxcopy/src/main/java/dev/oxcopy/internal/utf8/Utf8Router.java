package dev.oxcopy.internal.utf8;

import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.config.Threshold;
import dev.oxcopy.internal.config.Utf8Defaults;
import dev.oxcopy.internal.load.Library;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Picks the side for each call of {@code Utf8}, once its arguments are checked.
 *
 * <p>The library is not loaded until a long text turns out to need it. From then on every long text
 * goes to {@link Transcoder}, which tells ASCII at the JDK's own speed.
 */
public final class Utf8Router {
  /** Whether even short text and ASCII go to Rust. */
  static final boolean SHORTCUTS_OFF = Settings.CURRENT.route() == Settings.Route.NATIVE;

  static final int ENCODE_FROM = from(Threshold.ENCODE_FROM, Utf8Defaults.ENCODE_FROM);
  static final int DECODE_FROM = from(Threshold.DECODE_FROM, Utf8Defaults.DECODE_FROM);
  private static final int SCAN_FROM = from(Threshold.SCAN_FROM, Utf8Defaults.SCAN_FROM);

  /** From here up to {@link #ENCODE_FROM}, only text that is mostly beyond Latin1 goes to Rust. */
  static final int ENCODE_WIDE_FROM =
      wideFrom(Threshold.ENCODE_FROM, ENCODE_FROM, Utf8Defaults.ENCODE_WIDE_FROM);

  /** The same up to {@link #DECODE_FROM}. */
  static final int DECODE_WIDE_FROM =
      wideFrom(Threshold.DECODE_FROM, DECODE_FROM, Utf8Defaults.DECODE_WIDE_FROM);

  /** Shorter strings go straight to {@code getBytes}. */
  private static final int SHORT = Math.min(ENCODE_WIDE_FROM, JdkTranscoder.JDK_MAX_CHARS);

  /** Whether Rust is ready. A stale false only sends one more call the long way round. */
  private static boolean awake;

  /** Whether Rust will never be ready. It may be stale likewise. */
  private static boolean givenUp;

  private Utf8Router() {}

  /** Whether plain {@code getBytes} is the way to encode this string. */
  public static boolean isShort(String s) {
    int length = s.length();
    return length < SHORT || (length < JdkTranscoder.PART && !isWorthEncoding(s, 0, length));
  }

  public static byte[] encode(String s, int begin, int end) {
    if (!isWorthEncoding(s, begin, end)) {
      return JdkTranscoder.encode(s, begin, end);
    }
    return awake ? Transcoder.encode(s, begin, end) : encodeAsleep(s, begin, end);
  }

  /** Long ASCII wakes Rust too: only that side can encode it fast and with no allocation. */
  public static int encode(String s, int begin, int end, Object dst, int offset, int room) {
    return (isWorthEncoding(s, begin, end) && wake())
        ? Transcoder.encode(s, begin, end, dst, offset, room)
        : JdkTranscoder.encode(s, begin, end, dst, offset, room);
  }

  public static long encodedLength(String s, int begin, int end) {
    if (end - begin < SCAN_FROM) {
      return Utf8Loops.encodedLength(s, begin, end);
    } else if (!awake && !SHORTCUTS_OFF && Utf8Loops.skipAscii(s, begin, end) == end) {
      return (long) end - begin;
    }
    return wake()
        ? Transcoder.encodedLength(s, begin, end)
        : Utf8Loops.encodedLength(s, begin, end);
  }

  public static String decode(byte[] bytes, int from, int to) {
    if (!isWorthDecoding(bytes, from, to)) {
      return JdkTranscoder.READS_TWICE && awake
          ? Transcoder.decodeShort(bytes, from, to)
          : JdkTranscoder.decode(bytes, from, to);
    }
    return awake ? Transcoder.decode(bytes, from, to) : decodeAsleep(bytes, from, to);
  }

  public static String decode(ByteBuffer src, int from, int to) {
    if (src.hasArray()) {
      return decode(src.array(), src.arrayOffset() + from, src.arrayOffset() + to);
    }
    return (to - from >= DECODE_FROM && awake)
        ? Transcoder.decode(src, from, to)
        : decode(JdkTranscoder.copy(src, from, to), 0, to - from);
  }

  public static boolean isValid(byte[] bytes, int from, int to) {
    if (to - from < SCAN_FROM) {
      return Utf8Loops.isValid(bytes, from, to);
    } else if (!awake && !SHORTCUTS_OFF && Utf8Loops.isAscii(bytes, from, to)) {
      return true;
    }
    return wake() ? Transcoder.isValid(bytes, from, to) : Utf8Loops.isValid(bytes, from, to);
  }

  public static boolean isValid(ByteBuffer src, int from, int to) {
    if (src.hasArray()) {
      return isValid(src.array(), src.arrayOffset() + from, src.arrayOffset() + to);
    }
    return (to - from >= SCAN_FROM && wake())
        ? Transcoder.isValid(src, from, to)
        : JdkTranscoder.isValid(src, from, to);
  }

  /** Where long text goes, for the status. Loads the library. */
  public static String describe() {
    String problem = start();
    return problem == null
        ? "in Rust; bytes read there: " + bytesRead()
        : "in the JDK, as " + problem;
  }

  /** How many bytes Rust has read. The library must be available. */
  public static long bytesRead() {
    return Utf8Natives.bytesRead();
  }

  /**
   * Loads the library, however little stack or heap is left. Gives why Rust can't be used, or null.
   */
  static @Nullable String start() {
    if (Settings.CURRENT.route() == Settings.Route.JDK) {
      return "oxcopy.route says";
    }
    String problem = Readiness.PROBLEM;
    givenUp = problem != null;
    awake = problem == null;
    return problem;
  }

  private static boolean isWorthEncoding(String s, int begin, int end) {
    return Utf8Guards.isWorthEncoding(s, begin, end, ENCODE_FROM, ENCODE_WIDE_FROM);
  }

  private static boolean isWorthDecoding(byte[] bytes, int from, int to) {
    return Utf8Guards.isWorthDecoding(bytes, from, to, DECODE_FROM, DECODE_WIDE_FROM);
  }

  /** Java can't tell ASCII as fast as the JDK encodes it, so this learns from the JDK's result. */
  private static byte[] encodeAsleep(String s, int begin, int end) {
    int glance = begin + ((end - begin) >> 10);
    if ((SHORTCUTS_OFF || Utf8Loops.skipAscii(s, begin, glance) < glance) && wake()) {
      return Transcoder.encode(s, begin, end);
    }
    byte[] utf8 = JdkTranscoder.encode(s, begin, end);
    if (utf8.length != end - begin) {
      wake();
    }
    return utf8;
  }

  private static String decodeAsleep(byte[] bytes, int from, int to) {
    int glance = from + ((to - from) >> 10);
    if ((SHORTCUTS_OFF || !Utf8Loops.isAscii(bytes, from, glance)) && wake()) {
      return Transcoder.decode(bytes, from, to);
    }
    String s = JdkTranscoder.decode(bytes, from, to);
    if (s.length() != to - from) {
      wake();
    }
    return s;
  }

  /** Whether Rust is ready. Loads the library if there is room, and survives a failed start. */
  static boolean wake() {
    if (awake || givenUp) {
      return awake;
    }
    try {
      return Headroom.isEnough() && start() == null;
    } catch (Error e) {
      givenUp = e instanceof LinkageError;
      return false;
    }
  }

  /** A property's threshold holds for all text. */
  private static int wideFrom(Threshold threshold, int general, int unset) {
    boolean isDefault =
        Settings.CURRENT.route() == Settings.Route.AUTO && !Settings.CURRENT.overrides(threshold);
    return isDefault ? unset : general;
  }

  private static int from(Threshold threshold, long unset) {
    long size =
        switch (Settings.CURRENT.route()) {
          case AUTO -> Settings.CURRENT.get(threshold, unset);
          case NATIVE -> 0;
          case JDK -> Threshold.NEVER;
        };
    return (int) Math.min(size, Integer.MAX_VALUE);
  }

  /** Loads the library when first used, and tries out what transcoding assumes of this JVM. */
  private static final class Readiness {
    /** Why Rust can't transcode, or null. */
    static final @Nullable String PROBLEM =
        Library.AVAILABLE ? selfTest() : "there is no native library";

    private static @Nullable String selfTest() {
      try {
        for (String text : new String[] {"plain", "café", "한 😀"}) {
          byte[] value = Strings.STORAGE.value(text);
          byte[] utf8 = Offload.encode(value, Strings.STORAGE.isLatin1(text), true);
          if (utf8 == null
              // What stands in at a full heap must not be left to be linked then.
              || !JdkTranscoder.isValid(utf8, 0, utf8.length)
              || !JdkTranscoder.isValid(new byte[100], 0, 100)
              || !Transcoder.isValid(ByteBuffer.wrap(utf8), 0, utf8.length)
              || !text.equals(Offload.decode(utf8, 0, utf8.length, true))
              || !survivesStreams(text)) {
            return "Rust failed its self-test on this JVM";
          }
        }
        return null;
      } catch (RuntimeException | Error e) {
        // Whatever left a static initializer would break Utf8 for good.
        return "its self-test threw " + e;
      }
    }

    /** This also links the calls on chars, so that no later caller has to. */
    private static boolean survivesStreams(String text) {
      ByteBuffer utf8 = ByteBuffer.allocate(64);
      CharBuffer chars = CharBuffer.allocate(64);
      Offload.encode(CharBuffer.wrap(text.concat("...").toCharArray()), utf8);
      Offload.decode(utf8.flip(), chars);
      return chars.flip().toString().startsWith(text);
    }
  }
}
