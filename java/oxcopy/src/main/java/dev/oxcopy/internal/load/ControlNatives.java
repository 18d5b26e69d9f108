package dev.oxcopy.internal.load;

import org.jspecify.annotations.Nullable;

/** The natives that start the library and report on it. */
public final class ControlNatives {
  private ControlNatives() {}

  /** The names of the kernels that this CPU runs, the best first, between commas. */
  public static native String kernels();

  /** Must come before any native below or in another class. {@code kernel} indexes the above. */
  static native void start(
      int jdk,
      int kernel,
      int threads,
      long streamFrom,
      long shareFrom,
      long slice,
      String pins,
      boolean downcalls);

  /** Whether a trial copy through JNI comes out right. */
  static native boolean copiesRightly();

  /** Tries each kernel that this CPU will run, and names the first that is wrong. */
  static native @Nullable String failingKernel();

  /** The last char of a string that is not empty, read from its private fields. */
  static char lastChar(String s) {
    return lastChar0(s, s.length());
  }

  private static native char lastChar0(String s, int length);

  public static native long copiedBytes();

  /** Those of the copied bytes that went through a buffer. */
  public static native long bufferedBytes();

  /** Lets the tests show, on the shipped binary, that a panic harms nothing. */
  public static native void panicWhilePinned();
}
