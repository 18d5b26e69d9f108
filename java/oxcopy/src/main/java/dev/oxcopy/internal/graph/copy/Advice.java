package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.sharing.Resource;
import dev.oxcopy.internal.graph.tables.Refusal;
import dev.oxcopy.internal.graph.walk.Visited;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;

/** Words the way past an object that can't be copied. */
final class Advice {
  private Advice() {}

  /** The path leads to the resource. The advice names what owns it, and where else to cut. */
  static Refusal refusal(CopyWalk walk, int holder, Object original, Resource resource) {
    Class<?> owner = original.getClass();
    for (int at = holder;
        resource.part() && !Types.isNameable(owner) && at != Visited.NONE;
        at = walk.visited.parent(at)) {
      Class<?> above = walk.original(at).getClass();
      owner = Types.isNameable(above) && !above.isArray() ? above : owner;
    }
    String reason =
        resource.reason()
            + ". Share it with DeepCopy.builder().share("
            + Refusal.nameOf(owner)
            + ".class), or use nullify or copier.";
    int cut = placeToCut(walk.visited, holder);
    if (cut != Visited.NONE && walk.original(cut).getClass() != owner) {
      String name = nameOfRole(walk.original(cut).getClass());
      reason += " It is reached through the " + name + " at " + walk.path(cut);
      reason += ", which may be the better place to cut: share(" + name + ".class).";
    }
    return new Refusal(original, walk.path(holder, original), reason, null);
  }

  /**
   * The outermost object on the way that must be closed, such as a session or a connection. Failing
   * that, the first that is from another library than the root, and is no mere container.
   */
  private static int placeToCut(Visited visited, int holder) {
    Deque<Integer> way = new ArrayDeque<>();
    for (int at = holder; at != Visited.NONE; at = visited.parent(at)) {
      way.push(at);
    }
    String home = null;
    int foreign = Visited.NONE;
    for (int number : way) {
      Object object = visited.get(number);
      Class<?> type = object.getClass();
      if (object instanceof AutoCloseable && visited.parent(number) != Visited.NONE) {
        return number;
      }
      boolean container = type.isArray() || Types.isCollection(type) || object instanceof Map.Entry;
      if (!container && !Types.isJdk(type) && foreign == Visited.NONE) {
        home = home != null ? home : vendor(type);
        foreign = vendor(type).equals(home) ? Visited.NONE : number;
      }
    }
    return foreign;
  }

  /** The first two names of the class's package. */
  private static String vendor(Class<?> type) {
    String name = type.getPackageName();
    int end = name.indexOf('.', name.indexOf('.') + 1);
    return end < 0 ? name : name.substring(0, end);
  }

  /**
   * Users know a library's closeable object by its public interface, which lies nearest to the
   * library's top package: {@code org.hibernate.Session}, and not its {@code SessionImpl}.
   */
  private static String nameOfRole(Class<?> type) {
    Class<?> role = null;
    for (Class<?> at : Types.supertypes(type)) {
      if (at.isInterface()
          && AutoCloseable.class.isAssignableFrom(at)
          && Refusal.isNameable(at)
          && !Types.isJdk(type)
          && vendor(at).equals(vendor(type))) {
        int order = role == null ? -1 : depth(at) - depth(role);
        role = order < 0 || (order == 0 && role.isAssignableFrom(at)) ? at : role;
      }
    }
    return role != null ? role.getCanonicalName() : Refusal.nameOf(type);
  }

  private static int depth(Class<?> type) {
    return type.getPackageName().split("\\.", -1).length;
  }
}
