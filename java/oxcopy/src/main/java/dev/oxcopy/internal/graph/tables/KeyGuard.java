package dev.oxcopy.internal.graph.tables;

import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.graph.layout.Handles;
import dev.oxcopy.internal.graph.layout.Shape;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Hashtable;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the code of keys from damaging a {@code Hashtable}. Its {@code hashCode} negates the load
 * factor while it runs, and leaves it so if an entry throws or the stack overflows. So no key that
 * leads to a shared one is ever hashed, and the copy's own are restored after a failure.
 */
final class KeyGuard {
  /** What a copy shares may lead to the whole heap, so only the nearest of it is searched. */
  private static final int SHARED_OBJECTS = 1 << 14;

  /** Each failure pays for a look at this many tables, which keeps the cost linear. */
  private static final int TABLES_PER_FAILURE = 256;

  private final Copy copy;

  /** The copy's own tables. */
  final CopySet own = new CopySet();

  /** Those of them whose load factors were not negated to begin with. */
  private final List<Object> sound = new ArrayList<>();

  /** What custom copiers made. The tables in those belong to the copy too. */
  private final Set<Object> custom = Copy.identitySet();

  private final Set<Object> unsearchedCustom = Copy.identitySet();

  /** The objects that lead to no shared table. */
  private Set<Object> harmless = Copy.identitySet();

  private int failures;

  KeyGuard(Copy copy) {
    this.copy = copy;
  }

  void addOwn(Object table) {
    own.members.add(table);
    if (loadFactor(table) > 0) {
      sound.add(table);
    }
  }

  private static float loadFactor(Object table) {
    return (float) Handles.get(table, "loadFactor");
  }

  void addCustom(Object result) {
    custom.add(result);
    unsearchedCustom.add(result);
  }

  /** Whether hashing one of these copied keys could run the code of a shared table. */
  boolean areExposedBy(List<Object> keys) {
    List<Object> hashed = new ArrayList<>();
    for (Object key : copy.sharesMutable ? keys : List.of()) {
      if (key != null && !copy.isValue(key) && KeyUse.of(key.getClass()).overridesHashCode) {
        hashed.add(key);
      }
    }
    for (Object table : tablesIn(hashed, harmless, custom)) {
      if (!own.contains(table)) {
        harmless = Copy.identitySet();
        return true;
      }
    }
    return false;
  }

  private List<Object> tablesIn(Collection<Object> roots, Set<Object> seen, Set<Object> excluded) {
    List<Object> tables = new ArrayList<>();
    List<@Nullable Object> coming = new ArrayList<>(roots);
    long bound = seen.size() + SHARED_OBJECTS + 4 * copy.count;
    for (int i = 0; i < coming.size() && seen.size() < bound; i++) {
      Object object = coming.get(i);
      if (object == null
          || copy.isValue(object)
          || object instanceof Thread
          || object instanceof Reference
          || (!excluded.isEmpty() && excluded.contains(object))
          || !seen.add(object)) {
        continue;
      } else if (object instanceof Object[] array) {
        Collections.addAll(coming, array);
      } else if (object instanceof Hashtable && !(object instanceof Properties)) {
        tables.add(object);
      }
      coming.addAll(Shape.of(object).references(object));
    }
    return tables;
  }

  /** Runs code of the keys, and returns its result, or null if it fails. */
  <T> @Nullable T attempt(Callable<T> code) {
    try {
      return code.call();
    } catch (Exception | AssertionError | StackOverflowError failure) {
      keyFailed(failure);
      return null;
    }
  }

  /** Whether code of the keys gives true, and does not fail. */
  boolean passes(Callable<Boolean> test) {
    return Boolean.TRUE.equals(attempt(test));
  }

  /** If it was the caller who left too little stack, this overflows in turn. */
  void keyFailed(Throwable thrown) {
    if (thrown instanceof StackOverflowError || thrown.getCause() instanceof StackOverflowError) {
      Headroom.requireStack();
    }
    sound.addAll(tablesIn(unsearchedCustom, Copy.identitySet(), Set.of()));
    unsearchedCustom.clear();
    if (++failures > sound.size() / TABLES_PER_FAILURE) {
      restore();
    }
  }

  /** Call it when no more code of a key will run. */
  void restore() {
    for (Object table : failures == 0 ? List.of() : sound) {
      if (loadFactor(table) < 0) {
        Handles.set(table, "loadFactor", -loadFactor(table));
      }
    }
    failures = 0;
  }
}
