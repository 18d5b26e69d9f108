package dev.oxcopy.programs.apps;

/**
 * An ordinary use of a library. Every round does the same work, which takes some tens of
 * milliseconds.
 */
public interface Program {
  /** Does one round. Only this is timed. */
  void run() throws Exception;

  /**
   * Throws unless the last round gave what the data calls for.
   *
   * @return a hash of that round's result, which must be the same in every JVM
   */
  int check() throws Exception;

  /** Whether the caller of {@link #run} is only a server's client, whose time does not count. */
  default boolean callerIsClient() {
    return false;
  }

  /** Returns the hash of a result that is right. */
  static int require(Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new IllegalStateException(
          "Expected %.300s, but got %.300s".formatted(expected, actual));
    }
    return actual.hashCode();
  }
}
