package dev.oxcopy.bench;

/** Fails a benchmark whose result is wrong. */
public final class Check {
  private Check() {}

  public static void that(boolean right) {
    if (!right) {
      throw new AssertionError("the benchmark's result is wrong");
    }
  }
}
