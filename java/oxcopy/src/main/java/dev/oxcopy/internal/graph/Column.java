package dev.oxcopy.internal.graph;

import java.util.Arrays;

/** A list that starts small and then grows by chunks, so that a long one is never copied. */
final class Column {
  static final int SHIFT = 10;
  static final int MASK = (1 << SHIFT) - 1;

  /** The first chunk starts at this length, and is multiplied until it is whole. */
  static final int FIRST = 16;

  static final int GROWTH = 4;

  private Object[][] chunks = {new Object[FIRST]};

  Object get(int index) {
    return chunks[index >>> SHIFT][index & MASK];
  }

  /** {@code index} is the number of values so far. */
  void append(int index, Object value) {
    int chunk = index >>> SHIFT;
    int at = index & MASK;
    if (at == 0 && chunk > 0) {
      chunks = chunk < chunks.length ? chunks : Arrays.copyOf(chunks, 2 * chunk);
      chunks[chunk] = new Object[MASK + 1];
    } else if (at == chunks[chunk].length) {
      chunks[chunk] = Arrays.copyOf(chunks[chunk], GROWTH * at);
    }
    chunks[chunk][at] = value;
  }
}
