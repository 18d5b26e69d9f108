package dev.oxcopy;

import dev.oxcopy.internal.config.Headroom;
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
      return Library.isAvailable();
    } catch (RuntimeException | Error notNow) {
      return false;
    }
  }

  /**
   * Tells what was chosen and why, or why loading failed. It also sets every public class up, so
   * that no later call can break one, however little heap or stack it finds. An error on the way is
   * given as the failure, and the next call tries again. It throws only if there is no room for the
   * result.
   *
   * @return a snapshot, whose {@code toString} is fit for a log
   */
  public static Status status() {
    try {
      if (!Status.rehearsed) {
        Headroom.lendStack(new SetUp());
      }
      return new Status();
    } catch (RuntimeException | Error notNow) {
      return new Status(notNow);
    }
  }

  private static final class SetUp implements Runnable {
    @Override
    public void run() {
      new Status();
    }
  }
}
