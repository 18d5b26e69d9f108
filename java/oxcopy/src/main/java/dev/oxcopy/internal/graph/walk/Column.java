package dev.oxcopy.internal.graph.walk;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A list that starts small and then grows by chunks, so that a long one is never copied. */
public final class Column {
  static final int SHIFT = 10;
  static final int MASK = (1 << SHIFT) - 1;

  /** The first chunk starts at this length, and is multiplied until it is whole. */
  static final int FIRST = 16;

  private static final int GROWTH = 4;

  private static final Object[][] NO_CHUNKS = {};

  private Object[] first = new Object[FIRST];

  /** The chunks after the first, at their own positions. */
  private Object[][] chunks = NO_CHUNKS;

  /** The chunk that is being filled. */
  private Object[] last = first;

  /** How many values are likely to come, which saves the first chunk growing step by step. */
  public int expected;

  public Object get(int index) {
    return index <= MASK ? first[index] : chunks[index >>> SHIFT][index & MASK];
  }

  public void set(int index, @Nullable Object value) {
    (index <= MASK ? first : chunks[index >>> SHIFT])[index & MASK] = value;
  }

  /** {@code index} is the number of values so far. */
  public void append(int index, Object value) {
    int at = index & MASK;
    if (at == last.length || (at == 0 && index > 0)) {
      grow(index);
    }
    last[at] = value;
  }

  /** The length that a full first chunk of this length grows to. */
  static int grown(int length, int expected) {
    return Math.min(MASK + 1, Math.max(GROWTH * length, expected));
  }

  private void grow(int index) {
    int chunk = index >>> SHIFT;
    if (chunk == 0) {
      first = Arrays.copyOf(first, grown(index, expected));
      last = first;
    } else {
      chunks = chunk < chunks.length ? chunks : Arrays.copyOf(chunks, 2 * chunk);
      chunks[chunk] = new Object[MASK + 1];
      last = chunks[chunk];
    }
  }
}
