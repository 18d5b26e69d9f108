package dev.oxcopy.bench.objects;

import dev.oxcopy.Sizes;
import dev.oxcopy.bench.Check;
import java.util.Map;
import org.github.jamm.MemoryMeter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jol.info.GraphStats;

/** The deep size of a {@code HashMap} from strings to small objects. */
@State(Scope.Thread)
public class SizesBench {
  @Param("1000")
  public int objects;

  private Map<String, Graphs.Item> map;
  private MemoryMeter meter;
  private long bytes;

  @Setup
  public void setUp() {
    map = Graphs.items(objects / 4);
    if (MemoryMeter.hasInstrumentation()) {
      meter = MemoryMeter.builder().withGuessing(MemoryMeter.Guess.INSTRUMENTATION).build();
    }
    System.gc();
  }

  /** Adds the sizes up by hand, for default flags. */
  @TearDown
  public void check() {
    long slots = Math.max(16, Long.highestOneBit(map.size() * 4L / 3) * 2);
    long expected = 48 + 16 + 4 * slots;
    for (String key : map.keySet()) {
      expected += 32 + 24 + ((16 + key.length() + 7) & -8) + 32;
    }
    Check.that(bytes == expected);
  }

  @Benchmark
  public void jamm() {
    bytes = meter.measureDeep(map);
  }

  @Benchmark
  public void jolStats() {
    bytes = GraphStats.parseInstance(map).totalSize();
  }

  @Benchmark
  public void oxcopy() {
    bytes = Sizes.deep(map);
  }
}
