package dev.oxcopy.bench.utf8;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.Utf8;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;
import java.util.Arrays;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.TearDown;

/** One call of a coder that replaces errors, between heap buffers, as a Reader or Writer makes. */
public class StreamBench extends Texts {
  @Param("decode")
  public String direction;

  private final CharsetDecoder jdkDecoder = replacing(UTF_8.newDecoder());
  private final CharsetDecoder ourDecoder = replacing(Utf8.newDecoder());
  private final CharsetEncoder jdkEncoder = replacing(UTF_8.newEncoder());
  private final CharsetEncoder ourEncoder = replacing(Utf8.newEncoder());
  private boolean decodes;
  private ByteBuffer[] byteSamples;
  private CharBuffer[] charSamples;
  private ByteBuffer bytesOut;
  private CharBuffer charsOut;

  @Override
  protected void prepare() {
    decodes = direction.equals("decode");
    byteSamples = Arrays.stream(bytes).map(ByteBuffer::wrap).toArray(ByteBuffer[]::new);
    charSamples =
        Arrays.stream(strings)
            .map(s -> CharBuffer.wrap(s.toCharArray()))
            .toArray(CharBuffer[]::new);
    bytesOut = ByteBuffer.allocate(3 * strings[0].length());
    charsOut = CharBuffer.allocate(bytesOut.capacity());
  }

  @TearDown
  public void checkOurs() {
    int made = ours();
    if (decodes) {
      checkDecoded(new String(charsOut.array(), 0, made));
    } else {
      checkEncoded(Arrays.copyOf(bytesOut.array(), made));
    }
  }

  @Benchmark
  public int jdk() {
    return code(jdkDecoder, jdkEncoder);
  }

  @Benchmark
  public int ours() {
    return code(ourDecoder, ourEncoder);
  }

  private int code(CharsetDecoder decoder, CharsetEncoder encoder) {
    if (decodes) {
      decoder.reset().decode(byteSamples[next()].clear(), charsOut.clear(), true);
      return charsOut.position();
    }
    encoder.reset().encode(charSamples[next()].clear(), bytesOut.clear(), true);
    return bytesOut.position();
  }

  private static CharsetDecoder replacing(CharsetDecoder decoder) {
    return decoder.onMalformedInput(CodingErrorAction.REPLACE);
  }

  private static CharsetEncoder replacing(CharsetEncoder encoder) {
    return encoder.onMalformedInput(CodingErrorAction.REPLACE);
  }
}
