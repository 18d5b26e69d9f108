package dev.oxcopy.internal.graph;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A list that starts small and then grows by chunks, so that a long one is never copied. */
final class Column {
  static final int SHIFT = 10;
  static final int MASK = (1 << SHIFT) - 1;

  /** The first chunk starts at this length, and is multiplied until it is whole. */
  static final int FIRST = 16;

  static final int GROWTH = 4;

  private static final Object[][] NO_CHUNKS = {};

  private Object[] first = new Object[FIRST];

  /** The chunks after the first, at their own positions. */
  private Object[][] chunks = NO_CHUNKS;

  Object get(int index) {
    return index <= MASK ? first[index] : chunks[index >>> SHIFT][index & MASK];
  }

  void set(int index, @Nullable Object value) {
    (index <= MASK ? first : chunks[index >>> SHIFT])[index & MASK] = value;
  }

  /** {@code index} is the number of values so far. */
  void append(int index, Object value) {
    if (index < first.length) {
      first[index] = value;
    } else if (index > MASK && (index & MASK) != 0) {
      chunks[index >>> SHIFT][index & MASK] = value;
    } else {
      grow(index)[index & MASK] = value;
    }
  }

  private Object[] grow(int index) {
    int chunk = index >>> SHIFT;
    if (chunk == 0) {
      first = Arrays.copyOf(first, GROWTH * index);
      return first;
    }
    chunks = chunk < chunks.length ? chunks : Arrays.copyOf(chunks, 2 * chunk);
    chunks[chunk] = new Object[MASK + 1];
    return chunks[chunk];
  }
}
