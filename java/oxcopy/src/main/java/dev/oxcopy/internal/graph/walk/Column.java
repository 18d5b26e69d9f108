package dev.oxcopy.internal.graph.walk;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A list that starts small and then grows by chunks, so that a long one is never copied. */
public class Column {
  static final int SHIFT = 10;
  static final int MASK = (1 << SHIFT) - 1;

  /** The first chunk starts at this length, and is multiplied until it is whole. */
  static final int FIRST = 8;

  private static final int GROWTH = 4;

  private Object[] first = new Object[FIRST];

  /** The chunks after the first, at their own positions. */
  private Object[] @Nullable [] chunks;

  /** How many values are likely to come, which saves the first chunk growing step by step. */
  public int expected;

  public final Object get(int index) {
    return index <= MASK ? first[index] : chunks[index >>> SHIFT][index & MASK];
  }

  public final void set(int index, @Nullable Object value) {
    (index <= MASK ? first : chunks[index >>> SHIFT])[index & MASK] = value;
  }

  /** {@code index} is the number of values so far. */
  public final void append(int index, Object value) {
    Object[] chunk = first;
    if (index < chunk.length) {
      chunk[index] = value;
    } else {
      chunkFor(index)[index & MASK] = value;
    }
  }

  /** The length that a full first chunk of this length grows to. */
  static int grown(int length, int expected) {
    return Math.min(MASK + 1, Math.max(GROWTH * length, expected));
  }

  private Object[] chunkFor(int index) {
    int chunk = index >>> SHIFT;
    if (chunk == 0) {
      first = Arrays.copyOf(first, grown(index, expected));
      return first;
    } else if ((index & MASK) == 0) {
      chunks =
          chunks == null
              ? new Object[2][]
              : chunk < chunks.length ? chunks : Arrays.copyOf(chunks, 2 * chunk);
      chunks[chunk] = new Object[MASK + 1];
    }
    return chunks[chunk];
  }
}
