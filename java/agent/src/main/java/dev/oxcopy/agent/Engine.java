package dev.oxcopy.agent;

/** The part of the agent that lives in the private class loader. There is one in a JVM. */
public interface Engine {
  /**
   * Carries out one flag's options. Each call adds to those before it.
   *
   * @param attached whether the application is already running
   */
  void apply(Options options, boolean attached);

  /** Writes the reports, as the JVM exits. */
  void finish();
}
