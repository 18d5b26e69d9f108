package dev.oxcopy.bench.utf8;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.Utf8;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.TearDown;

/** Encodes into memory that is used again, and has room for the worst case. */
public class EncodeIntoBench extends Texts {
  private final CharsetEncoder encoder = UTF_8.newEncoder();
  private byte[] array;
  private ByteBuffer heap;
  private ByteBuffer direct;
  private ByteBuf byteBuf;
  private CharBuffer charBuffer;
  private Bare bare;

  @Override
  protected void prepare() {
    int length = strings[0].length();
    array = new byte[3 * length];
    heap = ByteBuffer.wrap(array);
    direct = ByteBuffer.allocateDirect(array.length);
    byteBuf = Unpooled.wrappedBuffer(array);
    charBuffer = CharBuffer.allocate(length);
    bare = new Bare(strings);
  }

  @TearDown
  public void checkAll() {
    for (IntSupplier encode :
        List.<IntSupplier>of(this::getBytes, this::netty, this::charsetEncoder, this::intoArray)) {
      Arrays.fill(array, (byte) 0);
      checkEncoded(Arrays.copyOf(array, encode.getAsInt()));
    }
    byte[] written = new byte[intoDirect()];
    direct.get(0, written);
    checkEncoded(written);
    checkEncoded(bare.outputBytes(bareEncode()));
  }

  @Benchmark
  public int getBytes() {
    byte[] utf8 = strings[next()].getBytes(UTF_8);
    System.arraycopy(utf8, 0, array, 0, utf8.length);
    return utf8.length;
  }

  @Benchmark
  public int netty() {
    return ByteBufUtil.writeUtf8(byteBuf.clear(), strings[next()]);
  }

  /** The encoder's fast loop needs arrays on both sides, so this beats wrapping the string. */
  @Benchmark
  public int charsetEncoder() {
    String s = strings[next()];
    s.getChars(0, s.length(), charBuffer.array(), 0);
    encoder.reset().encode(charBuffer.clear(), heap.clear(), true);
    return heap.position();
  }

  @Benchmark
  public int intoArray() {
    return Utf8.encode(strings[next()], array, 0);
  }

  @Benchmark
  public int intoDirect() {
    return Utf8.encode(strings[next()], direct.clear());
  }

  @Benchmark
  public int bareEncode() {
    return bare.encode(next());
  }
}
