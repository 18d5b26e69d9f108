package dev.oxcopy.agent.core.replacements.zip;

import org.jspecify.annotations.Nullable;

/**
 * Rust's streams. Like the JDK's own natives, these trust their caller with addresses and ranges,
 * and to hold the stream's lock.
 *
 * <p>Where one takes an array, null means that the offset after it is an address. Each call is one
 * crossing by JNI, which copies pieces of the arrays and pins nothing. It allocates no Java memory,
 * and an error from the JVM can come only before it has begun.
 */
final class ZipNatives {
  /** The most room, and the most input, that {@link #inflateFew} may be given. */
  static final int FEW = 4;

  static final int FEW_INPUT = (1 << 23) - 1;

  /** The bits of its result that hold the output. */
  static final long FEW_BITS = 0xFFL << 23 | 0xFFFFFFL << 34;

  private ZipNatives() {}

  /** Returns the stream's address, which is odd, or 0 if there is no memory. */
  static native long openInflater(boolean raw);

  /** The same, and 0 for a level that is out of range. */
  static native long openDeflater(int level, int strategy, boolean raw);

  /**
   * The result is packed as the JDK's is. One with both flags set is a failure, and its counts
   * still hold.
   */
  static native long inflate(
      long stream,
      byte @Nullable [] input,
      long from,
      int size,
      byte @Nullable [] output,
      long at,
      int room);

  /**
   * The same, with the output in bits of the result that short counts leave free: the first byte
   * from bit 23, and the others from bit 34. Storing them by JNI would be a sixth of the call.
   */
  static native long inflateFew(
      long stream, byte @Nullable [] input, long from, int size, int room);

  /**
   * As {@link #inflate}. The last two arguments are as {@code Deflater} gives them to its own
   * natives.
   */
  static native long deflate(
      long stream,
      byte @Nullable [] input,
      long from,
      int size,
      byte @Nullable [] output,
      long at,
      int room,
      int flush,
      int parameters);

  /** False if the stream refuses it. */
  static native boolean setDictionary(long stream, byte @Nullable [] array, long from, int size);

  static native int adler(long stream);

  /** What is wrong with an inflater's input, if anything. */
  static native @Nullable String error(long stream);

  static native void reset(long stream);

  static native void close(long stream);
}
