package dev.oxcopy.internal.graph.far;

import java.util.Comparator;

/** Orders whose code is in no class of a graph. */
public final class Orders {
  public static final Comparator<Object> BY_IDENTITY =
      Comparator.comparingInt(System::identityHashCode);

  /** As Lucene's priority queue takes it. */
  public interface LessThan {
    boolean lessThan(Object a, Object b);
  }

  private Orders() {}

  public static LessThan lessByIdentity() {
    return (a, b) -> System.identityHashCode(a) < System.identityHashCode(b);
  }
}
