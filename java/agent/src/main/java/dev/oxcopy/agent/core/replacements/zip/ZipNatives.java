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
  private ZipNatives() {}

  /** Returns the stream's address, which is odd, or 0 if there is no memory. */
  static native long openInflater(boolean raw);

  /** The same, and 0 for a level that is out of range. */
  static native long openDeflater(int level, int strategy, boolean raw);

  /**
   * Inflates or deflates. The last two arguments, and the result, are packed as the JDK's are. A
   * result with both flags set is a failure, and its counts still hold.
   */
  static native long process(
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
