package dev.oxcopy.bench.copy;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.Oxcopy;
import dev.oxcopy.bench.Check;
import dev.oxcopy.bench.Floors;
import dev.oxcopy.bench.Size;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Copies one {@code int[]} into another. */
@State(Scope.Thread)
public class ArrayCopyBench {
  /** Arrays of up to this many elements fit in the cache, where their alignment matters. */
  private static final int PLACED_UP_TO = 1 << 16;

  @Param("64")
  public String size;

  private int[] src;
  private int[] dest;
  private int length;
  private boolean onlyPinned;

  /** Lies between the two arrays. */
  public byte[] gap;

  private final Random gaps = new Random(1);

  /** Where two arrays lie can halve a copy's speed, so each iteration gets another placement. */
  @Setup(Level.Iteration)
  public void setUp() {
    if (length <= PLACED_UP_TO) {
      src = Samples.ints(Size.parse(size));
      length = src.length;
      gap = new byte[gaps.nextInt(4096)];
      dest = new int[length];
    }
    Check.that(Oxcopy.isNativeAvailable());
  }

  @TearDown
  public void check() {
    int[] expected = onlyPinned ? new int[length] : src;
    Check.that(Arrays.equals(dest, expected));
  }

  @Benchmark
  public void jdk() {
    System.arraycopy(src, 0, dest, 0, length);
  }

  @Benchmark
  public void routed() {
    Intrinsics.arraycopy(src, 0, dest, 0, length);
  }

  @Benchmark
  public void rust() {
    NativeIntrinsics.arraycopy(src, 0, dest, 0, length);
  }

  @Benchmark
  public void barePins() {
    Floors.pinTwo(src, dest);
    onlyPinned = true;
  }

  @Benchmark
  public void loop() {
    int[] from = src;
    int[] to = dest;
    for (int i = 0; i < from.length; i++) {
      to[i] = from[i];
    }
  }

  @Benchmark
  public void twoThreads() throws ExecutionException, InterruptedException {
    JavaCopies.onTwoThreads(src, dest);
  }

  @Benchmark
  public int jdkThenRead() {
    jdk();
    return readEachLine();
  }

  @Benchmark
  public int routedThenRead() {
    routed();
    return readEachLine();
  }

  private int readEachLine() {
    int sum = 0;
    for (int i = 0; i < dest.length; i += 16) {
      sum += dest[i];
    }
    return sum;
  }
}
