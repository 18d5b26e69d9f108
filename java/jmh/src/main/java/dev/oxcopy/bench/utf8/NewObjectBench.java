package dev.oxcopy.bench.utf8;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.Utf8;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.TearDown;

/** Encodes to a new array, and decodes to a new string. */
public class NewObjectBench extends Texts {
  private Bare bare;

  @Override
  protected void prepare() {
    bare = new Bare(strings);
  }

  @TearDown
  public void checkAll() {
    checkEncoded(encode());
    checkDecoded(decode());
    checkDecoded(bare.outputChars(bareDecode()));
  }

  @Benchmark
  public byte[] getBytes() {
    return strings[next()].getBytes(UTF_8);
  }

  @Benchmark
  public byte[] encode() {
    return Utf8.encode(strings[next()]);
  }

  @Benchmark
  public String newString() {
    return new String(bytes[next()], UTF_8);
  }

  @Benchmark
  public String decode() {
    return Utf8.decode(bytes[next()]);
  }

  @Benchmark
  public int bareDecode() {
    return bare.decode(next());
  }
}
