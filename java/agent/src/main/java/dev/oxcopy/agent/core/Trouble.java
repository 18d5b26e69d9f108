package dev.oxcopy.agent.core;

import dev.oxcopy.agent.Stderr;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Says, once for each kind of cause, that a hook left a call to the JDK after an error. */
final class Trouble implements Consumer<Throwable> {
  private static final String START = "the JDK's own code took over a call, because ";
  private static final String END = "; this is said only once.";

  // Made now, as there will be no heap or stack to make them with.
  private final byte[][] lines = {
    Stderr.line(START + "memory was full" + END),
    Stderr.line(START + "the stack was full" + END),
    Stderr.line(START + "of an unexpected error, which report=FILE names" + END),
  };

  private final AtomicInteger[] told = {
    new AtomicInteger(), new AtomicInteger(), new AtomicInteger()
  };

  Trouble() {
    // Loads and links all that `accept` needs.
    Stderr.write(new byte[0]);
    told[kind(new Error())].compareAndSet(0, 0);
  }

  @Override
  public void accept(Throwable cause) {
    int kind = kind(cause);
    if (told[kind].compareAndSet(0, 1)) {
      try {
        Stderr.write(lines[kind]);
      } catch (VirtualMachineError e) {
        // This is no deeper than the call that has just succeeded.
        told[kind].set(0);
      }
    }
  }

  private static int kind(Throwable cause) {
    return cause instanceof OutOfMemoryError ? 0 : cause instanceof StackOverflowError ? 1 : 2;
  }
}
