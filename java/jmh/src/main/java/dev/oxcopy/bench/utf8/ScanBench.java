package dev.oxcopy.bench.utf8;

import dev.oxcopy.Utf8;
import dev.oxcopy.bench.Check;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.TearDown;

/** Measures strings and validates bytes, which the JDK has no methods for. */
public class ScanBench extends Texts {
  private Bare bare;

  @Override
  protected void prepare() {
    bare = new Bare(strings);
  }

  @TearDown
  public void checkAll() {
    checkLength(guavaLength());
    checkLength(encodedLength());
    Check.that(guavaValid() && isValid() && bareValid());
  }

  @Benchmark
  public int guavaLength() {
    return com.google.common.base.Utf8.encodedLength(strings[next()]);
  }

  @Benchmark
  public long encodedLength() {
    return Utf8.encodedLength(strings[next()]);
  }

  @Benchmark
  public boolean guavaValid() {
    return com.google.common.base.Utf8.isWellFormed(bytes[next()]);
  }

  @Benchmark
  public boolean isValid() {
    return Utf8.isValid(bytes[next()]);
  }

  @Benchmark
  public boolean bareValid() {
    return bare.isValid(next());
  }
}
