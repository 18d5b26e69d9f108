package dev.oxcopy.bench.objects;

import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.oxcopy.Sizes;
import dev.oxcopy.bench.Check;
import io.netty.buffer.PooledByteBufAllocator;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The weight of a small value, beside the deep size of a plain value of about that size. */
@State(Scope.Thread)
public class WeightBench {
  @Param("dto")
  public String value;

  private Object weighed;
  private Object plain;
  private long expected;
  private long bytes;

  @Setup
  public void setUp() {
    weighed =
        switch (value) {
          case "protobuf" ->
              Struct.newBuilder()
                  .putFields("key", Value.newBuilder().setNumberValue(1).build())
                  .build();
          case "netty" -> PooledByteBufAllocator.DEFAULT.directBuffer(1024);
          default -> Graphs.named(value);
        };
    expected = Sizes.weight(weighed);
    plain = value.equals("dto") ? weighed : plainOf(expected);
  }

  /** A list of items, with as many as fit in so many bytes. */
  private static Object plainOf(long bytes) {
    List<Graphs.Item> items = new ArrayList<>();
    while (Sizes.deep(items) + 40 < bytes) {
      items.add(Graphs.item(items.size()));
    }
    return items;
  }

  @TearDown
  public void check() {
    Check.that(Math.abs(bytes - expected) <= 80 && bytes < 2000);
  }

  @Benchmark
  public void deep() {
    bytes = Sizes.deep(plain);
  }

  @Benchmark
  public void weight() {
    bytes = Sizes.weight(weighed);
  }
}
