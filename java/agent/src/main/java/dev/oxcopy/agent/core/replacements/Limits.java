package dev.oxcopy.agent.core.replacements;

import dev.oxcopy.agent.core.report.Census;
import dev.oxcopy.agent.core.report.CopyCensus;
import dev.oxcopy.agent.core.report.TextCensus;
import dev.oxcopy.internal.config.Threshold;
import dev.oxcopy.internal.load.Library;
import dev.oxcopy.internal.utf8.Offload;
import dev.oxcopy.internal.utf8.Utf8Guards;

/**
 * The sizes from which Rust wins in this JVM.
 *
 * @param encodeFrom in chars, as is {@code encodeWideFrom}; the others are in bytes
 * @param encodeWideFrom for a string that is mostly beyond Latin1, as is {@code decodeWideFrom}
 */
public record Limits(
    int encodeFrom,
    int decodeFrom,
    int encodeWideFrom,
    int decodeWideFrom,
    long arraycopyFrom,
    long copyOfFrom) {
  /** Typical values, for a profile that is taken where the library does not load. */
  public static final Limits TYPICAL = new Limits(96, 256, 48, 96, 4 << 20, Long.MAX_VALUE);

  /** The library must have started. */
  public static Limits current() {
    return new Limits(
        Math.max(Offload.encodeFrom(), 1),
        Math.max(Offload.decodeFrom(), 1),
        Math.max(Offload.encodeWideFrom(), Utf8Guards.SHORTEST_SAMPLED),
        Math.max(Offload.decodeWideFrom(), Utf8Guards.SHORTEST_SAMPLED),
        Library.tuning().get(Threshold.NATIVE_FROM),
        Library.tuning().get(Threshold.COPY_OF_FROM));
  }

  public Census newCensus() {
    return new Census(new TextCensus(), new CopyCensus(arraycopyFrom, copyOfFrom));
  }
}
