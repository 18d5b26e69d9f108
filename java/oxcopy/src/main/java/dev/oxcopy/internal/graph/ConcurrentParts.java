package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.CopyPlan.Treatment;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Modifier;
import java.util.BitSet;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;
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
 * through a change and holds no {@code Lock}. So a collection that has ever shown a sign of use
 * must stand still for long enough that such a writer would have gone on.
 *
 * <p>Its parts are the objects of its own packages, and the arrays and JDK objects that those have
 * typed fields for. What it merely holds may change as it likes.
 */
final class ConcurrentParts {
  /** The pauses between readings double up to this, so they add up to about twice as much. */
  private static final int LONGEST_PAUSE_MILLIS = 64;

  /** The collections that have shown a sign of use. */
  private static final WeakSet USED = new WeakSet();

  private static final List<String> OTHER_INTERFACES = List.of(".scala.collection.concurrent.Map");

  private final CopyWalk walk;
  private final List<Integer> collections;
  private final BitSet seen = new BitSet();
  private final Ints coming = new Ints();

  /** Those of the collection at hand. */
  private Set<String> packages = Set.of();

  private boolean waited;

  ConcurrentParts(CopyWalk walk, List<Integer> collections) {
    this.walk = walk;
    this.collections = collections;
  }

  /** Whether this is another library's collection that is thread-safe by its type or its fields. */
  static boolean isConcurrent(Object sample) {
    Class<?> type = sample.getClass();
    if (JdkTypes.isJdk(type)) {
      return false;
    } else if (sample instanceof ConcurrentMap || sample instanceof BlockingQueue) {
      return true;
    }
    for (Slot slot : Shape.of(sample).slots()) {
      if (Modifier.isVolatile(slot.modifiers()) && !JdkTypes.isJdk(slot.declaredIn(type))) {
        return sample instanceof Map
            || sample instanceof Collection
            || Sharing.isAnyOf(type, OTHER_INTERFACES);
      }
    }
    return false;
  }

  /** Call it before any table of the copy is rebuilt. */
  void requireStill() {
    compare();
    for (int number : collections) {
      waited |= USED.contains(walk.visited.get(number));
    }
    for (int millis = 1; waited && millis <= LONGEST_PAUSE_MILLIS; millis *= 2) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
      compare();
    }
  }

  /**
   * Whether the finished copy can stand. If a map miscounts itself, a writer may have been part
   * way, or entries may just have expired. The next attempt tells which, by waiting.
   */
  boolean looksSettled() {
    for (int number : collections) {
      if (!waited && walk.copyOf(number) instanceof ConcurrentMap<?, ?> map && miscounts(map)) {
        USED.add(walk.visited.get(number));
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
        USED.add(walk.visited.get(number));
        String name = Advice.nameOf(walk.visited.get(number).getClass());
        String reason =
            "another thread is using it. Copy it when it is idle, share it, or build it anew with"
                + (" DeepCopy.builder().copierWithParts(" + name + ".class, ...).");
        throw walk.refusal(number, reason, new ConcurrentModificationException());
      }
    }
  }

  private boolean isUnchanged(int collection) {
    packages = KeyHolder.of(walk.visited.get(collection).getClass()).packages();
    enqueue(collection);
    while (coming.size() > 0) {
      int number = coming.removeLast();
      if (!isAlike(walk.visited.get(number), walk.copyOf(number))) {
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

  private boolean isAlike(Object original, Object copy) {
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
    } else if (plan.live != null) {
      return holdsTheSame(original, plan.live);
    } else if (plan.table != null || plan.treatment == Treatment.LIST) {
      // The walk may have skipped its insides.
      return plan.modCount == null || plan.modCount.bits(original) == plan.modCount.bits(copy);
    }
    for (Slot slot : plan.fields.followed) {
      boolean typed = !slot.descriptor().equals(Object.class.descriptorString());
      if (!matches(plan.shape.read(original, slot), plan.shape.read(copy, slot), typed)) {
        return false;
      }
    }
    return plan.altered || plan.fields.keptAlike(original, copy);
  }

  private boolean holdsTheSame(Object collection, Live live) {
    Object[] then;
    Object[] now;
    try {
      then = walk.contentsOf(collection, live);
      now = live.contents(collection);
    } catch (ConcurrentModificationException tooFast) {
      return false;
    }
    for (int i = 0; i < now.length && now.length == then.length; i++) {
      if (now[i] != then[i]) {
        return false;
      }
      int number = isPart(now[i], false) ? walk.visited.find(now[i]) : -1;
      if (number >= 0) {
        enqueue(number);
      }
    }
    return now.length == then.length;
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
        (type.isArray() || JdkTypes.isJdk(type)) ? typed : packages.contains(type.getPackageName());
    return own && !walk.plan(value).isOpaque();
  }
}
