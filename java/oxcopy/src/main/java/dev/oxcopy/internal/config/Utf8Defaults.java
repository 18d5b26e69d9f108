package dev.oxcopy.internal.config;

/** The lengths from which Rust wins. They are constants, so reading them loads nothing. */
public final class Utf8Defaults {
  // Each was set by timing both sides from 32 to 256 chars, on Zen 2 with JDK 17 and 25.

  /** Chars. Most scripts win from 48, but text with emoji draws level only here. */
  public static final long ENCODE_FROM = 96;

  /** Bytes. Most scripts win from 100, but on JDK 25 text with emoji draws level only here. */
  public static final long DECODE_FROM = 256;

  /** Chars or bytes. The call takes about 50 ns, as does a loop over this much French. */
  public static final long SCAN_FROM = 64;

  /** Latin1 chars. Java counts them in 10 + n/12 ns, and Rust in 55 + n/50. */
  public static final int COUNT_LATIN1_FROM = 640;

  private Utf8Defaults() {}

  static Defaults.Choice choice(long length) {
    return new Defaults.Choice(length, "SIMD makes up for the call on any script");
  }
}
