package dev.oxcopy.agent.core;

import dev.oxcopy.internal.config.Threshold;
import dev.oxcopy.internal.load.Library;
import dev.oxcopy.internal.utf8.Offload;

/**
 * The sizes from which Rust wins in this JVM.
 *
 * @param encodeFrom in chars; the others are in bytes
 */
record Limits(int encodeFrom, int decodeFrom, long arraycopyFrom, long copyOfFrom) {
  /** Typical values, for a profile that is taken where the library does not load. */
  static final Limits TYPICAL = new Limits(64, 128, 4 << 20, Long.MAX_VALUE);

  /** The library must have started. */
  static Limits current() {
    return new Limits(
        Math.max(Offload.encodeFrom(), 1),
        Math.max(Offload.decodeFrom(), 1),
        Library.TUNING.get(Threshold.NATIVE_FROM),
        Library.TUNING.get(Threshold.COPY_OF_FROM));
  }
}
