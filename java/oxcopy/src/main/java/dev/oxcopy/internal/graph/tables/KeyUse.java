package dev.oxcopy.internal.graph.tables;

import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.layout.WeakTable;
import dev.oxcopy.internal.graph.sharing.ClassCode;
import dev.oxcopy.internal.graph.sharing.ClassCode.Fact;
import dev.oxcopy.internal.graph.sharing.ClassCode.Kind;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * How the code of a class from outside the JDK may depend on the hashes or the order of the objects
 * that it holds. Its code includes that of its supertypes, and of the helpers that it calls.
 */
public final class KeyUse {
  private static final WeakTable<KeyUse> CACHE = new WeakTable<>();

  /** How many classes away a call is followed. */
  private static final int MAX_DEPTH = 4;

  /** The methods that hash or compare on behalf of others, and place nothing by the result. */
  private static final Set<String> NOT_PLACING =
      Set.of("hashCode", "equals", "toString", "compare", "compareTo", "main", "<clinit>");

  /** Whether it takes the hashes of objects, as a hash table does. */
  final boolean hashes;

  /** Whether it may take identity hashes, even of objects that have a {@code hashCode}. */
  final boolean byIdentity;

  /** Whether it compares objects, as a heap or a tree does. */
  final boolean orders;

  /** Whether it is a {@code Map} or {@code Set} that stores its keys itself, and can be asked. */
  final boolean askable;

  final boolean overridesHashCode;

  /** Whether its {@code hashCode} may use the identity of any object in it. */
  final boolean hashesAnyPart;

  /** Whether it or a superclass has type parameters. */
  final boolean generic;

  /** The fields in which its {@code hashCode} remembers the result. */
  final List<Slot> rememberedHashes = new ArrayList<>();

  private KeyUse(Class<?> type) {
    Search placing = new Search(type, false);
    Search hashing = new Search(type, true);
    boolean generic = false;

    for (Class<?> at : Types.supertypes(type)) {
      ClassCode code = ClassCode.of(at);
      for (Fact entry : at.isInterface() ? List.<Fact>of() : code.all(Kind.ENTRY)) {
        String method = entry.method();
        // One that gives a hash places nothing by it, but is reached from any method that does.
        if ((code.has(method, Kind.SERVES) || code.has(method, Kind.NEW))
            && !NOT_PLACING.contains(method)
            && !namesHash(method)) {
          placing.follow(type, method, 0);
        }
      }
      placing.followIn(at, "<handle>", 0);
      generic |= !at.isInterface() && !Types.isJdk(at) && isGeneric(at);
    }
    hashing.follow(type, "hashCode", 0);
    boolean wraps = false;
    for (Slot slot : Types.isJdk(type) ? List.<Slot>of() : Shape.ofClass(type).slots()) {
      wraps |= isWrapped(type, slot);
      if (slot.descriptor().equals("I")
          && ClassCode.of(slot.declaredIn(type)).names(Kind.REMEMBERS, slot.name())) {
        rememberedHashes.add(slot);
      }
    }
    Class<?> base = Types.base(type);
    hashes = placing.hashes;
    byIdentity = placing.identity;
    boolean hasOrder = !Comparator.class.isAssignableFrom(type) && hasField(type, Comparator.class);
    orders = hasOrder ? placing.orders || generic : placing.orders && !isSequence(type);
    askable =
        (Map.class.isAssignableFrom(type) || Set.class.isAssignableFrom(type))
            && base != type
            && (base == Object.class || Modifier.isAbstract(base.getModifiers()))
            && !wraps;
    overridesHashCode = !type.isInterface() && ClassCode.overrides(type, "hashCode");
    hashesAnyPart = type == IdentityHashMap.class || (overridesHashCode && hashing.identity);
    this.generic = generic;
  }

  static KeyUse of(Class<?> type) {
    KeyUse use = CACHE.get(type);
    return use != null ? use : CACHE.keep(type, new KeyUse(type));
  }

  /** Whether an instance may stop working when the objects in it are copied. */
  public static boolean dependsOnKeys(Class<?> type) {
    if (type.isArray() || Types.isJdk(type)) {
      return false;
    }
    KeyUse use = of(type);
    return use.askable || !use.rememberedHashes.isEmpty() || (use.places() && !isPartOfTable(type));
  }

  boolean places() {
    return hashes || byIdentity || orders;
  }

  /** An entry, segment or node is checked along with the map or set that it belongs to. */
  private static boolean isPartOfTable(Class<?> type) {
    int end = type.getName().indexOf('$');
    Class<?> outer = end < 0 ? null : Types.load(type.getName().substring(0, end), type);
    return Map.Entry.class.isAssignableFrom(type)
        || (outer != null && Types.isCollection(outer) && of(outer).askable);
  }

  /** A wrapper or a view leaves the work to a collection that is checked by itself. */
  private static boolean isWrapped(Class<?> type, Slot slot) {
    Class<?> held = slot.typeIn(type);
    return held != null
        && !Modifier.isTransient(slot.modifiers())
        && !Types.isNestedIn(held, type)
        && (held == Collection.class
            || Map.class.isAssignableFrom(held)
            || Set.class.isAssignableFrom(held));
  }

  /** The places in a list are its user's choice, whatever its methods hash or compare. */
  static boolean isSequence(Class<?> type) {
    return Types.isAnyOf(type, List.of(".java.util.List", ".scala.collection.Seq"));
  }

  private static boolean namesHash(String method) {
    return method.toLowerCase(Locale.ROOT).contains("hash");
  }

  private static boolean hasField(Class<?> type, Class<?> fieldType) {
    for (Slot slot : Types.isJdk(type) ? List.<Slot>of() : Shape.ofClass(type).slots()) {
      Class<?> held = slot.isJdkIn(type) ? null : slot.typeIn(type);
      if (held != null && fieldType.isAssignableFrom(held)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isGeneric(Class<?> type) {
    try {
      return type.getTypeParameters().length > 0;
    } catch (LinkageError malformed) {
      return false;
    }
  }

  /** Whether a class's {@code compareTo} may take identity hashes. */
  static boolean comparesByIdentity(Class<?> type) {
    Search search = new Search(type, true);
    search.follow(type, "compareTo", 0);
    return search.identity;
  }

  /**
   * Whether a function of this class may take hashes. A lambda's code is in the class it is from.
   */
  static boolean takesHashes(Class<?> function) {
    int end = function.isHidden() ? function.getName().indexOf("$$Lambda") : -1;
    Class<?> home = end < 0 ? function : Types.load(function.getName().substring(0, end), function);
    if (home == null || Types.isJdk(home)) {
      return home == null;
    }
    Search search = new Search(home, true);
    search.followIn(home, "<lambda>", 0);
    search.followIn(home, "<handle>", 0);
    if (end < 0) {
      search.follow(home, "compare", 0);
      for (Fact entry : ClassCode.of(home).all(Kind.SERVES)) {
        if (!NOT_PLACING.contains(entry.method())) {
          search.follow(home, entry.method(), 0);
        }
      }
    }
    return search.identity || search.hashes;
  }

  /** Follows calls from some methods of one class, and notes what they do. */
  private static final class Search {
    private final Class<?> start;

    /** Whether the search is of a hash or a comparison, which any call may feed. */
    private final boolean ofHashCode;

    private final Set<String> seen = new HashSet<>();
    boolean hashes;
    boolean identity;
    boolean orders;

    Search(Class<?> start, boolean ofHashCode) {
      this.start = start;
      this.ofHashCode = ofHashCode;
    }

    void follow(Class<?> owner, String method, int depth) {
      for (Class<?> at :
          seen.add(owner.getName() + ";" + method) ? Types.supertypes(owner) : Set.<Class<?>>of()) {
        identity |= ofHashCode && !at.isArray() && !Types.isJdk(at) && !ClassCode.of(at).readable;
        followIn(at, method, depth);
      }
    }

    void followIn(Class<?> at, String method, int depth) {
      ClassCode code = ClassCode.of(at);
      if (!ofHashCode && code.has(method, Kind.TEXT)) {
        return; // A hash in a message places nothing.
      }
      hashes |= code.has(method, Kind.HASHES);
      orders |= code.has(method, Kind.ORDERS);
      identity |= code.has(method, Kind.IDENTITY);
      identity |= ofHashCode && code.has(method, Kind.CODE) && code.has("<handle>", Kind.IDENTITY);
      for (Kind kind : List.of(Kind.HELPER, Kind.ASKS, Kind.CALLS, Kind.STRATEGY)) {
        for (Fact call :
            kind == Kind.CALLS && !ofHashCode ? List.<Fact>of() : code.in(method, kind)) {
          Class<?> owner = Types.load(call.owner(), at);
          if (owner != null && !Types.isJdk(owner)) {
            followCall(kind, owner, call.name(), depth);
          }
        }
      }
    }

    private void followCall(Kind kind, Class<?> owner, String method, int depth) {
      boolean own = owner.isAssignableFrom(start);
      // Another collection is checked by itself, and one that is being made holds nothing of ours.
      boolean apart = Types.isCollection(owner) ? kind != Kind.HELPER : method.equals("<init>");
      if (!own && (apart || depth == MAX_DEPTH || (!ofHashCode && isSequence(start)))) {
        return;
      } else if (kind == Kind.STRATEGY) {
        boolean unknown = !own && (ofHashCode || namesHash(method) || hasField(start, owner));
        for (Class<?> at = owner; at != null && !at.isInterface(); at = at.getSuperclass()) {
          unknown &= !ClassCode.of(at).has(method, Kind.CODE);
        }
        // A hasher that the structure holds may hand the work on to any function.
        unknown |= !own && namesHash(method) && hasField(start, owner);
        hashes |= unknown;
        identity |= unknown;
      } else if (ofHashCode || !(NOT_PLACING.contains(method) || method.endsWith("$"))) {
        // A name that ends so is that of a Scala trait's method, which has no storage of its own.
        follow(own ? start : owner, method, own ? depth : depth + 1);
      }
    }
  }
}
