package dev.oxcopy.internal.graph;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Goes through a graph breadth first, with no recursion, reading each field once.
 *
 * <p>A subclass adds objects to {@link #visited}, and is handed the contents of each in turn.
 */
abstract class Walk<P extends Plan> {
  /** The objects that one native call reads. */
  private static final int CALL = 4;

  /** The elements of an array that are prefetched at a time. */
  static final int STRIDE = 64;

  /** A path shows this many steps from each of its ends. */
  private static final int PATH_END = 12;

  final Visited visited = new Visited();

  /** The instances whose fields are read together. A call's unused places have null and no plan. */
  private int[] numbers = new int[CALL];

  private Plan[] plans = new Plan[CALL];
  private int batched;

  /** Their fields' values, and null beyond. */
  private Object[] values = new Object[4 * CALL];

  private int valueCount;

  /** The plan for this object's class, and no other: Rust trusts it. */
  abstract P plan(Object object);

  /** Handles an object whose contents Java can read itself, or returns false. */
  abstract boolean visitContents(int number, Object object, P plan);

  /** Takes the values of an instance's followed fields, which start at {@code from}. */
  abstract void visitFields(int number, P plan, Object[] values, int from);

  /** Whether a look-up of this value in {@link #visited} is coming. */
  abstract boolean tracks(Object value);

  /** How a path that starts at this object begins. */
  abstract String rootName(Object root);

  /** Visits all that has been added, and all that the visits add. */
  final void drain() {
    int next = 0;
    while (next < visited.size()) {
      // A big graph takes long batches, so that their cache misses overlap.
      if (visited.outgrewCache() && plans.length == CALL) {
        numbers = new int[8 * CALL];
        plans = new Plan[8 * CALL];
      }
      for (; next < visited.size() && batched < plans.length; next++) {
        if (!visited.isLeaf(next)) {
          take(next);
        }
      }
      if (batched > 0) {
        readBatch();
        visitBatch();
      }
    }
  }

  private void take(int number) {
    Object object = visited.get(number);
    P plan = plan(object);
    if (!visitContents(number, object, plan)) {
      numbers[batched] = number;
      plans[batched++] = plan;
      valueCount += plan.followed.length;
    }
  }

  private void readBatch() {
    if (valueCount > values.length) {
      values = new Object[2 * valueCount];
    }
    for (int i = 0, at = 0; i < batched; i += CALL) {
      at =
          ShapeNatives.read(
              values,
              at,
              object(i),
              route(i),
              object(i + 1),
              route(i + 1),
              object(i + 2),
              route(i + 2),
              object(i + 3),
              route(i + 3));
    }
  }

  private Object object(int place) {
    return place < batched ? visited.get(numbers[place]) : null;
  }

  private long route(int place) {
    return place < batched ? plans[place].route : 0;
  }

  @SuppressWarnings("unchecked") // Only `take` stores plans.
  private void visitBatch() {
    prefetch(values, 0, valueCount);
    for (int i = 0, at = 0; i < batched; i++) {
      visitFields(numbers[i], (P) plans[i], values, at);
      at += plans[i].followed.length;
    }
    Arrays.fill(values, 0, valueCount, null);
    batched = 0;
    valueCount = 0;
  }

  /** Starts the cache misses of several look-ups at once. */
  final void prefetch(Object[] coming, int from, int to) {
    if (visited.outgrewCache()) {
      int sum = 0;
      for (int i = from; i < to; i++) {
        Object value = coming[i];
        sum += value != null && tracks(value) ? visited.prefetch(value) : 0;
      }
      visited.prefetched += sum;
    }
  }

  /** The way to a visited object, such as {@code root.table[3].value}. */
  final String path(int number) {
    return path(visited.parent(number), visited.get(number));
  }

  /** The way to {@code target} through the visited object that holds it. */
  final String path(int holder, Object target) {
    int length = 0;
    for (int at = holder; at != Visited.NONE; at = visited.parent(at)) {
      length++;
    }
    Deque<String> steps = new ArrayDeque<>();
    Object child = target;
    for (int at = holder, i = 0; at != Visited.NONE; at = visited.parent(at), i++) {
      if (i < PATH_END || i >= length - PATH_END) {
        steps.push(step(visited.get(at), child));
      } else if (i == PATH_END) {
        steps.push(".(" + (length - 2 * PATH_END) + " more)");
      }
      child = visited.get(at);
    }
    return rootName(child) + String.join("", steps);
  }

  /** The walk does not record which field it took, so this looks again. It may have changed. */
  String step(Object holder, Object child) {
    if (holder instanceof Object[] array) {
      return indexStep(Arrays.asList(array), child);
    }
    Plan plan = plan(holder);
    for (Slot slot : plan.followed) {
      if (plan.shape.read(holder, slot) == child) {
        return "." + slot.name();
      }
    }
    return ".?";
  }

  static String indexStep(Iterable<?> elements, Object child) {
    int index = 0;
    for (Object element : elements) {
      if (element == child) {
        return "[" + index + "]";
      }
      index++;
    }
    return "[?]";
  }
}
