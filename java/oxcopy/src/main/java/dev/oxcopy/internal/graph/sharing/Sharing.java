package dev.oxcopy.internal.graph.sharing;

import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.layout.WeakTable;

/**
 * Which classes have instances that belong to no one graph. A copy shares those, and a weight
 * leaves them out. {@link Singletons} has the single instances of which the same is true.
 */
public enum Sharing {
  /** Each instance is a part of the graph that holds it. */
  NONE,
  /** An immutable value of the JDK's. A copy shares it, but it has a weight. */
  VALUE,
  /** A pool of threads, buffers or connections. It has no weight, and a copy seldom succeeds. */
  POOL,
  /** It describes the many values that hold it, and is no part of their weight. It is copied. */
  SCHEMA,
  /** The JVM or a registry owns every instance, as for classes, loggers and descriptors. */
  REGISTERED;

  private static final WeakTable<Sharing> CACHE = new WeakTable<>();

  public static Sharing of(Class<?> type) {
    Sharing sharing = CACHE.get(type);
    return sharing != null ? sharing : CACHE.keep(type, find(type));
  }

  /** Whether a copy shares every instance, whatever it holds. */
  public boolean isTotal() {
    return this == VALUE || this == REGISTERED;
  }

  /** Whether the JVM or the JDK owns every instance, or each is one of the JDK's values. */
  public static boolean isSharedByJdk(Class<?> type) {
    return !type.isArray()
        && (isOwnedByJdk(type)
            || (Types.isJdk(type) && Types.isAnyOf(type, KnownTypes.JDK_VALUES)));
  }

  private static boolean isOwnedByJdk(Class<?> type) {
    Class<?> base = Types.base(type);
    return base.getPackageName().equals("java.lang.invoke")
        || Types.isAnyOf(base, KnownTypes.MANAGED)
        || (base == type && Types.isAnyOf(type, KnownTypes.JDK_REGISTERED));
  }

  private static Sharing find(Class<?> type) {
    if (type.isArray() || type == Object.class) {
      return NONE;
    }
    // A lambda that captures nothing, or an object of the JDK's with no fields, has nothing to
    // copy.
    if (isOwnedByJdk(type)
        || ((type.isHidden() || Types.isJdk(type)) && Shape.ofClass(type).slots().isEmpty())
        || Types.isAnyOf(type, KnownTypes.REGISTERED)) {
      return REGISTERED;
    } else if (isSharedByJdk(type)) {
      return VALUE;
    } else if (Types.isAnyOf(type, KnownTypes.POOLS)) {
      return POOL;
    }
    return Types.isAnyOf(type, KnownTypes.SCHEMAS) ? SCHEMA : NONE;
  }
}
