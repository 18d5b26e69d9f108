package dev.oxcopy.bench.run;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/**
 * The template of one call site. {@link PairedFork} defines it again and again as a hidden class,
 * whose class data is the benchmark method, so each copy is compiled apart with that method
 * inlined.
 */
final class Site implements PairedFork.Loop {
  private static final MethodHandle CALL = call();
  private static final boolean RETURNS_OBJECT = CALL.type().returnType() == Object.class;

  /** Never set. As in JMH's loop, reading it keeps the JIT from merging or hoisting calls. */
  private volatile boolean stop;

  @Override
  public long time(Object state, int calls) throws Throwable {
    long start = System.nanoTime();
    for (int i = 0; i < calls && !stop; i++) {
      if (RETURNS_OBJECT) {
        PairedFork.consume((Object) CALL.invokeExact(state));
      } else {
        PairedFork.consume((long) CALL.invokeExact(state));
      }
    }
    return System.nanoTime() - start;
  }

  private static MethodHandle call() {
    try {
      return MethodHandles.classData(MethodHandles.lookup(), "_", MethodHandle.class);
    } catch (IllegalAccessException e) {
      throw new AssertionError(e);
    }
  }
}
