package dev.oxcopy.bench.objects;

import com.esotericsoftware.kryo.Kryo;
import dev.oxcopy.DeepCopy;
import dev.oxcopy.Sizes;
import org.apache.fory.Fory;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A deep copy of one of the {@link Graphs}. */
@State(Scope.Thread)
public class DeepCopyBench {
  @Param("dto")
  public String graph;

  private Object original;
  private Object copy;

  /** Made only in the forks that use it. */
  @State(Scope.Thread)
  public static class WithKryo {
    final Kryo kryo = Copiers.kryo();
  }

  /** Made only in the forks that use it. */
  @State(Scope.Thread)
  public static class WithFory {
    final Fory fory = Copiers.fory();
  }

  @Setup
  public void setUp() {
    original = Graphs.named(graph);
    System.gc();
  }

  /** The two are equal, and have only values in common. */
  @TearDown
  public void check() {
    Sizes.Meter mutable = Sizes.builder().skip(String.class).skip(Integer.class).build();
    long both = mutable.footprint(original, copy).bytes();
    Graphs.check(both == mutable.deep(original) + mutable.deep(copy) && copy.equals(original));
  }

  @Benchmark
  public void kryo(WithKryo with) {
    copy = with.kryo.copy(original);
  }

  @Benchmark
  public void fory(WithFory with) {
    copy = with.fory.copy(original);
  }

  @Benchmark
  public void oxcopy() {
    copy = DeepCopy.of(original);
  }
}
