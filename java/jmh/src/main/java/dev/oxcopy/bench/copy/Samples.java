package dev.oxcopy.bench.copy;

/** Arrays to copy. */
final class Samples {
  private Samples() {}

  /** Distinct, non-zero elements that fill {@code bytes}. */
  static int[] ints(int bytes) {
    int[] array = new int[bytes / Integer.BYTES];
    for (int i = 0; i < array.length; i++) {
      array[i] = i + 1;
    }
    return array;
  }
}
