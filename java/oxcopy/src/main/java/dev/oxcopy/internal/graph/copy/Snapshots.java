package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.tables.ConcurrentNodes;
import dev.oxcopy.internal.graph.walk.ConcurrentKind;
import dev.oxcopy.internal.graph.walk.Ints;
import java.util.Arrays;
import java.util.ConcurrentModificationException;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Reads the JDK's collections that other threads may be using, and tells whether they changed. */
final class Snapshots {
  private final PlannedCopy walk;

  /** The collections that are copied node by node, and so must not change. */
  final Ints watched = new Ints();

  /** What each concurrent collection held when it was read. */
  private final IdentityHashMap<Object, Snapshot> taken = new IdentityHashMap<>(2);

  private final Set<ConcurrentKind> rebuilt = new HashSet<>();

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Snapshot(Object[] contents, int stamp) {}

  Snapshots(PlannedCopy walk) {
    this.walk = walk;
  }

  /** An iterator over a linked collection needs the very nodes of its collection's copy. */
  void addCursor(Object cursor) {
    ConcurrentKind kind = ConcurrentKind.of(cursor.getClass().getNestHost());
    if (kind != null
        && kind != ConcurrentKind.HASH_MAP
        && walk.findings().iterated.add(kind)
        && rebuilt.contains(kind)) {
      walk.mustRestart = true;
    }
  }

  /** Gives the copy of a concurrent collection its contents, unless it must go node by node. */
  boolean fill(int number, ConcurrentKind kind) {
    Object original = walk.original(number);
    if (original instanceof ConcurrentHashMap<?, ?> map) {
      ConcurrentNodes nodes = new ConcurrentNodes(map);
      Object[] held = nodes.contents();
      taken.put(original, new Snapshot(held, 0));
      nodes.file(walk.copyOf(number), copyAll(number, held));
      walk.repairs().addTable(number, nodes.crowded);
      return true;
    }
    int stamp = kind.stamp(original);
    Object[] held = read(number, kind);
    taken.put(original, new Snapshot(held, stamp));
    if (walk.findings().iterated.contains(kind)) {
      watched.add(number);
      return false;
    }
    rebuilt.add(kind);
    kind.transplant(kind.build(original, copyAll(number, held)), walk.copyOf(number));
    return true;
  }

  private Object[] copyAll(int number, Object[] held) {
    Object[] copies = new Object[held.length];
    walk.count += held.length / (walk.original(number) instanceof Map ? 2 : 1);
    for (int i = 0; i < held.length; i++) {
      copies[i] = walk.element(number, held[i]);
      if (copies[i] == null) {
        throw walk.refusal(number, "a rule puts null in it, which it does not allow", null);
      }
    }
    return copies;
  }

  private Object[] read(int number, ConcurrentKind kind) {
    Object original = walk.original(number);
    try {
      return original instanceof ConcurrentHashMap<?, ?> map
          ? new ConcurrentNodes(map).contents()
          : kind.contents(original);
    } catch (ConcurrentModificationException tooFast) {
      throw walk.refusal(number, tooFast.getMessage(), tooFast);
    }
  }

  Object @Nullable [] contentsTaken(Object original) {
    Snapshot snapshot = taken.get(original);
    return snapshot == null ? null : snapshot.contents();
  }

  /** Whether a collection now differs from what was read of it, as far as that can be told. */
  boolean hasChanged(int number, boolean byEndsToo) {
    Object original = walk.original(number);
    CopyPlan plan = walk.plan(original);
    Snapshot snapshot = taken.get(original);
    if (snapshot == null) {
      return plan.modCount != null
          && plan.shape.readInt(original, plan.modCount)
              != plan.shape.readInt(walk.copyOf(number), plan.modCount);
    }
    return !Arrays.equals(
            read(number, plan.concurrent), snapshot.contents(), (a, b) -> a == b ? 0 : 1)
        || (byEndsToo
            && plan.concurrent != ConcurrentKind.HASH_MAP
            && plan.concurrent.stamp(original) != snapshot.stamp());
  }

  void requireNoChange() {
    for (int number : watched.toArray()) {
      if (hasChanged(number, true)) {
        String why =
            taken.containsKey(walk.original(number))
                ? ", and the graph holds an iterator over such a collection"
                : "";
        throw walk.refusal(
            number, "it changed meanwhile" + why, new ConcurrentModificationException());
      }
    }
  }
}
