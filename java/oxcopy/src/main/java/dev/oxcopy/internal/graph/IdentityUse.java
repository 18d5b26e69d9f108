package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.ClassCode.Call;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a {@code hashCode} may take the identity hash of an object that has a {@code
 * hashCode} of its own. It follows the calls that return a number, through any class outside the
 * JDK. Code that can't be read may do so, and so may a strategy.
 */
final class IdentityUse {
  private final Set<Target> seen = new HashSet<>();
  private final Deque<Target> coming = new ArrayDeque<>();

  /** All the methods of one name in a class. */
  private record Target(Class<?> type, String name, boolean takesAnyObject) {}

  private IdentityUse() {}

  static boolean inHashCodeOf(Class<?> type) {
    IdentityUse search = new IdentityUse();
    search.coming.add(new Target(type, "hashCode", false));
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
    for (Class<?> at = target.type(); at != null && !JdkTypes.isJdk(at); at = at.getSuperclass()) {
      ClassCode code = ClassCode.of(at);
      if (code.isUnread()) {
        return true;
      }
      hasCode |= code.numberCalls().containsKey(target.name());
      for (Call call : code.numberCalls().getOrDefault(target.name(), Set.of())) {
        if (mayUse(at, call)) {
          return true;
        }
      }
    }
    return !hasCode && target.takesAnyObject();
  }

  private boolean mayUse(Class<?> caller, Call call) {
    if (call.owner().startsWith("java.")) {
      return call.name().equals("identityHashCode")
          || call.owner().startsWith("java.util.function.");
    }
    Class<?> owner = load(call.owner(), caller);
    if (owner != null && !JdkTypes.isJdk(owner)) {
      coming.add(new Target(owner, call.name(), call.takesAnyObject()));
    }
    return false;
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
