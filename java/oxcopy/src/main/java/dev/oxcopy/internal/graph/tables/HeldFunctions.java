package dev.oxcopy.internal.graph.tables;

import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.layout.WeakTable;
import dev.oxcopy.internal.graph.sharing.Constants;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The functions that the instances of one class hold or name. One that orders by hash makes the
 * places of objects depend on their identity. A listener makes it unsafe to ask a collection.
 */
public final class HeldFunctions {
  private static final WeakTable<HeldFunctions> CACHE = new WeakTable<>();
  private static final WeakTable<Boolean> TAKES_HASHES = new WeakTable<>();

  /** How many wrappers are looked through, round a comparator or a collection. */
  private static final int MAX_DEPTH = 6;

  private final List<Slot> orders = new ArrayList<>();
  private final BitSet listeners = new BitSet();
  private final @Nullable Constants constantOrders;

  /** Whether the class's natural order may go by identity hashes. */
  private final boolean comparesByIdentity;

  private HeldFunctions(Class<?> type) {
    for (Slot slot : Shape.ofClass(type).slots()) {
      Class<?> held = slot.isJdkIn(type) ? null : slot.typeIn(type);
      Method method = held == null ? null : onlyMethod(held);
      Class<?> result =
          method == null || method.getParameterCount() == 0 ? null : method.getReturnType();
      if (result == void.class) {
        listeners.set(slot.index());
      } else if ((held != null && Comparator.class.isAssignableFrom(held))
          || ((result == int.class || result == boolean.class)
              && method.getParameterCount() == 2)) {
        orders.add(slot);
      }
    }
    constantOrders = Constants.comparatorsOf(type);
    comparesByIdentity = Comparable.class.isAssignableFrom(type) && KeyUse.comparesByIdentity(type);
  }

  private static HeldFunctions of(Class<?> type) {
    HeldFunctions known = CACHE.get(type);
    return known != null ? known : CACHE.keep(type, new HeldFunctions(type));
  }

  /** The one abstract method of a functional interface, or null. */
  private static @Nullable Method onlyMethod(Class<?> type) {
    try {
      List<Method> methods = new ArrayList<>();
      Collections.addAll(
          methods,
          type.isInterface() && !Types.isCollection(type) ? type.getMethods() : new Method[0]);
      methods.removeIf(method -> !Modifier.isAbstract(method.getModifiers()));
      return methods.size() == 1 ? methods.get(0) : null;
    } catch (LinkageError typeMissing) {
      return null;
    }
  }

  /** Null unless the class has an order that no check would test. A map or set is asked instead. */
  public static @Nullable HeldFunctions withOrder(Class<?> type) {
    if (type.isArray() || Types.isJdk(type) || Comparator.class.isAssignableFrom(type)) {
      return null;
    }
    HeldFunctions held = of(type);
    boolean ordered = !held.orders.isEmpty() || held.constantOrders != null;
    return held.comparesByIdentity || (ordered && !KeyUse.of(type).askable) ? held : null;
  }

  /** Keeps the hashes that an instance may order by. Which objects a comparator sees is unknown. */
  public void keepHashes(Object original, Copy copy) {
    if (comparesByIdentity) {
      copy.findings().keepsAllHashes.add(original);
    }
    List<@Nullable Object> functions =
        constantOrders == null ? new ArrayList<>() : constantOrders.values();
    for (Slot slot : orders) {
      functions.add(Shape.of(original).read(original, slot));
    }
    for (Object function : functions) {
      if (function != null && takesHashes(function, 0)) {
        copy.findings().keepsEveryHash = true;
      }
    }
  }

  private static boolean takesHashes(Object function, int depth) {
    Class<?> type = function.getClass();
    Boolean own = TAKES_HASHES.get(type);
    boolean takes = own != null ? own : TAKES_HASHES.keep(type, KeyUse.takesHashes(type));
    for (Object part : depth < MAX_DEPTH ? Shape.of(function).references(function) : List.of()) {
      boolean isFunction =
          part instanceof Comparator
              || part instanceof Function
              || part instanceof ToIntFunction
              || part.getClass().isHidden();
      takes = takes || (isFunction && takesHashes(part, depth + 1));
    }
    return takes;
  }

  /**
   * Whether a collection, or one that it wraps, has a listener. A mere look-up in its copy could
   * then be heard, as when a cache drops what has expired.
   */
  public static boolean hasListener(Object collection) {
    return hasListener(collection, 0);
  }

  private static boolean hasListener(Object collection, int depth) {
    Class<?> type = collection.getClass();
    Shape shape = Shape.of(collection);
    for (Slot slot : Types.isJdk(type) || depth == MAX_DEPTH ? List.<Slot>of() : shape.slots()) {
      Object part = slot.isReference() && !slot.isErased() ? shape.read(collection, slot) : null;
      // A library's own enum constant stands for no listener.
      boolean none =
          part == null
              || (part instanceof Enum
                  && part.getClass().getPackageName().equals(type.getPackageName()));
      if (!none
          && (of(type).listeners.get(slot.index())
              || (part instanceof Map && hasListener(part, depth + 1)))) {
        return true;
      }
    }
    return false;
  }
}
