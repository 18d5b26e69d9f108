package dev.oxcopy.internal.config;

/** The lengths from which Rust wins on every script. Reading them loads nothing. */
public final class Utf8Defaults {
  /** Chars. English with a few emoji is the last to draw level. */
  public static final long ENCODE_FROM = 96;

  /**
   * Chars. The JDK is slow on a script beyond Latin1, so Rust wins sooner on text that is in one.
   */
  public static final int ENCODE_WIDE_FROM = 48;

  /** The same where a call costs less. */
  public static final int ENCODE_WIDE_BY_DOWNCALL_FROM = 32;

  /** Bytes. Latin1 with few accents is the last to draw level. */
  public static final long DECODE_FROM = 256;

  /** Bytes. The same for text that is mostly not ASCII. */
  public static final int DECODE_WIDE_FROM = 96;

  /** Chars or bytes. The call takes as long as a loop over this much French. */
  public static final long SCAN_FROM = 64;

  /** Latin1 chars. Java counts eight at a time, so Rust needs long to make up for the call. */
  public static final int COUNT_LATIN1_FROM = 640;

  private Utf8Defaults() {}

  static Defaults.Choice choice(long length) {
    return new Defaults.Choice(length, "SIMD makes up for the call on any script");
  }
}
