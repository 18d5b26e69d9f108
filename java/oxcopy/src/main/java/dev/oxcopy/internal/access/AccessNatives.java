package dev.oxcopy.internal.access;

/** The natives behind {@link Unlocked} and {@link Downcalls}. */
final class AccessNatives {
  private AccessNatives() {}

  /** Makes this one reflected member accessible. No package or module is opened. */
  static native void open(Object member);

  /** The address of the Rust function with this name and JVM descriptor. */
  static native long downcall(String signature);

  /** What a downcall returns if it panicked. */
  static native long panickedCode();

  /** What a downcall returns if a check failed. */
  static native long refusedCode();

  /** Throws the {@code InternalError} for the downcall that has just panicked. */
  static native void throwPanic();
}
