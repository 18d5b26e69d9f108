package dev.oxcopy.internal.graph.walk;

import dev.oxcopy.internal.graph.layout.Fields;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * What the walks have in common. Each goes through a graph breadth first, with no recursion: it
 * adds objects to {@link #visited}, and enters them in that order.
 */
public abstract class Walk {
  /** The objects or elements whose look-ups are prefetched together. */
  public static final int STRIDE = 32;

  /** A walk asks whether it trails a writer at each multiple of this many objects. */
  protected static final int CHASE_INTERVAL = 512;

  /** A path shows this many steps from each of its ends. */
  private static final int PATH_END = 12;

  public final Visited visited = new Visited();

  /** Null until the graph is big enough to need it. */
  private @Nullable ChaseGuard guard;

  /** How a path that starts at this object begins. */
  protected String rootName(Object root) {
    return "root";
  }

  /** The fields that the walk follows in this object. */
  protected abstract Fields fieldsOf(Object object);

  /** Ask at each multiple of {@link #CHASE_INTERVAL}. */
  protected final boolean isChasing(int next) {
    guard = guard != null ? guard : new ChaseGuard(visited);
    return guard.isChasing(next);
  }

  /** The way to a visited object, such as {@code root.table[3].value}. */
  public final String path(int number) {
    return path(visited.parent(number), visited.get(number));
  }

  /** The way to {@code target} through the visited object that holds it. */
  public final String path(int holder, Object target) {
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
  protected String step(Object holder, Object child) {
    if (holder instanceof Object[] array) {
      return indexStep(array, child);
    }
    Shape shape = Shape.of(holder);
    Fields fields = fieldsOf(holder);
    for (Slot slot : fields.followed) {
      if (shape.read(holder, slot) == child) {
        return "." + slot.name();
      }
    }
    return fields.followsReferent ? ".referent" : ".?";
  }

  public static String indexStep(Object[] elements, Object child) {
    int index = indexOf(elements, child);
    return index < 0 ? "[?]" : "[" + index + "]";
  }

  /** The first place of this very object, or -1. */
  public static int indexOf(Object[] elements, Object child) {
    for (int i = 0; i < elements.length; i++) {
      if (elements[i] == child) {
        return i;
      }
    }
    return -1;
  }
}
