package dev.oxcopy.internal.graph;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * The instances of one class that the JDK holds in {@code static final} fields.
 *
 * <p>These are its singletons and private markers, which its code compares by identity. They are
 * looked for in each JDK class that a copier meets, in its superclasses, and in the classes that
 * those are nested in: a marker is private to the code that uses it.
 */
final class Constants {
  private static final ClassCache<Constants> BY_CLASS = new ClassCache<>();
  private static final ClassCache<Boolean> SEARCHED = new ClassCache<>();

  /** Grows whenever a constant is found. */
  private static volatile int found;

  /** Null while there are none. It is replaced, never changed. */
  private volatile Set<Object> instances;

  private Constants() {}

  static Constants of(Class<?> type) {
    Constants constants = BY_CLASS.get(type);
    return constants != null ? constants : BY_CLASS.keep(type, new Constants());
  }

  static int found() {
    return found;
  }

  boolean contains(Object instance) {
    Set<Object> known = instances;
    return known != null && known.contains(instance);
  }

  /** Finds the constants that the JDK's code in an instance of this class may rely on. */
  static void searchFor(Class<?> type) {
    for (Class<?> at = type; at != null; at = at.getSuperclass()) {
      if (JdkTypes.isJdk(at) && !at.isArray()) {
        search(at);
        search(at.getNestHost());
      }
    }
  }

  private static void search(Class<?> holder) {
    if (SEARCHED.get(holder) == null) {
      for (Object constant : (Object[]) CopyNatives.constants(holder)) {
        if (constant != null) {
          add(constant);
        }
      }
      SEARCHED.keep(holder, true);
    }
  }

  private static synchronized void add(Object constant) {
    Constants constants = of(constant.getClass());
    Set<Object> more = Collections.newSetFromMap(new IdentityHashMap<>());
    if (constants.instances != null) {
      more.addAll(constants.instances);
    }
    more.add(constant);
    constants.instances = more;
    found = found + 1;
  }
}
