package dev.oxcopy.internal.check;

import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Counts the cases of one feature, and stops at the first in which oxcopy and the JDK differ. */
final class Comparison {
  /** Names the case, and what each side gave. */
  static final class Difference extends RuntimeException {
    private static final long serialVersionUID = 1;

    Difference(String message) {
      super(message);
    }
  }

  private record Thrown(String exception) {}

  private int cases;
  private @Nullable String skipped;

  /** Both must return equal values or arrays, or throw the same class with the same message. */
  void same(String what, Callable<?> jdk, Callable<?> ours) {
    Object expected = outcome(jdk);
    Object actual = outcome(ours);
    require(
        Objects.deepEquals(expected, actual),
        what + ": the JDK gave " + describe(expected) + ", and oxcopy " + describe(actual));
  }

  void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new Difference(otherwise);
    }
    cases++;
  }

  void skip(String reason) {
    skipped = reason;
  }

  String summary() {
    return skipped != null ? "not checked: " + skipped : "ok, " + cases + " cases";
  }

  private static Object outcome(Callable<?> call) {
    try {
      return call.call();
    } catch (Exception e) {
      return new Thrown(e.toString());
    }
  }

  private static String describe(Object outcome) {
    if (outcome instanceof Thrown thrown) {
      return thrown.exception();
    }
    return outcome instanceof Number || outcome instanceof Boolean
        ? outcome.toString()
        : "its own " + outcome.getClass().getSimpleName();
  }
}
