package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.copy.CopyPlan.Treatment;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.tables.HeldFunctions;
import dev.oxcopy.internal.graph.tables.Refusal;
import dev.oxcopy.internal.graph.walk.Ints;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Checks that the thread-safe collections of other libraries stood still while they were copied.
 *
 * <p>Such a collection is copied field by field, and there is no general way to build it from an
 * iteration. So when the walk is over, its parts are all read again and compared with their copies.
 * If none differs, the copy is the state that the collection had between the two readings.
 *
 * <p>That state may still be one that no caller sees, if a writer lost its processor part way
 * through a change and holds no {@code Lock}. So a collection that shows a sign of use must stand
 * still for long enough that such a writer would have gone on.
 *
 * <p>Its parts are the objects of its own packages, and the arrays and JDK objects that those have
 * typed fields for. What it merely holds may change as it likes.
 */
final class ConcurrentParts {
  /** The pauses between readings double up to this, so they add up to about twice as much. */
  private static final int LONGEST_PAUSE_MILLIS = 64;

  private final CopyWalk walk;
  final List<Integer> collections = new ArrayList<>();
  private final BitSet seen = new BitSet();
  private final Ints coming = new Ints();

  /** Those of the collection at hand. */
  private final Set<String> packages = new HashSet<>();

  ConcurrentParts(CopyWalk walk) {
    this.walk = walk;
  }

  /** Whether this is another library's collection that is thread-safe by its type or its fields. */
  static boolean isConcurrent(Object sample) {
    Class<?> type = sample.getClass();
    if (Types.isJdk(type)) {
      return false;
    } else if (sample instanceof ConcurrentMap || sample instanceof BlockingQueue) {
      return true;
    }
    for (Slot slot : Shape.of(sample).slots()) {
      if (Modifier.isVolatile(slot.modifiers()) && !slot.isJdkIn(type)) {
        return sample instanceof Map
            || sample instanceof Collection
            || Types.isAnyOf(type, List.of(".scala.collection.concurrent.Map"));
      }
    }
    return false;
  }

  /** Call it before any table of the copy is rebuilt. */
  void requireStill() {
    compare();
    boolean waited = walk.findings().waitsForWriters;
    for (int millis = 1; waited && millis <= LONGEST_PAUSE_MILLIS; millis *= 2) {
      LockSupport.parkNanos(millis * 1_000_000L);
      compare();
    }
  }

  /**
   * Whether the finished copy can stand. If a map miscounts itself, a writer may have been part
   * way, or entries may just have expired. The next attempt tells which, by waiting.
   */
  boolean looksSettled() {
    for (int number : collections) {
      if (!walk.findings().waitsForWriters
          && walk.copyOf(number) instanceof ConcurrentMap<?, ?> map
          && !HeldFunctions.hasListener(map)
          && miscounts(map)) {
        walk.findings().waitsForWriters = true;
        return false;
      }
    }
    return true;
  }

  private static boolean miscounts(Map<?, ?> copy) {
    try {
      int left = copy.size();
      for (Iterator<?> keys = copy.keySet().iterator(); left >= 0 && keys.hasNext(); left--) {
        keys.next();
      }
      return left != 0;
    } catch (RuntimeException broken) {
      return true;
    }
  }

  private void compare() {
    VarHandle.acquireFence();
    seen.clear();
    for (int number : collections) {
      if (!isUnchanged(number)) {

        String name = Refusal.nameOf(walk.original(number).getClass());
        String reason =
            "another thread is using it. Copy it when it is idle, share it, or build it anew with"
                + (" DeepCopy.builder().copierWithParts(" + name + ".class, ...).");
        throw walk.refusal(number, reason, new ConcurrentModificationException());
      }
    }
  }

  private boolean isUnchanged(int collection) {
    packages.clear();
    for (Class<?> at = walk.original(collection).getClass();
        !Types.isJdk(at);
        at = at.getSuperclass()) {
      packages.add(at.getPackageName());
    }
    enqueue(collection);
    while (coming.size() > 0) {
      int number = coming.removeLast();
      if (!isAlike(number, walk.original(number), walk.copyOf(number))) {
        return false;
      }
    }
    return true;
  }

  private void enqueue(int number) {
    if (!seen.get(number)) {
      seen.set(number);
      coming.add(number);
    }
  }

  private boolean isAlike(int number, Object original, Object copy) {
    CopyPlan plan = walk.plan(original);
    if (original instanceof Object[] elements) {
      Object[] copies = (Object[]) copy;
      for (int i = 0; i < elements.length; i++) {
        if (!matches(elements[i], copies[i], original.getClass() != Object[].class)) {
          return false;
        }
      }
      return true;
    } else if (plan.treatment == Treatment.ARRAY) {
      return Objects.deepEquals(original, copy);
    } else if (plan.concurrent != null) {
      return holdsTheSame(number);
    } else if (plan.table != null || plan.treatment == Treatment.LIST) {
      // The walk may have skipped its insides.
      return !walk.hasChanged(number);
    }
    for (Slot slot : plan.fields.followed) {

      if (!matches(
          plan.shape.read(original, slot), plan.shape.read(copy, slot), !slot.isErased())) {
        return false;
      }
    }
    return plan.altered || plan.fields.keptAlike(original, copy);
  }

  private boolean holdsTheSame(int collection) {
    for (Object held : walk.contentsTaken(walk.original(collection))) {
      int number = isPart(held, false) ? walk.visited.find(held) : -1;
      if (number >= 0) {
        enqueue(number);
      }
    }
    return !walk.snapshots().hasChanged(collection, false);
  }

  /** Whether {@code copy} is what stands for {@code value}. If that is a part, it is queued. */
  private boolean matches(@Nullable Object value, @Nullable Object copy, boolean typed) {
    if (value == copy || value == null) {
      return value == copy;
    }
    int number = walk.visited.find(value);
    if (number < 0) {
      return walk.plan(value).treatment == Treatment.NULLIFY;
    }
    if (isPart(value, typed)) {
      enqueue(number);
    }
    return walk.copyOf(number) == copy || walk.copyOf(number) == null;
  }

  private boolean isPart(Object value, boolean typed) {
    Class<?> type = value.getClass();
    boolean own =
        (type.isArray() || Types.isJdk(type)) ? typed : packages.contains(type.getPackageName());
    return own && !walk.plan(value).isOpaque();
  }
}
