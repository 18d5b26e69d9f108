package dev.oxcopy.internal.graph.tables;

import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What may be the keys of a structure, judged from its fields with no call into it. A doubtful
 * object counts as a key. Only the structure's own arrays and nodes are told apart.
 */
final class KeySearch {
  /** All of them, in the order in which they are stored. */
  final List<Object> keys = new ArrayList<>();

  /** Those that are not in a field of the structure itself. */
  final List<Object> stored = new ArrayList<>();

  @Nullable Object comparator;

  private final Copy copy;
  private final Object structure;

  /** It leaves out what lies in or behind the objects in {@code seen}, and adds to those. */
  KeySearch(Copy copy, Object structure, Set<Object> seen) {
    this.copy = copy;
    this.structure = structure;
    copy.traverse(
        structure,
        seen,
        (holder, field, value) -> value != structure && visit(holder, field, value));
  }

  private boolean visit(Object holder, @Nullable Slot field, Object value) {
    // The places for a generic table's keys have the type Object.
    boolean erased = field == null ? holder.getClass() == Object[].class : field.isErased();
    if (value instanceof Comparator && !erased) {
      comparator = comparator != null ? comparator : value;
      return false;
    }
    Class<?> type = value.getClass();
    boolean near = isNear(type);
    boolean node =
        isNode(value, near) && !(field == null && type.isArray() && !(value instanceof Object[]));
    if (comparator == null && node && !erased && !copy.isEntered(value)) {
      comparator = comparatorIn(value);
    }
    if (erased || !node) {
      keys.add(value);
      if (holder != structure) {
        stored.add(value);
      }
    }
    return node || (near && !Types.isJdk(type));
  }

  /** The search enters no shared node, but a tree may keep its order in its immutable leaf. */
  private static @Nullable Object comparatorIn(Object node) {
    Shape shape = Shape.of(node);
    for (Slot slot : shape.slots()) {
      if (slot.isReference()
          && !slot.isErased()
          && shape.read(node, slot) instanceof Comparator<?> order) {
        return order;
      }
    }
    return null;
  }

  private boolean isNear(Class<?> type) {
    return type.getPackageName().equals(structure.getClass().getPackageName())
        || Types.isNestedIn(type, structure.getClass());
  }

  /** Whether a key may as well be one of the structure's own nodes, and was searched as one. */
  boolean isOwnNode(Object key) {
    return isNear(key.getClass()) && !key.getClass().isRecord() && isNode(key, true);
  }

  private boolean isNode(Object value, boolean near) {
    Class<?> type = value.getClass();
    if (type.isArray()
        || value instanceof Map.Entry
        || value instanceof Reference
        || Types.isCollection(type)) {
      return true;
    } else if (Types.isJdk(type)) {
      return !Types.isNameable(type)
          || type.getName().startsWith("java.util.concurrent.atomic.AtomicReference");
    }
    // A generic structure has its keys in fields of type Object, so its typed fields hold nodes.
    return near
        && KeyUse.of(structure.getClass()).generic
        && (KeyUse.of(type).generic || Types.isNestedIn(type, structure.getClass()));
  }
}
