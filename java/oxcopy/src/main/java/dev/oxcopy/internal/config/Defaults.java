package dev.oxcopy.internal.config;

/**
 * The thresholds that suit a machine, each with its reason. They were chosen on AMD Zen 2, 3 and 4
 * and an Intel Skylake, with two cores, in interleaved rounds beside the alternative.
 */
public final class Defaults {
  /** No default sends a smaller copy to Rust, so smaller ones never load the library. */
  public static final long COPY_FLOOR = 1 << 20;

  /** Takes well under a millisecond, yet hides the cost of the pins and of waking a worker. */
  public static final long SLICE = 4 << 20;

  /** A few cores use up a socket's memory bandwidth. */
  static final int MAX_THREADS = 4;

  private static final long JDK_STREAMS_FROM = 5 << 19;
  private static final long ASSUMED_CACHE = 32 << 20;

  /** A value, and why it was chosen. */
  record Choice(long value, String reason) {}

  private final Machine machine;
  private final int threads;

  Defaults(Machine machine, int threads) {
    this.machine = machine;
    this.threads = threads;
  }

  Choice of(Threshold threshold) {
    return switch (threshold) {
      case NATIVE_FROM -> threads > 1 ? shareFrom() : aloneFrom();
      case COPY_OF_FROM -> copyOfFrom();
      case STREAM_FROM -> streamFrom();
      case SHARE_FROM -> shareFrom();
      case ENCODE_FROM -> Utf8Defaults.choice(Utf8Defaults.ENCODE_FROM);
      case DECODE_FROM -> Utf8Defaults.choice(Utf8Defaults.DECODE_FROM);
      case SCAN_FROM -> Utf8Defaults.choice(Utf8Defaults.SCAN_FROM);
    };
  }

  private Choice aloneFrom() {
    return machine.jdkStreams() && streamFrom().value() > JDK_STREAMS_FROM
        ? new Choice(JDK_STREAMS_FROM, "this JDK writes past the cache while the copy still fits")
        : streamFrom();
  }

  /** A new array for Rust is zeroed first. Only a far faster copy makes up for that. */
  private Choice copyOfFrom() {
    if (machine.jdkStreams()) {
      return new Choice(Threshold.NEVER, "this JDK streams too, and skips the zeroing");
    } else if (!machine.zeroesFast()) {
      return new Choice(Threshold.NEVER, "on this CPU zeroing the new array costs most of a copy");
    } else if (threads == 1) {
      return new Choice(Threshold.NEVER, "one thread can't make up for zeroing the new array");
    }
    return new Choice(
        2 * streamFrom().value(), "past the cache, the copy makes up for the zeroing");
  }

  private Choice streamFrom() {
    boolean known = machine.cache() > 0;
    long cache = known ? machine.cache() : ASSUMED_CACHE;
    return new Choice(
        Math.max(cache / 2, COPY_FLOOR),
        "source and destination outgrow the "
            + (known ? "" : "assumed ")
            + Settings.formatSize(cache)
            + " cache");
  }

  private Choice shareFrom() {
    return new Choice(2 << 20, "the copy lasts as long as a worker takes to wake");
  }
}
