package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.ClassCode.Call;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a {@code hashCode} may take the identity hash of an object that has a {@code
 * hashCode} of its own. It follows {@link ClassCode#hashCalls} through any class outside the JDK.
 * Code that can't be read may do so, and so may a strategy.
 */
final class IdentityUse {
  private final Class<?> key;
  private final Set<Target> seen = new HashSet<>();
  private final Deque<Target> coming = new ArrayDeque<>();

  /** All the methods of one name in a class. */
  private record Target(Class<?> type, String name, boolean mayBeStrategy) {}

  private IdentityUse(Class<?> key) {
    this.key = key;
  }

  /** A constructor may work out a hash that is cached. */
  static boolean inHashOf(Class<?> type, boolean cached) {
    IdentityUse search = new IdentityUse(type);
    search.coming.add(new Target(type, "hashCode", false));
    if (cached) {
      search.coming.add(new Target(type, "<init>", false));
    }
    while (!search.coming.isEmpty()) {
      Target next = search.coming.remove();
      if (search.seen.add(next) && search.mayUse(next)) {
        return true;
      }
    }
    return false;
  }

  private boolean mayUse(Target target) {
    boolean hasCode = false;
    for (Class<?> at : supertypes(target.type(), new HashSet<>())) {
      ClassCode code = ClassCode.of(at);
      if (code.isUnread()) {
        return true;
      }
      hasCode |= code.hashCalls().containsKey(target.name());
      for (Call call : code.hashCalls().getOrDefault(target.name(), Set.of())) {
        if (mayUse(at, call)) {
          return true;
        }
      }
    }
    return !hasCode && target.mayBeStrategy();
  }

  private boolean mayUse(Class<?> caller, Call call) {
    if (call.owner().startsWith("java.")) {
      return call.name().equals("identityHashCode")
          || call.owner().startsWith("java.util.function.");
    }
    Class<?> owner = load(call.owner(), caller);
    if (owner != null && !JdkTypes.isJdk(owner)) {
      Class<?> receiver = owner.isAssignableFrom(key) ? key : owner; // It may override the method.
      coming.add(new Target(receiver, call.name(), call.mayBeStrategy()));
    }
    return false;
  }

  /** Adds the class and all that it inherits from, as far as the JDK. */
  private static Set<Class<?>> supertypes(@Nullable Class<?> type, Set<Class<?>> found) {
    if (type != null && !JdkTypes.isJdk(type) && found.add(type)) {
      supertypes(type.getSuperclass(), found);
      for (Class<?> implemented : type.getInterfaces()) {
        supertypes(implemented, found);
      }
    }
    return found;
  }

  /** Null for a class that is missing, whose code can't have run. */
  private static @Nullable Class<?> load(String name, Class<?> user) {
    try {
      return Class.forName(name, false, user.getClassLoader());
    } catch (ClassNotFoundException | LinkageError missing) {
      return null;
    }
  }
}
