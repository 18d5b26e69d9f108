package dev.oxcopy.internal.utf8;

/**
 * The natives behind {@link Utf8}. Those that take a slot work on the first {@code length} bytes of
 * its input, and are for the {@link Utf8Scratch} that has claimed it.
 */
public final class Utf8Natives {
  private Utf8Natives() {}

  /** Makes this one reflected member accessible. No package or module is opened. */
  static native void open(Object member);

  /** The size of a slot's input. */
  static native int sliceBytes();

  /** Where the input starts in a slot. The output starts at 0. */
  static native int inputOffset();

  /** A new direct {@code ByteBuffer} over a slot. */
  static native Object buffer(int slot);

  public static native long bytesRead();

  static native long encode(int slot, int length, boolean latin1, boolean more);

  static native long measure(int slot, int length, boolean latin1, boolean more);

  static native long decode(int slot, int length, boolean latin1, boolean more);

  static native long survey(int slot, int length);

  static native int validate(int slot, int length, boolean more);
}
