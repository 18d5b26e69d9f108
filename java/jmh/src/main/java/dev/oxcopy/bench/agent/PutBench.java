package dev.oxcopy.bench.agent;

import dev.oxcopy.bench.Check;
import dev.oxcopy.bench.Size;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A copy that is made inside the JDK, where no caller could have edited it. */
@State(Scope.Thread)
public class PutBench {
  @Param("256m")
  public String size;

  private byte[] bytes;
  private ByteBuffer buffer;

  @Setup
  public void fill() throws ClassNotFoundException {
    AgentSuite.requireHook("java.lang.OxcopyArrayCopy");
    bytes = new byte[Size.parse(size)];
    new SplittableRandom(1).nextBytes(bytes);
    buffer = ByteBuffer.allocate(bytes.length);
  }

  @Benchmark
  public ByteBuffer run() {
    return buffer.clear().put(bytes);
  }

  @TearDown
  public void check() {
    Check.that(Arrays.equals(buffer.array(), bytes));
  }
}
