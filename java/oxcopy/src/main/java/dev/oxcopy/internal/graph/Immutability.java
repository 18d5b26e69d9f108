package dev.oxcopy.internal.graph;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells whether anything mutable can be reached from an object. It calls none of its methods. */
final class Immutability {
  /** A bigger graph is taken for mutable, which bounds the search. */
  private static final int MAX_PARTS = 10_000;

  /** The names under which immutable classes cache their hash in a field that is not final. */
  private static final Set<String> HASH_CACHES =
      Set.of("hash", "_hash", "hashCode", "_hashCode", "cachedHashCode", "memoizedHashCode");

  /** The reference fields that hold each class's state, or {@link #MUTABLE}. */
  private static final ClassCache<Slot[]> STATE = new ClassCache<>();

  private static final Slot[] MUTABLE = {};

  private Immutability() {}

  /** Whether the class's own fields never change. What they hold still may. */
  static boolean isPossible(Class<?> type) {
    return state(type) != MUTABLE;
  }

  /** The object and the unshared objects that it reaches, or null if one of them is mutable. */
  static @Nullable List<Object> partsIfImmutable(Object root) {
    List<Object> parts = new ArrayList<>();
    parts.add(root);
    if (Sharing.of(root.getClass()).isTotal()) {
      return parts;
    }
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
    seen.add(root);
    for (int i = 0; i < parts.size(); i++) {
      List<@Nullable Object> held = heldBy(parts.get(i));
      if (held == null || parts.size() > MAX_PARTS) {
        return null;
      }
      for (Object value : held) {
        if (value != null && !isShared(value) && seen.add(value)) {
          parts.add(value);
        }
      }
    }
    return parts;
  }

  private static boolean isShared(Object value) {
    return Sharing.of(value.getClass()).isTotal()
        || Constants.of(value.getClass()).isSingleton(value);
  }

  /** What an object refers to, or null if it is mutable itself. */
  private static @Nullable List<@Nullable Object> heldBy(Object object) {
    Class<?> type = object.getClass();
    if (type.isArray()) {
      return Array.getLength(object) == 0 ? List.of() : null;
    }
    Slot[] state = state(type);
    if (state == MUTABLE) {
      return null;
    }
    List<@Nullable Object> held = new ArrayList<>();
    for (Slot slot : state) {
      Object value = Shape.of(object).read(object, slot);
      if (value instanceof Object[] elements && neverWritesItsArray(type, slot)) {
        Collections.addAll(held, elements);
      } else {
        held.add(value);
      }
    }
    return held;
  }

  /** The collections of {@code List.of} and its kin keep their elements in a private array. */
  private static boolean neverWritesItsArray(Class<?> type, Slot slot) {
    return type.getName().startsWith("java.util.ImmutableCollections$")
        && slot.descriptor().startsWith("[");
  }

  private static Slot[] state(Class<?> type) {
    Slot[] state = STATE.get(type);
    return state != null ? state : STATE.keep(type, findState(type));
  }

  private static Slot[] findState(Class<?> type) {
    List<Slot> state = new ArrayList<>();
    try {
      Shape shape = Shape.ofClass(type);
      for (Slot slot : shape.slots()) {
        if (!slot.isFinal() && !isCache(type, shape, slot)) {
          return MUTABLE;
        } else if (slot.isFinal() && slot.isReference()) {
          state.add(slot);
        }
      }
    } catch (LinkageError | UnsupportedOperationException unknown) {
      return MUTABLE;
    }
    return state.toArray(new Slot[0]);
  }

  /** Whether a field only remembers what the object's other fields decide. */
  private static boolean isCache(Class<?> type, Shape shape, Slot slot) {
    Class<?> declaring = slot.declaredIn(type);
    if (JdkTypes.isJdk(declaring)) {
      return declaring == AbstractList.class
          || declaring == AbstractMap.class
          || declaring.getName().startsWith("java.util.Collections$Singleton");
    }
    if (slot.descriptor().equals("I") && HASH_CACHES.contains(slot.name())) {
      return Modifier.isPrivate(slot.modifiers()) && KeyHolder.of(type).overridesHashCode();
    }
    Field field = Modifier.isPublic(slot.modifiers()) ? null : shape.reflect(type, slot);
    return field != null && Sharing.hasAnnotationNamed(field, ".LazyInit");
  }
}
