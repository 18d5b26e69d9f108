package dev.oxcopy.agent.core;

import dev.oxcopy.agent.core.boot.TextHooks;
import dev.oxcopy.internal.config.Threshold;
import dev.oxcopy.internal.load.Library;
import dev.oxcopy.internal.utf8.Offload;

/**
 * The sizes from which Rust wins in this JVM.
 *
 * @param encodeFrom in chars, as is {@code encodeWideFrom}; the others are in bytes
 * @param encodeWideFrom for a string that is mostly beyond Latin1, as is {@code decodeWideFrom}
 */
record Limits(
    int encodeFrom,
    int decodeFrom,
    int encodeWideFrom,
    int decodeWideFrom,
    long arraycopyFrom,
    long copyOfFrom) {
  /** Typical values, for a profile that is taken where the library does not load. */
  static final Limits TYPICAL = new Limits(96, 256, 48, 96, 4 << 20, Long.MAX_VALUE);

  /** The library must have started. */
  static Limits current() {
    return new Limits(
        Math.max(Offload.encodeFrom(), 1),
        Math.max(Offload.decodeFrom(), 1),
        Math.max(Offload.encodeWideFrom(), TextHooks.SHORTEST_SAMPLED),
        Math.max(Offload.decodeWideFrom(), TextHooks.SHORTEST_SAMPLED),
        Library.TUNING.get(Threshold.NATIVE_FROM),
        Library.TUNING.get(Threshold.COPY_OF_FROM));
  }
}
