package dev.oxcopy.internal.graph;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The instances of one class that {@code static final} fields hold, as far as {@link
 * ConstantSearch} has found them. A copy shares some of them, and a weight leaves out all.
 */
final class Constants {
  private static final ClassCache<Constants> BY_CLASS = new ClassCache<>();
  private static final AtomicInteger FOUND = new AtomicInteger();

  /** Why a constant is or is not shared by a copy. */
  enum Kind {
    /** Only {@code ==} could tell it from a copy, or it is known to be the one of its kind. */
    SINGLETON,
    /** It has mutable state, but code compares it with {@code ==}. It is copied only as a root. */
    MARKER,
    /** Any other, such as a template. It is copied. */
    MUTABLE
  }

  private final WeakSet all = new WeakSet();

  /** The singletons and the markers. */
  private final WeakSet shared = new WeakSet();

  private final WeakSet singletons = new WeakSet();

  /** Found far from the graph's classes. One gets its kind when a copy first meets it. */
  private final WeakSet unjudged = new WeakSet();

  /** Null unless the class has one instance, which may be made at any time. */
  private volatile @Nullable SoleInstance sole;

  /** Spares most look-ups. A thread that has read {@link #found} sees what it was set to before. */
  private boolean someShared;

  private Constants() {}

  static Constants of(Class<?> type) {
    Constants constants = BY_CLASS.get(type);
    return constants != null ? constants : BY_CLASS.keep(type, new Constants());
  }

  /** Grows whenever a constant is found, so that a walk can tell that it may have missed one. */
  static int found() {
    return FOUND.get();
  }

  static void add(Object constant, Kind kind) {
    Constants constants = of(constant.getClass());
    boolean news = kind == Kind.SINGLETON && constants.singletons.add(constant);
    news |= kind != Kind.MUTABLE && constants.shared.add(constant);
    news |= constants.all.add(constant); // Last, since it tells other threads that it is judged.
    if (kind != Kind.MUTABLE) {
      constants.someShared = true;
    }
    if (news) {
      FOUND.incrementAndGet();
    }
  }

  static void addUnjudged(Object constant) {
    Constants constants = of(constant.getClass());
    if (constants.unjudged.add(constant)) {
      constants.someShared = true;
      FOUND.incrementAndGet();
    }
  }

  /** The instance is treated as a {@link Kind#MARKER} is. */
  static void addSole(Class<?> type, SoleInstance sole) {
    Constants constants = of(type);
    constants.sole = sole;
    constants.someShared = true;
    FOUND.incrementAndGet();
  }

  boolean contains(Object instance) {
    return all.contains(instance) || isSole(instance);
  }

  private boolean isSole(Object instance) {
    SoleInstance known = sole;
    return known != null && known.is(instance);
  }

  boolean isSingletonOrMarker(Object instance) {
    return someShared && isShared(instance);
  }

  private boolean isShared(Object instance) {
    if (unjudged.contains(instance) && !all.contains(instance)) {
      ConstantSearch.judge(instance);
    }
    return shared.contains(instance) || isSole(instance);
  }

  boolean isSingleton(Object instance) {
    return singletons.contains(instance);
  }
}
