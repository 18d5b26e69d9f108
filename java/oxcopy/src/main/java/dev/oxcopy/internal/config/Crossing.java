package dev.oxcopy.internal.config;

/** How calls on arrays and text get into Rust, and why. */
public enum Crossing {
  DOWNCALL("they pin nothing"),
  JNI_BY_PROPERTY("set by the property"),
  JNI_ON_OLD_JDK("downcalls on arrays need JDK 22"),
  JNI_WITHOUT_ACCESS("a downcall would print a warning; add --enable-native-access");

  /** Why this is the crossing. */
  public final String reason;

  Crossing(String reason) {
    this.reason = reason;
  }

  /** Whether calls are critical downcalls, and not JNI. */
  public boolean isDowncall() {
    return this == DOWNCALL;
  }

  /** Whether a JNI call may make a trivial downcall in turn, where the JDK has those. */
  public boolean allowsDowncalls() {
    return this == DOWNCALL || this == JNI_ON_OLD_JDK;
  }

  static Crossing of(boolean forcesJni, int jdk) {
    if (forcesJni) {
      return JNI_BY_PROPERTY;
    } else if (jdk < 22) {
      return JNI_ON_OLD_JDK;
    }
    // From 24 loading the library gives the same warning, and the JDK gives it only once.
    return jdk >= 24 || hasNativeAccess() ? DOWNCALL : JNI_WITHOUT_ACCESS;
  }

  private static boolean hasNativeAccess() {
    try {
      return (boolean)
          Module.class.getMethod("isNativeAccessEnabled").invoke(Crossing.class.getModule());
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }
}
