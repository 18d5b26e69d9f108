package dev.oxcopy.internal.graph.sharing;

import dev.oxcopy.internal.graph.layout.StaticField;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.layout.WeakTable;
import dev.oxcopy.internal.graph.sharing.ClassCode.Fact;
import dev.oxcopy.internal.graph.sharing.ClassCode.Kind;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The instances of one class that are provably the only ones of their kind: the constants of a
 * class of the JDK, a Scala or Kotlin {@code object}, or a closed set. The fields are read each
 * time, so a copy of such an instance, or one that a framework made by reflection, is not one.
 */
public final class Singletons {

  private static final WeakTable<Singletons> CACHE = new WeakTable<>();

  /** A private method is followed back through this many callers to the static initializer. */
  private static final int MAX_CALLERS = 4;

  private final StaticField[] fields;

  /** The static arrays and collections in which a closed set may keep its instances. */
  private final List<StaticField> tables;

  /** False for a closed set, whose instance is shared as a root only if there are others. */
  private final boolean evenAsRoot;

  private Singletons(List<StaticField> fields, List<StaticField> tables, boolean evenAsRoot) {
    this.fields = fields.toArray(new StaticField[0]);
    this.tables = tables;
    this.evenAsRoot = evenAsRoot;
  }

  /** Null if the class can have none. */
  public static @Nullable Singletons of(Class<?> type) {
    Singletons known = CACHE.get(type);
    if (known == null) {
      Singletons found = type.isArray() || type == Object.class ? null : find(type);
      known = CACHE.keep(type, found != null ? found : new Singletons(List.of(), List.of(), false));
    }
    return known.fields.length == 0 && known.tables.isEmpty() ? null : known;
  }

  /** The members of the closed sets that one walk has met, so that it reads each table once. */
  public static final class Index {
    private @Nullable Map<Singletons, Set<Object>> sets;

    private Set<Object> membersOf(Singletons singletons) {
      sets = sets != null ? sets : new IdentityHashMap<>(2);
      Set<Object> members = sets.get(singletons);
      if (members == null) {
        List<@Nullable Object> held = singletons.held();
        members = Collections.newSetFromMap(new IdentityHashMap<>(held.size()));
        members.addAll(held);
        sets.put(singletons, members);
      }
      return members;
    }
  }

  /** As a root, the one instance of a Java singleton is taken for a template, and is not one. */
  public boolean contains(Object instance, boolean isRoot, Index index) {
    boolean found = false;
    for (int i = 0; i < fields.length && !found; i++) {
      found = fields[i].value() == instance;
    }
    found = found || (!tables.isEmpty() && index.membersOf(this).contains(instance));
    if (!found || evenAsRoot || !isRoot) {
      return found;
    }
    Class<?> above = instance.getClass().getSuperclass();
    Class<?> kind =
        ClassCode.of(above).readable && Types.isNestedIn(instance.getClass(), above)
            ? above
            : instance.getClass();
    for (Object held : index.membersOf(this)) {
      if (held != instance && kind.isInstance(held)) {
        return true;
      }
    }
    return false;
  }

  private List<@Nullable Object> held() {
    List<@Nullable Object> held = new ArrayList<>();
    for (StaticField field : fields) {
      held.add(field.value());
    }
    for (StaticField field : tables) {
      Object table = field.value();
      try {
        if (table instanceof Object[] array) {
          Collections.addAll(held, array);
        } else if (table instanceof Map<?, ?> map) {
          map.forEach((key, value) -> Collections.addAll(held, key, value));
        } else if (table instanceof Collection<?> all) {
          all.forEach(held::add);
        }
      } catch (ConcurrentModificationException changing) {
        // The table of a closed set is complete once its class is initialized, so this is not it.
      }
    }
    return held;
  }

  private static @Nullable Singletons find(Class<?> type) {
    if (Types.isJdk(type)) {
      return new Singletons(Constants.fieldsFor(type), List.of(), true);
    }
    ClassCode code = ClassCode.of(type);
    String name = code.all(Kind.KOTLIN).isEmpty() ? "MODULE$" : "INSTANCE";
    List<StaticField> object =
        StaticField.of(
            type, true, field -> field.getType() == type && field.getName().equals(name));
    if (!object.isEmpty()) {
      return new Singletons(object, List.of(), true);
    }
    try {
      return hasHiddenConstructors(type) ? closedSet(type) : null;
    } catch (LinkageError outerClassMissing) {
      return null;
    }
  }

  /** Whether the source lets no class outside the nest make an instance, and means to. */
  private static boolean hasHiddenConstructors(Class<?> type) {
    ClassCode code = ClassCode.of(type);
    if (!code.readable || Cloneable.class.isAssignableFrom(type)) {
      return false;
    }
    boolean isPrivate = Modifier.isPrivate(type.getModifiers());
    Class<?> above = type.getSuperclass();
    if ((isPrivate || type.isAnonymousClass()) && hasHiddenConstructors(above)) {
      return closedSet(above) != null; // It is the body of one constant, as in an enum.
    }
    // The compiler makes the implicit constructor of a private class private too.
    boolean mayBeImplicit = isPrivate && (type.isRecord() || code.all(Kind.PARAMETERS).isEmpty());
    return !code.has("<init>", Kind.ENTRY) && !mayBeImplicit;
  }

  /**
   * Null unless every instance is made while a class of the nest is initialized, or one place makes
   * the instance when a static field is null and stores it there.
   */
  private static @Nullable Singletons closedSet(Class<?> type) {
    List<Class<?>> nest = new ArrayList<>(List.of(type));
    Map<Class<?>, Set<String>> makers = new LinkedHashMap<>();
    int places = 0;
    for (int i = 0; i < nest.size(); i++) {
      Class<?> member = nest.get(i);
      ClassCode code = ClassCode.of(member);
      for (Fact made : code.all(Kind.NEW)) {
        if (made.owner().equals(type.getName())) {
          places++;
          makers.computeIfAbsent(member, key -> new HashSet<>()).add(made.method());
          // This spares most open classes the search of their nest, which may be huge.
          if (code.has(made.method(), Kind.ENTRY)
              && lazy(member, made.method(), type).isEmpty()
              && !made.method().equals("<clinit>")) {
            return null;
          }
        }
      }
      if (!code.readable) {
        return null;
      }
      for (Fact mate : code.all(Kind.NEST)) {
        Class<?> loaded = Types.load(mate.owner(), type);
        if (loaded != null && !nest.contains(loaded)) {
          nest.add(loaded);
        }
      }
    }
    List<StaticField> fields = new ArrayList<>();
    List<StaticField> tables = new ArrayList<>();
    for (Class<?> maker : makers.keySet()) {
      for (String method : makers.get(maker)) {
        if (!runsOnlyAtStart(nest, maker, method, 0)) {
          List<StaticField> lazy = places == 1 ? lazy(maker, method, type) : List.of();
          return lazy.isEmpty() ? null : new Singletons(lazy, List.of(), false);
        }
      }
      fields.addAll(
          StaticField.of(maker, maker == type, field -> field.getType().isAssignableFrom(type)));
      tables.addAll(StaticField.of(maker, maker == type, field -> mayList(field.getType(), type)));
    }
    return new Singletons(fields, tables, false);
  }

  /** The static fields that a method sets, if it makes a {@code type} only when one is null. */
  private static List<StaticField> lazy(Class<?> maker, String method, Class<?> type) {
    ClassCode code = ClassCode.of(maker);
    for (Fact made : code.in(method, Kind.EAGER)) {
      if (made.owner().equals(type.getName())) {
        return List.of();
      }
    }
    Set<String> stored = new HashSet<>();
    Set<String> names = new HashSet<>();
    code.in(method, Kind.STORES).forEach(field -> stored.add(field.name()));
    code.in(method, Kind.TESTS).forEach(field -> names.add(field.name()));
    names.retainAll(stored);
    return StaticField.of(
        maker,
        false,
        field -> names.contains(field.getName()) && field.getType().isAssignableFrom(type));
  }

  /** Whether this is a static initializer, or a private method that only such ones lead to. */
  private static boolean runsOnlyAtStart(
      List<Class<?>> nest, Class<?> owner, String method, int depth) {
    if (method.equals("<clinit>")
        || depth == MAX_CALLERS
        || ClassCode.of(owner).has(method, Kind.ENTRY)) {
      return method.equals("<clinit>");
    }
    boolean called = false;
    for (Class<?> member : nest) {
      for (Fact call : ClassCode.of(member).all(Kind.HELPER)) {
        if (call.name().equals(method) && call.owner().equals(owner.getName())) {
          called = true;
          if (!runsOnlyAtStart(nest, member, call.method(), depth + 1)) {
            return false;
          }
        }
      }
    }
    return called;
  }

  private static boolean mayList(Class<?> table, Class<?> type) {
    return table.isArray()
        ? table.getComponentType().isAssignableFrom(type)
        : Types.isCollection(table);
  }
}
