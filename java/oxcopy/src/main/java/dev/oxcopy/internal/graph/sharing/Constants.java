package dev.oxcopy.internal.graph.sharing;

import dev.oxcopy.internal.graph.layout.ClassCache;
import dev.oxcopy.internal.graph.layout.StaticField;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.sharing.ClassCode.Fact;
import dev.oxcopy.internal.graph.sharing.ClassCode.Kind;
import dev.oxcopy.internal.graph.walk.WeakSet;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The values of some {@code static final} fields that one class declares or names. A field whose
 * class is not initialized yet is read again each time, so an answer never depends on when the
 * class was first met. It keeps no class or value alive.
 */
public final class Constants {
  private static final ClassCache<Constants> MARKERS = new ClassCache<>();
  private static final ClassCache<Constants> OWN = new ClassCache<>();
  private static final ClassCache<Constants> NAMED = new ClassCache<>();

  private final List<StaticField> fields;

  /** These count only if they hold a token. */
  private final List<StaticField> tokens;

  private final WeakSet known = new WeakSet();

  /** The fields whose values are not in {@link #known}. */
  private volatile StaticField[] unread;

  private Constants(List<StaticField> fields, List<StaticField> tokens) {
    this.fields = fields;
    this.tokens = tokens;
    List<StaticField> all = new ArrayList<>(fields);
    all.addAll(tokens);
    unread = all.toArray(new StaticField[0]);
  }

  /**
   * The markers of a class, or null: the constants that its own code compares with {@code ==}, and
   * the tokens that it declares or reads. Its own code includes its supertypes and nested classes.
   */
  public static @Nullable Constants markersOf(Class<?> type) {
    Constants markers = MARKERS.get(type);
    if (markers == null) {
      List<StaticField> compared = named(type, Kind.COMPARES, true);
      List<StaticField> tokens = named(type, Kind.TOKEN, true);
      tokens.addAll(
          declared(
              type, held -> held == Object.class || held.isArray() || held == ThreadLocal.class));
      tokens.removeIf(field -> field.value() != null && !Immutability.isToken(field.value()));
      // The JDK's code is not read. It keeps what marks a special value in a field of type Object.
      compared.addAll(declared(Types.base(type), held -> held == Object.class));
      markers = MARKERS.keep(type, new Constants(compared, tokens));
    }
    return markers.orNull();
  }

  /** The constants that are instances of the class and that it declares, or null. */
  public static @Nullable Constants instancesOf(Class<?> type) {
    Constants own = OWN.get(type);
    return (own != null ? own : OWN.keep(type, new Constants(fieldsFor(type), List.of()))).orNull();
  }

  /** All the constants that a class declares or reads, or null. */
  public static @Nullable Constants namedBy(Class<?> type) {
    Constants constants = NAMED.get(type);
    if (constants == null) {
      List<StaticField> fields = declared(type, held -> true);
      fields.addAll(named(type, Kind.READS, false));
      fields.addAll(named(type, Kind.TOKEN, false));
      constants = NAMED.keep(type, new Constants(fields, List.of()));
    }
    return constants.orNull();
  }

  private @Nullable Constants orNull() {
    return fields.isEmpty() && tokens.isEmpty() ? null : this;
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
    for (StaticField field : unread) {
      if (field.value() != null) {
        readAgain();
        break;
      }
    }
    return known.contains(object);
  }

  private synchronized void readAgain() {
    List<StaticField> left = new ArrayList<>();
    for (StaticField field : unread) {
      Object value = field.value();
      if (value == null) {
        left.add(field);
      } else if (!tokens.contains(field) || Immutability.isToken(value)) {
        known.add(value);
      }
    }
    unread = left.toArray(new StaticField[0]);
  }

  /** Hands over each value. */
  public void forEach(Consumer<Object> action) {
    for (int i = 0; i < fields.size() + tokens.size(); i++) {
      Object value = (i < fields.size() ? fields.get(i) : tokens.get(i - fields.size())).value();
      if (value != null && (i < fields.size() || Immutability.isToken(value))) {
        action.accept(value);
      }
    }
  }
}
