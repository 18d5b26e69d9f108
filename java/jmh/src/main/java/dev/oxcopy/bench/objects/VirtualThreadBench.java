package dev.oxcopy.bench.objects;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.Sizes;
import dev.oxcopy.bench.Check;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** What it costs a virtual thread to leave its carrier and come back, once oxcopy has been used. */
@State(Scope.Thread)
public class VirtualThreadBench {
  private static final int YIELDS = 10_000;

  private ExecutorService threads;

  /** A graph has been measured and copied. */
  @State(Scope.Thread)
  public static class Walked {
    @Setup
    public void setUp() {
      Object graph = Graphs.named("dto");
      Check.that(Sizes.deep(DeepCopy.of(graph)) > 0);
    }
  }

  /** A {@code Class} object has been measured, which takes JVMTI. */
  @State(Scope.Thread)
  public static class WithJvmti {
    @Setup
    public void setUp() {
      Check.that(Sizes.shallow(Graphs.Order.class) > 0);
    }
  }

  @Setup
  public void setUp() throws ReflectiveOperationException {
    threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }

  @Benchmark
  @OperationsPerInvocation(YIELDS)
  public void untouched() throws InterruptedException, ExecutionException {
    Check.that(threads.submit(VirtualThreadBench::yieldOften).get().startsWith("Virtual"));
  }

  @Benchmark
  @OperationsPerInvocation(YIELDS)
  public void walked(Walked walked) throws InterruptedException, ExecutionException {
    untouched();
  }

  @Benchmark
  @OperationsPerInvocation(YIELDS)
  public void withJvmti(WithJvmti withJvmti) throws InterruptedException, ExecutionException {
    untouched();
  }

  @SuppressWarnings("ThreadPriorityCheck") // The switch is what is measured.
  private static String yieldOften() {
    for (int i = 0; i < YIELDS; i++) {
      Thread.yield();
    }
    return Thread.currentThread().toString();
  }
}
