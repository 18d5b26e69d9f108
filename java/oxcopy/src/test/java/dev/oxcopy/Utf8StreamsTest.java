package dev.oxcopy;

import static java.nio.charset.CodingErrorAction.IGNORE;
import static java.nio.charset.CodingErrorAction.REPLACE;
import static java.nio.charset.CodingErrorAction.REPORT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.testing.Outcome;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Drives our coders and the JDK's through the same calls, and compares everything after each. */
class Utf8StreamsTest {
  private static final CodingErrorAction[] ACTIONS = {REPORT, REPLACE, REPLACE, IGNORE};
  private static final int ROUNDS = 600;

  /** One call of a coder. */
  private interface Coder {
    CoderResult code(Buffer src, Buffer dst, boolean endOfInput);
  }

  @ParameterizedTest
  @EnumSource(names = {"NATIVE", "AUTO", "JNI", "NO_LIBRARY"})
  void theDecoderIsTheJdks(Utf8Route route) throws Throwable {
    long before = route.bytesReadInRust();
    for (int seed = 0; seed < ROUNDS; seed++) {
      assertThat(decode((CharsetDecoder) route.call("newDecoder"), seed))
          .as("seed %d", seed)
          .isEqualTo(decode(UTF_8.newDecoder(), seed));
    }
    assertThat(route.bytesReadInRust() - before > 500L * ROUNDS)
        .isEqualTo(route != Utf8Route.NO_LIBRARY);
  }

  @ParameterizedTest
  @EnumSource(names = {"NATIVE", "AUTO", "JNI", "NO_LIBRARY"})
  void theEncoderIsTheJdks(Utf8Route route) throws Throwable {
    long before = route.bytesReadInRust();
    for (int seed = 0; seed < ROUNDS; seed++) {
      assertThat(encode((CharsetEncoder) route.call("newEncoder"), seed))
          .as("seed %d", seed)
          .isEqualTo(encode(UTF_8.newEncoder(), seed));
    }
    assertThat(route.bytesReadInRust() - before > 500L * ROUNDS)
        .isEqualTo(route != Utf8Route.NO_LIBRARY);
  }

  @Test
  void theSettingsAndRefusalsAreTheJdks() {
    String text = "한글é".repeat(400);
    ByteBuffer readOnly = ByteBuffer.allocate(9999).asReadOnlyBuffer();
    List<Function<CharsetEncoder, Object>> ofEncoders =
        new ArrayList<>(
            List.of(
                it -> List.of(it.charset(), it.averageBytesPerChar(), it.maxBytesPerChar()),
                it -> List.of(it.malformedInputAction(), Arrays.toString(it.replacement())),
                it ->
                    List.of(
                        it.canEncode('\uD800'),
                        it.canEncode('한'),
                        it.canEncode(text),
                        it.canEncode(text + '\uDC00')),
                it -> it.encode(CharBuffer.wrap(text), readOnly, true),
                it -> it.flush(ByteBuffer.allocate(1))));
    for (byte[] bytes :
        new byte[][] {{}, {-1}, {-61}, {-61, -87}, {-19, -96, -128}, {1, 2, 3, 4}}) {
      ofEncoders.add(it -> Arrays.toString(it.replaceWith(bytes).replacement()));
    }
    for (Function<CharsetEncoder, Object> call : ofEncoders) {
      assertThat(Outcome.of(() -> call.apply(Utf8.newEncoder())))
          .hasToString(Outcome.of(() -> call.apply(UTF_8.newEncoder())).toString());
    }
    for (Function<CharsetDecoder, Object> call :
        List.<Function<CharsetDecoder, Object>>of(
            it -> List.of(it.charset(), it.averageCharsPerByte(), it.maxCharsPerByte()),
            it -> List.of(it.malformedInputAction(), it.replacement(), it.isAutoDetecting()),
            it -> it.replaceWith("ab"),
            it -> it.decode(UTF_8.encode(text), readOnly.asCharBuffer(), true))) {
      assertThat(Outcome.of(() -> call.apply(Utf8.newDecoder())))
          .hasToString(Outcome.of(() -> call.apply(UTF_8.newDecoder())).toString());
    }
  }

  @Test
  void readersAndWritersUseRust() throws Exception {
    String text = Utf8ExactnessTest.text(new Random(1), "ab é한😀", 100_000);
    long start = Oxcopy.status().utf8Bytes();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Writer writer = new OutputStreamWriter(bytes, Utf8.newEncoder())) {
      writer.write(text);
    }
    assertThat(bytes.toByteArray()).isEqualTo(text.getBytes(UTF_8));
    long middle = Oxcopy.status().utf8Bytes();
    StringWriter back = new StringWriter();
    try (Reader reader =
        new InputStreamReader(new ByteArrayInputStream(bytes.toByteArray()), Utf8.newDecoder())) {
      reader.transferTo(back);
    }
    assertThat(back).hasToString(text);
    assertThat(middle - start).isGreaterThan(text.length() * 18L / 10);
    assertThat(Oxcopy.status().utf8Bytes() - middle).isGreaterThan(bytes.size() * 9L / 10);
  }

  private static List<String> decode(CharsetDecoder decoder, int seed) {
    Random random = new Random(seed);
    decoder.onMalformedInput(ACTIONS[random.nextInt(4)]);
    decoder.replaceWith(random.nextInt(3) == 0 ? "#" : "\uFFFD");
    byte[] utf8 = text(random).getBytes(UTF_8);
    for (int i = errors(random, utf8.length); i > 0; i--) {
      utf8[random.nextInt(utf8.length)] =
          Utf8ExactnessTest.EDGES[random.nextInt(Utf8ExactnessTest.EDGES.length)];
    }
    ByteBuffer src = bytes(random, utf8.length).put(0, utf8);
    return drive(
        random,
        random.nextInt(5) == 0 ? src.asReadOnlyBuffer() : src,
        chars(random, room(random)),
        (in, out, end) -> decoder.decode((ByteBuffer) in, (CharBuffer) out, end));
  }

  private static List<String> encode(CharsetEncoder encoder, int seed) {
    Random random = new Random(seed);
    encoder.onMalformedInput(ACTIONS[random.nextInt(4)]);
    encoder.replaceWith((random.nextInt(3) == 0 ? "한" : "?").getBytes(UTF_8));
    char[] text = text(random).toCharArray();
    for (int i = errors(random, text.length); i > 0; i--) {
      text[random.nextInt(text.length)] = random.nextBoolean() ? '\uD83D' : '\uDE00';
    }
    return drive(
        random,
        random.nextInt(5) == 0
            ? CharBuffer.wrap(new String(text))
            : chars(random, text.length).put(0, text),
        bytes(random, 2 * room(random)),
        (in, out, end) -> encoder.encode((CharBuffer) in, (ByteBuffer) out, end));
  }

  /**
   * Gives the input in chunks of any size, and notes each result, position and the whole output.
   */
  private static List<String> drive(Random random, Buffer src, Buffer dst, Coder coder) {
    List<String> log = new ArrayList<>();
    int chunk = room(random);
    src.limit(0);
    int calls = Math.min(300, 400_000 / dst.capacity());
    for (boolean done = false; !done && log.size() < calls; ) {
      boolean end = src.limit() == src.capacity();
      CoderResult result = coder.code(src, dst, end);
      int contents =
          dst instanceof ByteBuffer bytes
              ? bytes.duplicate().clear().hashCode()
              : ((CharBuffer) dst).duplicate().clear().hashCode();
      log.add(result + " " + src.position() + " " + dst.position() + " " + contents);
      if (result.isError()) {
        src.position(src.position() + result.length());
      } else if (result.isOverflow()) {
        dst.clear().position(random.nextInt(3));
      } else {
        done = end;
        src.limit(Math.min(src.capacity(), src.limit() + 1 + random.nextInt(chunk)));
      }
    }
    return log;
  }

  private static String text(Random random) {
    StringBuilder text = new StringBuilder();
    for (int runs = 1 + random.nextInt(3); runs > 0; runs--) {
      String alphabet = Utf8ExactnessTest.ALPHABETS.get(random.nextInt(6));
      text.append(
          Utf8ExactnessTest.text(
              random, alphabet, 1 + random.nextInt(random.nextInt(20) == 0 ? 50_000 : 2000)));
    }
    return text.toString();
  }

  private static int errors(Random random, int length) {
    return new int[] {0, 0, 1, 5, length / 3}[random.nextInt(5)];
  }

  private static int room(Random random) {
    return 6 + random.nextInt(new int[] {20, 600, 3000, 3000, 40_000}[random.nextInt(5)]);
  }

  private static ByteBuffer bytes(Random random, int size) {
    ByteBuffer whole =
        random.nextInt(3) == 0
            ? ByteBuffer.allocateDirect(size + 9)
            : ByteBuffer.allocate(size + 9);
    return whole.slice(random.nextInt(9), size);
  }

  /** An array, or a view of bytes in either order, aligned or not. */
  private static CharBuffer chars(Random random, int size) {
    return random.nextInt(3) == 0
        ? bytes(random, 2 * size)
            .order(random.nextBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
            .asCharBuffer()
        : CharBuffer.allocate(size + 9).slice(random.nextInt(9), size);
  }
}
