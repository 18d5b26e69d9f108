package dev.oxcopy.internal.utf8;

import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.config.Threshold;
import dev.oxcopy.internal.config.Utf8Defaults;

/**
 * The lengths from which text goes to Rust, as constants for the JIT. The properties must have been
 * read before this class is first used: its initializer then loads and allocates nothing.
 */
final class Thresholds {
  /** Whether even short text and ASCII go to Rust. */
  static final boolean SHORTCUTS_OFF = Settings.current().route() == Settings.Route.NATIVE;

  static final int ENCODE_FROM = from(Threshold.ENCODE_FROM, Utf8Defaults.ENCODE_FROM);
  static final int DECODE_FROM = from(Threshold.DECODE_FROM, Utf8Defaults.DECODE_FROM);
  static final int SCAN_FROM = from(Threshold.SCAN_FROM, Utf8Defaults.SCAN_FROM);

  /** From here up to {@link #ENCODE_FROM}, only text that is mostly beyond Latin1 goes to Rust. */
  static final int ENCODE_WIDE_FROM =
      from(
          Threshold.ENCODE_FROM,
          Settings.current().textUsesDowncalls()
              ? Utf8Defaults.ENCODE_WIDE_BY_DOWNCALL_FROM
              : Utf8Defaults.ENCODE_WIDE_FROM);

  /** The same up to {@link #DECODE_FROM}. */
  static final int DECODE_WIDE_FROM = from(Threshold.DECODE_FROM, Utf8Defaults.DECODE_WIDE_FROM);

  private Thresholds() {}

  /** A property's threshold holds for all text. */
  private static int from(Threshold threshold, long unset) {
    Settings settings = Settings.current();
    if (settings.route() == Settings.Route.AUTO) {
      return (int) Math.min(settings.get(threshold, unset), Integer.MAX_VALUE);
    }
    return SHORTCUTS_OFF ? 0 : Integer.MAX_VALUE;
  }
}
