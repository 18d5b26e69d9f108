package dev.oxcopy.internal.graph;

import java.util.concurrent.atomic.AtomicInteger;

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
    boolean news = constants.all.add(constant);
    news |= kind == Kind.SINGLETON && constants.singletons.add(constant);
    news |= kind != Kind.MUTABLE && constants.shared.add(constant);
    if (kind != Kind.MUTABLE) {
      constants.someShared = true;
    }
    if (news) {
      FOUND.incrementAndGet();
    }
  }

  boolean contains(Object instance) {
    return all.contains(instance);
  }

  boolean isSingletonOrMarker(Object instance) {
    return someShared && shared.contains(instance);
  }

  boolean isSingleton(Object instance) {
    return singletons.contains(instance);
  }
}
