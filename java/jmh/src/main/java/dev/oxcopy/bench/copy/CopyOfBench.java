package dev.oxcopy.bench.copy;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.Oxcopy;
import dev.oxcopy.bench.Check;
import dev.oxcopy.bench.Size;
import java.util.Arrays;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Makes a new {@code int[]} like a given one. */
@State(Scope.Thread)
public class CopyOfBench {
  @Param("64")
  public String size;

  private int[] src;
  private int[] copy;
  private int length;

  @Setup
  public void setUp() {
    src = Samples.ints(Size.parse(size));
    length = src.length;
    Check.that(Oxcopy.status().isNativeAvailable());
  }

  @TearDown
  public void check() {
    Check.that(copy != src && Arrays.equals(copy, src));
  }

  @Benchmark
  public void jdk() {
    copy = Arrays.copyOf(src, length);
  }

  @Benchmark
  public void routed() {
    copy = Intrinsics.copyOf(src, length);
  }

  @Benchmark
  public void rust() {
    copy = NativeIntrinsics.copyOf(src, length);
  }

  @Benchmark
  public void range() {
    copy = Intrinsics.copyOfRange(src, 0, length);
  }

  /** C2 can skip the zeroing here. */
  @Benchmark
  public void jdkIntoNew() {
    int[] from = src;
    int count = length;
    int[] fresh = new int[count];
    System.arraycopy(from, 0, fresh, 0, count);
    copy = fresh;
  }

  @Benchmark
  public void routedIntoNew() {
    int[] from = src;
    int count = length;
    int[] fresh = new int[count];
    Intrinsics.arraycopy(from, 0, fresh, 0, count);
    copy = fresh;
  }
}
