package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.layout.Handles;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Keeps copied references and their queues fit for the JVM's reference handler.
 *
 * <p>That thread enqueues a reference as soon as the collector clears it, even in a copy that is
 * unfinished or abandoned. If a queue throws, the thread dies, and no reference or cleaner in the
 * JVM is served again. So a copied queue has a working lock from the start, whatever the rules, and
 * no reference with a referent is without a queue.
 */
final class References {
  private static final VarHandle QUEUE = Handles.field(Reference.class, "queue");
  private static final VarHandle REFERENT = Handles.field(Reference.class, "referent");

  /** What the constructor stores when it is given no queue. */
  private static final Object NO_QUEUE = QUEUE.get(new WeakReference<>(null));

  private References() {}

  /** Whether this field of an instance of {@code owner} is set by {@link #giveLock}. */
  static boolean isLock(Class<?> owner, Slot slot) {
    return slot.declaredIn(owner) == ReferenceQueue.class
        && !slot.name().equals("head")
        && !slot.name().equals("queueLength");
  }

  /** Gives a blank queue the lock of a new one. */
  static void giveLock(Object copy) {
    Object fresh = new ReferenceQueue<>();
    for (Slot slot : Shape.of(fresh).slots()) {
      if (isLock(ReferenceQueue.class, slot)) {
        VarHandle field = Handles.field(ReferenceQueue.class, slot.name());
        field.set(copy, (Object) field.get(fresh));
      }
    }
  }

  /** Call it when the other fields are set: from now on the collector may act on the copy. */
  static void setReferent(Reference<?> copy, @Nullable Object referent) {
    if (QUEUE.get(copy) == null) {
      QUEUE.set(copy, NO_QUEUE);
    }
    REFERENT.set(copy, referent);
  }
}
