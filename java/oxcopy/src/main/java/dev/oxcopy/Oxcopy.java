package dev.oxcopy;

import dev.oxcopy.internal.load.Library;

/**
 * Tells whether the native library is in use, and how. Either method loads the library if nothing
 * has yet, so a call at start-up keeps that cost out of the first big copy.
 */
public final class Oxcopy {
  private Oxcopy() {}

  /**
   * Tells whether the native library can be used. Never throws.
   *
   * @return true if it loaded and passed its self-test
   */
  public static boolean isNativeAvailable() {
    try {
      return Library.AVAILABLE;
    } catch (LinkageError lost) {
      return false;
    }
  }

  /**
   * Tells what was chosen and why, or why loading failed. It also prepares the calls of {@link
   * Intrinsics} and {@link Utf8} into Rust. Never throws.
   *
   * @return a snapshot, whose {@code toString} is fit for a log
   */
  public static Status status() {
    try {
      return new Status();
    } catch (LinkageError lost) {
      return new Status(lost);
    }
  }
}
