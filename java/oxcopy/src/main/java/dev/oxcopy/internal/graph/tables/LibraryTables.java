package dev.oxcopy.internal.graph.tables;

import dev.oxcopy.internal.graph.layout.Fields;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Rebuilds the hash tables of other libraries that are known to hold nothing but their entries. Any
 * other may have state that refilling would lose, such as a cache's ages, and keeps its hashes.
 */
final class LibraryTables {
  /** Parts of the names of mutable tables, which are cleared and filled again. */
  private static final List<String> REFILLED =
      List.of(
          ".agrona.collections.Object",
          ".collections4.map.Flat3Map",
          ".collections4.map.HashedMap",
          ".collections4.map.LRUMap",
          ".collections4.map.LinkedMap",
          ".eclipse.collections.impl.map.mutable.Unified",
          ".eclipse.collections.impl.map.strategy.mutable.Unified",
          ".eclipse.collections.impl.set.mutable.Unified",
          ".eclipse.collections.impl.set.strategy.mutable.Unified",
          ".fastutil.objects.");

  /** The same of immutable ones, which take over the fields of what {@code copyOf} makes. */
  private static final List<String> REMADE =
      List.of(
          ".collect.RegularImmutableBiMap",
          ".collect.RegularImmutableMap",
          ".collect.RegularImmutableSet");

  private LibraryTables() {}

  /** The order of a sorted collection must be kept, and not worked out again. */
  static boolean canRebuild(Class<?> type) {
    return !type.getName().contains("$")
        && !KeyUse.of(type).orders
        && (isAnyOf(type, REFILLED) || isAnyOf(type, REMADE));
  }

  /** Whether its entries and iterators still work after it is rebuilt. */
  static boolean isImmutable(Class<?> type) {
    return isAnyOf(type, REMADE);
  }

  private static boolean isAnyOf(Class<?> type, List<String> parts) {
    for (String part : parts) {
      if (type.getName().contains(part)) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether the unpublished table has all its keys afterwards. If not, it is ruined. */
  @SuppressWarnings("unchecked") // It has held these very keys and values.
  static boolean rebuild(Object table, List<Object> keys, List<Object> values)
      throws ReflectiveOperationException {
    if (JdkTable.size(table) != keys.size()) {
      return false;
    }
    Class<?> type = table.getClass();
    boolean remade = isAnyOf(type, REMADE);
    Object filled =
        !remade ? table : table instanceof Map ? new LinkedHashMap<>() : new ArrayList<>();
    if (filled instanceof Map<?, ?> map) {
      map.clear();
      for (int i = 0; i < keys.size(); i++) {
        ((Map<Object, Object>) map).put(keys.get(i), values.get(i));
      }
    } else {
      ((Collection<Object>) filled).clear();
      keys.forEach(((Collection<Object>) filled)::add);
    }
    if (remade) {
      Class<?> api =
          Class.forName(type.getName().replace(".Regular", "."), false, type.getClassLoader());
      Method factory = api.getMethod("copyOf", table instanceof Map ? Map.class : Collection.class);
      Fields.copyAll(factory.invoke(null, filled), table);
    }
    return JdkTable.size(table) == keys.size();
  }
}
