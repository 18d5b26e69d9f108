package dev.oxcopy;

import dev.oxcopy.internal.load.Library;

/**
 * Tells whether the native library is in use, and how. Either method loads the library if nothing
 * has yet, so a call at start-up keeps that cost out of the first big copy.
 */
public final class Oxcopy {
  private Oxcopy() {}

  /** Returns whether the native library loaded and passed its self-test. */
  public static boolean isNativeAvailable() {
    try {
      return Library.AVAILABLE;
    } catch (LinkageError lost) {
      return false;
    }
  }

  /** Returns what was chosen and why, or why loading failed. */
  public static Status status() {
    try {
      return new Status();
    } catch (LinkageError lost) {
      return new Status(lost);
    }
  }
}
