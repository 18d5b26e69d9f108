package dev.oxcopy.bench.objects;

import com.esotericsoftware.kryo.Kryo;
import com.google.gson.Gson;
import dev.oxcopy.DeepCopy;
import dev.oxcopy.Sizes;
import dev.oxcopy.bench.Check;
import org.apache.fory.Fory;
import org.apache.fory.logging.LoggerFactory;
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
    final Kryo kryo = new Kryo();

    public WithKryo() {
      kryo.setRegistrationRequired(false);
      kryo.setReferences(true);
      kryo.setCopyReferences(true);
    }
  }

  /** Made only in the forks that use it. */
  @State(Scope.Thread)
  public static class WithFory {
    static {
      LoggerFactory.disableLogging();
    }

    final Fory fory =
        Fory.builder()
            .withXlang(false)
            .requireClassRegistration(false)
            .withRefTracking(true)
            .withRefCopy(true)
            .build();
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
    Check.that(both == mutable.deep(original) + mutable.deep(copy));
    Check.that(new Gson().toJsonTree(copy).equals(new Gson().toJsonTree(original)));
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
