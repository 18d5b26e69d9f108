package dev.oxcopy.internal.graph;

import java.util.Arrays;

/** Adds up the objects that some roots reach, until a limit stops it. */
public final class SizeWalk extends Walk<Plan> {
  private final SizeRules rules;
  private final long maxObjects;
  private final long maxBytes;
  private final Object[] roots;

  private long bytes;
  private Stop stop;

  /** Ends a walk at the first object that a limit has no room for. */
  public static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Such as {@code maxObjects(10)}. */
    public final String limit;

    public final String path;

    private Stop(String limit, String path) {
      super(null, null, false, false);
      this.limit = limit;
      this.path = path;
    }
  }

  private SizeWalk(SizeRules rules, long maxObjects, long maxBytes, Object[] roots) {
    this.rules = rules;
    this.maxObjects = Math.min(maxObjects, Visited.MAX);
    this.maxBytes = maxBytes;
    this.roots = roots;
  }

  /** Returns the finished walk. */
  public static SizeWalk over(SizeRules rules, long maxObjects, long maxBytes, Object[] roots) {
    SizeWalk walk = new SizeWalk(rules, maxObjects, maxBytes, roots);
    try {
      for (Object root : roots) {
        walk.visit(Visited.NONE, root);
      }
      walk.drain();
    } catch (Stop stop) {
      walk.stop = stop;
    }
    return walk;
  }

  public int count() {
    return visited.size();
  }

  public long bytes() {
    return bytes;
  }

  /** Why the walk ended early, or null. */
  public Stop stop() {
    return stop;
  }

  /** One of the objects that were counted. */
  public Object counted(int number) {
    return visited.get(number);
  }

  public String pathTo(int number) {
    return path(number);
  }

  @Override
  Plan plan(Object object) {
    return rules.plan(object);
  }

  @Override
  boolean visitContents(int number, Object object, Plan plan) {
    if (!(object instanceof Object[] array)) {
      return false;
    }
    for (int from = 0, to; from < array.length; from = to) {
      to = from + Math.min(STRIDE, array.length - from);
      prefetch(array, from, to);
      for (int i = from; i < to; i++) {
        visit(number, array[i]);
      }
    }
    return true;
  }

  @Override
  void visitFields(int number, Plan plan, Object[] values, int from) {
    for (int i = 0; i < plan.followed.length; i++) {
      visit(number, values[from + i]);
    }
  }

  private void visit(int holder, Object object) {
    if (object == null) {
      return;
    }
    Plan plan = rules.plan(object);
    int ticket = plan == SizeRules.SKIPPED ? 0 : visited.find(object);
    if (ticket >= 0) {
      return;
    }
    long total = bytes + plan.shape.sizeOf(object);
    if (total > maxBytes || visited.size() == maxObjects) {
      throw stopAt(holder, object);
    }
    bytes = total;
    visited.add(ticket, object, holder, plan.leaf);
  }

  private Stop stopAt(int holder, Object object) {
    String limit =
        visited.size() == maxObjects
            ? "maxObjects(" + maxObjects + ")"
            : "maxBytes(" + maxBytes + ")";
    return new Stop(limit, path(holder, object));
  }

  @Override
  boolean tracks(Object value) {
    return true;
  }

  @Override
  String rootName(Object root) {
    return roots.length == 1 ? "root" : "roots" + indexStep(Arrays.asList(roots), root);
  }
}
