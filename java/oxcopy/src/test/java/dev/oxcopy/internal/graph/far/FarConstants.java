package dev.oxcopy.internal.graph.far;

import com.google.common.base.Optional;
import java.util.ArrayList;
import java.util.List;

/** Constants in a package that no copied object's class is in, or names. */
public final class FarConstants {
  public static final Object MISSING = new Object();
  public static final Optional<String> UNNAMED = Optional.of("");
  public static final List<Object> TOKENS = List.of(new Object());
  public static final Optional<List<String>> TEMPLATE = Optional.of(new ArrayList<>());

  private FarConstants() {}
}
