package dev.oxcopy.internal.utf8;

/**
 * The JNI calls on text. Those that take a slot are for the {@link Scratch} that has claimed it.
 */
final class Utf8Natives {
  private Utf8Natives() {}

  /** The names of a {@link Job}'s bits, the lowest first, between commas. */
  static native String jobBits();

  /** How many slots of scratch memory there are. */
  static native int slots();

  /** A new direct {@code ByteBuffer} over a slot's input or output. */
  static native Object buffer(int slot, boolean output);

  /** Does a job on the first {@code length} bytes of a slot's input, and gives the {@link Step}. */
  static native long step(int job, int slot, int length, int outputAt, int room);

  static native long bytesRead();

  /** The values of {@link StringOp}, as {@code name=value} between commas. */
  static native String stringConstants();

  /** Does a string's job on the first {@code length} bytes of a slot's input. */
  static native long stringStep(int job, int slot, int length, int argument);

  static native long stringBytesRead();
}
