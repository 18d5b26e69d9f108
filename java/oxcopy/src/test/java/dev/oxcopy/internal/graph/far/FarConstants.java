package dev.oxcopy.internal.graph.far;

import com.google.common.base.Optional;
import java.util.ArrayList;
import java.util.List;

/** Constants and a helper in another package than the tests' own. */
public final class FarConstants {
  public static final Object MISSING = new Object();
  public static final Optional<String> UNNAMED = Optional.of("");

  public static final Optional<List<String>> TEMPLATE = Optional.of(new ArrayList<>());

  public static final long[] TABLE = new long[100];

  /** An object of this package. */
  public static final class Neighbour {
    int uses;
  }

  private FarConstants() {}

  public static int slot(Object key) {
    return key.hashCode() & 15;
  }
}
