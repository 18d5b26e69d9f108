package dev.oxcopy.agent;

/**
 * Tells whether a thread is reading one of the agent's classes from the jar. That uses hooked
 * methods, and a hook that needed the very class would load it again without end.
 */
public final class Loading {
  private static final ThreadLocal<Boolean> UNDER_WAY = new ThreadLocal<>();

  private Loading() {}

  public static boolean isUnderWay() {
    return Boolean.TRUE.equals(UNDER_WAY.get());
  }

  static void setUnderWay(boolean underWay) {
    UNDER_WAY.set(underWay);
  }
}
