package dev.oxcopy.bench.run;

import dev.oxcopy.bench.Check;
import dev.oxcopy.bench.Size;
import java.util.Arrays;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Two methods with the same code, and one that is known to do a tenth more. */
@State(Scope.Thread)
public class ControlBench {
  @Param("64")
  public String size;

  private byte[] src = {};
  private byte[] dest = {};
  private long chain = 1;

  @Setup
  public void setUp() {
    src = new byte[Size.parse(size)];
    new Random(1).nextBytes(src);
    dest = new byte[src.length];
  }

  @TearDown
  public void check() {
    Check.that(chain != 1 || Arrays.equals(src, dest));
  }

  @Benchmark
  public void first() {
    System.arraycopy(src, 0, dest, 0, src.length);
  }

  @Benchmark
  public void second() {
    System.arraycopy(src, 0, dest, 0, src.length);
  }

  @Benchmark
  public long tenSteps() {
    chain = step(step(step(step(step(step(step(step(step(step(chain))))))))));
    return chain;
  }

  @Benchmark
  public long elevenSteps() {
    chain = step(step(step(step(step(step(step(step(step(step(step(chain)))))))))));
    return chain;
  }

  /** Each step needs the one before, so the time of a call follows their number. */
  private static long step(long value) {
    return value * value + 0x9E37;
  }
}
