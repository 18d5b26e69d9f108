package dev.oxcopy.internal.graph.walk;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A list of {@code int}s that starts small and then grows by chunks, as {@link Column} does. */
public final class Ints {
  private int[] first = new int[Column.FIRST];

  /** All the chunks, once there is more than the first. */
  private int[] @Nullable [] chunks;

  private int size;

  /** As {@link Column#expected}. */
  int expected;

  public int size() {
    return size;
  }

  public int get(int index) {
    return index <= Column.MASK
        ? first[index]
        : chunks[index >>> Column.SHIFT][index & Column.MASK];
  }

  public void set(int index, int value) {
    (index <= Column.MASK ? first : chunks[index >>> Column.SHIFT])[index & Column.MASK] = value;
  }

  public void add(int value) {
    int index = size++;
    if (index < first.length) {
      first[index] = value;
    } else {
      addBeyondFirst(index, value);
    }
  }

  private void addBeyondFirst(int index, int value) {
    if (index <= Column.MASK) {
      first = Arrays.copyOf(first, Column.grown(index, expected));
      first[index] = value;
    } else {
      int chunk = index >>> Column.SHIFT;
      chunks = chunks != null ? chunks : new int[2][];
      if (chunk >= chunks.length || chunks[chunk] == null) {
        chunks = chunk < chunks.length ? chunks : Arrays.copyOf(chunks, 2 * chunk);
        chunks[chunk] = new int[Column.MASK + 1];
      }
      chunks[chunk][index & Column.MASK] = value;
    }
  }

  public int removeLast() {
    return get(--size);
  }

  public int[] toArray() {
    int[] all = new int[size];
    for (int i = 0; i < size; i++) {
      all[i] = get(i);
    }
    return all;
  }
}
