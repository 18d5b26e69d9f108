package dev.oxcopy.programs;

import java.nio.charset.CoderMalfunctionError;
import java.util.Arrays;
import java.util.stream.Stream;

/** A line for each case: a hash of all that it saw, and what it threw from where. */
final class Transcript {
  /** One case. */
  interface Case {
    void run() throws Exception;
  }

  private final StringBuilder lines = new StringBuilder();
  private long hash;

  void run(String name, Case body) {
    hash = 0;
    String thrown = "";
    try {
      body.run();
    } catch (Exception | CoderMalfunctionError e) {
      // The JDK's own arraycopy has a frame only until its caller is compiled.
      Stream<StackTraceElement> frames =
          Arrays.stream(e.getStackTrace()).filter(frame -> !frame.isNativeMethod());
      thrown = e + " " + frames.limit(3).toList();
    }
    lines.append(name).append(' ').append(hash).append(' ').append(thrown).append('\n');
  }

  void see(Object... values) {
    for (Object value : values) {
      // A string that is stored in the wrong form has the right chars, but equals no other.
      if (value instanceof String text && !text.equals(String.valueOf(text.toCharArray()))) {
        throw new AssertionError("a string has the wrong coder");
      }
      Object content = value.getClass().isArray() ? value : value.toString();
      hash = hash * 1_000_003 + Arrays.deepHashCode(new Object[] {content});
    }
  }

  @Override
  public String toString() {
    return lines.toString();
  }
}
