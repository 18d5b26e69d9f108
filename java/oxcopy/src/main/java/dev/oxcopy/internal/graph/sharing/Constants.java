package dev.oxcopy.internal.graph.sharing;

import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.StaticField;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.layout.WeakTable;
import dev.oxcopy.internal.graph.sharing.ClassCode.Fact;
import dev.oxcopy.internal.graph.sharing.ClassCode.Kind;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The values of some {@code static final} fields that one class declares or names. A field whose
 * class is not initialized yet is read again each time, so an answer never depends on when the
 * class was first met. It keeps no class or value alive.
 */
public final class Constants {
  private static final WeakTable<Constants> MARKERS = new WeakTable<>();
  private static final WeakTable<Constants> NAMED = new WeakTable<>();

  /** Each field counts only if its value passes a test. */
  private record Source(StaticField field, Predicate<Object> test) {}

  private final List<Source> sources = new ArrayList<>();
  private final WeakTable<Boolean> known = new WeakTable<>();

  /** The sources whose values were null when they were last read. */
  private volatile Source[] unread = {};

  private Constants with(List<StaticField> fields, Predicate<Object> test) {
    for (StaticField field : fields) {
      if (field.value() == null || test.test(field.value())) {
        sources.add(new Source(field, test));
      }
    }
    unread = sources.toArray(unread);
    return this;
  }

  /**
   * The markers of a class, or null: the constants that its own code knows by their identity, and
   * the tokens that it declares or reads. Its own code includes its supertypes and nested classes.
   */
  public static @Nullable Constants markersOf(Class<?> type) {
    Constants markers = MARKERS.get(type);
    if (markers == null) {
      Predicate<Class<?>> mayBeToken =
          held -> held == Object.class || held.isArray() || held == ThreadLocal.class;
      markers =
          new Constants()
              .with(named(type, Kind.COMPARES, true), value -> true)
              .with(named(type, Kind.EQUATES, true), Constants::equalsNoCopy)
              .with(named(type, Kind.TOKEN, true), Immutability::isToken)
              .with(declared(type, mayBeToken), Immutability::isToken)
              // The JDK's code is not read. It keeps its markers in fields of type Object.
              .with(declared(Types.base(type), held -> held == Object.class), value -> true);
      markers = MARKERS.keep(type, markers);
    }
    return markers.orNull();
  }

  /** Whether its {@code equals} goes by identity: its own, or that of a part of a record. */
  private static boolean equalsNoCopy(Object constant) {
    Class<?> type = constant.getClass();
    if (Sharing.of(type).isTotal()) {
      return false;
    }
    for (Object part : type.isRecord() ? Shape.of(constant).references(constant) : List.of()) {
      if (equalsNoCopy(part)) {
        return true;
      }
    }
    return !ClassCode.overrides(type, "equals", Object.class);
  }

  /** The constants that are instances of the class and that it declares, or null. */
  public static @Nullable Constants instancesOf(Class<?> type) {
    return new Constants().with(fieldsFor(type), value -> true).orNull();
  }

  /** The comparators that a class's own code reads from constants, or null. */
  public static @Nullable Constants comparatorsOf(Class<?> type) {
    return new Constants().with(named(type, Kind.COMPARATOR, true), value -> true).orNull();
  }

  /** All the constants that a class declares or reads, or null. */
  public static @Nullable Constants namedBy(Class<?> type) {
    Constants constants = NAMED.get(type);
    if (constants == null) {
      List<StaticField> fields = declared(type, held -> true);
      fields.addAll(named(type, Kind.READS, false));
      fields.addAll(named(type, Kind.TOKEN, false));
      constants = NAMED.keep(type, new Constants().with(fields, value -> true));
    }
    return constants.orNull();
  }

  private @Nullable Constants orNull() {
    return sources.isEmpty() ? null : this;
  }

  /** The declared fields that could hold an instance of the class. */
  static List<StaticField> fieldsFor(Class<?> type) {
    return declared(type, held -> held.isAssignableFrom(type));
  }

  /** Those of a class, of its supertypes and of the classes that they are nested in. */
  private static List<StaticField> declared(Class<?> type, Predicate<Class<?>> holds) {
    Set<Class<?>> owners = new LinkedHashSet<>();
    for (Class<?> above : type.isArray() ? Set.<Class<?>>of() : Types.supertypes(type)) {
      if (!(above.isInterface() && Types.isJdk(above))) {
        owners.add(above);
        if (Types.isJdk(above)) {
          owners.add(above.getNestHost());
        }
      }
    }
    List<StaticField> fields = new ArrayList<>();
    for (Class<?> owner : owners) {
      fields.addAll(
          StaticField.of(
              owner,
              owner.isAssignableFrom(type),
              field -> isFinal(field) && holds.test(field.getType())));
    }
    return fields;
  }

  /** The fields that facts of one kind name, in a class's code and that of its supertypes. */
  private static List<StaticField> named(Class<?> type, Kind kind, boolean withNested) {
    Set<Class<?>> users = Types.supertypes(type);
    for (Class<?> above : withNested ? List.copyOf(users) : List.<Class<?>>of()) {
      for (Fact mate : ClassCode.of(above).all(Kind.NEST)) {
        Class<?> nested =
            mate.owner().startsWith(above.getName() + "$") ? Types.load(mate.owner(), above) : null;
        users.add(nested != null ? nested : above);
      }
    }
    Map<Class<?>, Set<String>> names = new LinkedHashMap<>();
    for (Class<?> user : users) {
      for (Fact field : ClassCode.of(user).all(kind)) {
        Class<?> owner = Types.load(field.owner(), user);
        // The field may be one that the named class inherits.
        for (Class<?> at :
            owner == null || owner.isEnum() ? Set.<Class<?>>of() : Types.supertypes(owner)) {
          names.computeIfAbsent(at, key -> new HashSet<>()).add(field.name());
        }
      }
    }
    List<StaticField> fields = new ArrayList<>();
    names.forEach(
        (owner, wanted) ->
            fields.addAll(
                StaticField.of(
                    owner,
                    owner.isAssignableFrom(type),
                    field -> isFinal(field) && wanted.contains(field.getName()))));
    return fields;
  }

  private static boolean isFinal(Field field) {
    return Modifier.isFinal(field.getModifiers());
  }

  public boolean contains(Object object) {
    for (Source source : unread) {
      if (source.field().value() != null) {
        readAgain();
        break;
      }
    }
    return known.contains(object);
  }

  private synchronized void readAgain() {
    List<Source> left = new ArrayList<>();
    for (Source source : unread) {
      Object value = source.field().value();
      if (value == null) {
        left.add(source);
      } else if (source.test().test(value)) {
        known.keep(value, true);
      }
    }
    unread = left.toArray(new Source[0]);
  }

  public List<Object> values() {
    List<Object> values = new ArrayList<>();
    for (Source source : sources) {
      Object value = source.field().value();
      if (value != null && contains(value)) {
        values.add(value);
      }
    }
    return values;
  }
}
