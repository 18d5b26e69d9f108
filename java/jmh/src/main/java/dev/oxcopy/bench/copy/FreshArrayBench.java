package dev.oxcopy.bench.copy;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.Oxcopy;
import dev.oxcopy.bench.Size;
import java.util.Arrays;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Allocates an {@code int[]} and copies into it at once, where C2 can skip the zeroing. */
@State(Scope.Thread)
public class FreshArrayBench {
  @Param("64k")
  public String size;

  private int[] src;
  private int[] copy;
  private int length;

  @Setup
  public void setUp() {
    src = Samples.ints(Size.parse(size));
    length = src.length;
    Samples.check(Oxcopy.status().isNativeAvailable());
  }

  @TearDown
  public void check() {
    Samples.check(copy != src && Arrays.equals(copy, src));
  }

  @Benchmark
  public void jdk() {
    int[] from = src;
    int count = length;
    int[] fresh = new int[count];
    System.arraycopy(from, 0, fresh, 0, count);
    copy = fresh;
  }

  @Benchmark
  public void routed() {
    int[] from = src;
    int count = length;
    int[] fresh = new int[count];
    Intrinsics.arraycopy(from, 0, fresh, 0, count);
    copy = fresh;
  }

  @Benchmark
  public void range() {
    copy = Intrinsics.copyOfRange(src, 0, length);
  }
}
