package dev.oxcopy.internal.config;

/** A size at which oxcopy changes its ways. {@link Defaults} has the value that suits a machine. */
public enum Threshold {
  /** Bytes from which {@code Intrinsics.arraycopy} and {@code getChars} go to Rust. */
  NATIVE_FROM("oxcopy.copy.nativeFrom"),
  /** Bytes from which {@code Intrinsics.copyOf} and {@code copyOfRange} go to Rust. */
  COPY_OF_FROM("oxcopy.copy.copyOfFrom"),
  /** Bytes from which Rust writes past the cache. */
  STREAM_FROM("oxcopy.copy.streamFrom"),
  /** Bytes from which Rust shares a copy with its workers. */
  SHARE_FROM("oxcopy.copy.shareFrom"),
  /** Chars from which {@code Utf8.encode} goes to Rust. */
  ENCODE_FROM("oxcopy.utf8.encodeFrom"),
  /** Bytes from which {@code Utf8.decode} goes to Rust. */
  DECODE_FROM("oxcopy.utf8.decodeFrom"),
  /** Chars or bytes from which {@code Utf8.encodedLength} and {@code isValid} go to Rust. */
  SCAN_FROM("oxcopy.utf8.scanFrom");

  public static final long NEVER = Long.MAX_VALUE;

  final String property;

  Threshold(String property) {
    this.property = property;
  }
}
