package dev.oxcopy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.swing.text.Segment;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sources other than strings, and the strict methods. */
class Utf8SourcesTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 20, 100, 1000, 4095, 4096, 4097, 9000, 100_000})
  void everySequenceEncodesAsItsString(int length) {
    Random random = new Random(length);
    for (String alphabet : Utf8ExactnessTest.ALPHABETS) {
      for (String s :
          List.of(
              text(random, alphabet, length), damaged(random, text(random, alphabet, length)))) {
        byte[] expected = s.getBytes(UTF_8);
        assertThat(Utf8.encodeChars(s.toCharArray())).isEqualTo(expected);
        assertThat(Utf8.encodeChars(("\uD83D" + s + "\uDE00").toCharArray(), 1, 1 + length))
            .isEqualTo(expected);
        for (CharSequence text : sequences(s)) {
          assertThat(Utf8.encode(text)).isEqualTo(expected);
          assertThat(Utf8.encodedLength(text)).isEqualTo(expected.length);
          assertFillsExactlyOrNotAtAll(text, expected);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 20, 100, 1000, 4096, 9000, 100_000})
  void strictEncodingStopsWhereTheJdksEncoderDoes(int length) throws Exception {
    Random random = new Random(length);
    for (String alphabet : Utf8ExactnessTest.ALPHABETS) {
      for (String s :
          List.of(
              text(random, alphabet, length), damaged(random, text(random, alphabet, length)))) {
        CharBuffer chars = CharBuffer.wrap(s);
        CoderResult result =
            UTF_8.newEncoder().encode(chars, ByteBuffer.allocate(3 * length), true);
        for (CharSequence text : sequences(s)) {
          if (result.isError()) {
            assertRefused(() -> Utf8.encodeStrict(text), chars.position(), result);
          } else {
            assertThat(Utf8.encodeStrict(text)).isEqualTo(s.getBytes(UTF_8));
          }
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20, 100, 1000, 9000, 100_000})
  void strictDecodingStopsWhereTheJdksDecoderDoes(int length) throws Exception {
    Random random = new Random(length);
    for (int round = 0; round < 30; round++) {
      byte[] utf8 =
          ("abc" + text(random, Utf8ExactnessTest.ALPHABETS.get(round % 6), length))
              .getBytes(UTF_8);
      if (round >= 6) {
        utf8[round >= 24 ? utf8.length - 1 : 3 + random.nextInt(utf8.length - 3)] =
            (byte) (0x80 + random.nextInt(128));
      }
      ByteBuffer bytes = ByteBuffer.wrap(utf8);
      CoderResult result = UTF_8.newDecoder().decode(bytes, CharBuffer.allocate(utf8.length), true);
      ByteBuffer heap = ByteBuffer.wrap(utf8).slice(1, utf8.length - 1).position(2);
      ByteBuffer direct = ByteBuffer.allocateDirect(utf8.length).put(utf8).position(3);
      if (result.isError()) {
        assertRefused(() -> Utf8.decodeStrict(utf8), bytes.position(), result);
        assertRefused(() -> Utf8.decodeStrict(utf8, 3, utf8.length - 3), bytes.position(), result);
        assertRefused(() -> Utf8.decodeStrict(heap), bytes.position() - 1, result);
        assertRefused(() -> Utf8.decodeStrict(direct), bytes.position(), result);
        assertThat(List.of(heap.position(), direct.position())).containsExactly(2, 3);
      } else {
        assertThat(
                List.of(
                    Utf8.decodeStrict(utf8, 3, utf8.length - 3),
                    Utf8.decodeStrict(heap),
                    Utf8.decodeStrict(direct)))
            .containsOnly(new String(utf8, 3, utf8.length - 3, UTF_8));
        assertThat(heap.remaining() + direct.remaining()).isZero();
      }
    }
  }

  @Test
  void longTextOfEverySourceGoesToRust() throws Exception {
    String s = "한é".repeat(5000);
    for (CharSequence text : sequences(s)) {
      long start = Oxcopy.status().utf8Bytes();
      Utf8.encode(text);
      long middle = Oxcopy.status().utf8Bytes();
      Utf8.encodeStrict(text);
      assertThat(List.of(middle - start, Oxcopy.status().utf8Bytes() - middle))
          .allMatch(bytes -> bytes >= 2L * s.length());
    }
    long before = Oxcopy.status().utf8Bytes();
    Utf8.decodeStrict(s.getBytes(UTF_8));
    assertThat(Oxcopy.status().utf8Bytes() - before).isGreaterThanOrEqualTo(25_000);
  }

  @Test
  void charsThatChangeMeanwhileStillGiveWellFormedBytes() throws Exception {
    char[] chars = "a".repeat(100_000).toCharArray();
    AtomicBoolean stop = new AtomicBoolean();
    Thread writer =
        new Thread(
            () -> {
              for (int i = 0; !stop.get(); i++) {
                Arrays.fill(chars, 99_000, chars.length, "a한\uD800д".charAt(i & 3));
              }
            });
    writer.start();
    try {
      for (int i = 0; i < 300; i++) {
        byte[] utf8 = Utf8.encodeChars(chars);
        assertThat(Utf8.decodeStrict(utf8))
            .hasSizeBetween(99_000, chars.length)
            .doesNotContain("\0");
      }
    } finally {
      stop.set(true);
      writer.join();
    }
  }

  private static void assertFillsExactlyOrNotAtAll(CharSequence text, byte[] expected) {
    byte[] array = new byte[expected.length + 1];
    if (expected.length > 0) {
      assertThatThrownBy(() -> Utf8.encode(text, array, 2))
          .isInstanceOf(BufferOverflowException.class);
      assertThat(array).isEqualTo(new byte[array.length]);
    }
    assertThat(Utf8.encode(text, array, 1)).isEqualTo(expected.length);
    assertThat(Arrays.copyOfRange(array, 1, array.length)).isEqualTo(expected);
    byte[] roomy = new byte[4 * expected.length + 500];
    Utf8.encode(text, roomy, 0);
    assertThat(roomy).isEqualTo(Arrays.copyOf(expected, roomy.length));
    ByteBuffer direct = ByteBuffer.allocateDirect(expected.length);
    Utf8.encode(text, direct);
    assertThat(direct.flip()).isEqualTo(ByteBuffer.wrap(expected));
  }

  private static void assertRefused(ThrowingCallable call, int offset, CoderResult result) {
    MalformedTextException e = catchThrowableOfType(MalformedTextException.class, call);
    assertThat(e).hasMessage("Malformed input at offset %d, length %d", offset, result.length());
    assertThat(e.getOffset()).isEqualTo(offset);
  }

  private static List<CharSequence> sequences(String s) {
    char[] padded = ("\uD83D" + s + "\uDE00").toCharArray();
    return List.of(
        s,
        new StringBuilder(s),
        new StringBuffer(s),
        CharBuffer.wrap(padded, 1, s.length()),
        CharBuffer.wrap(padded, 1, s.length()).slice().asReadOnlyBuffer(),
        new Segment(padded, 1, s.length()));
  }

  /** Exactly this long, and valid. */
  private static String text(Random random, String alphabet, int length) {
    String s = Utf8ExactnessTest.text(random, alphabet, length);
    return s.length() == length ? s : "a" + s.substring(0, length - 1);
  }

  private static String damaged(Random random, String s) {
    StringBuilder text = new StringBuilder(s);
    for (int i = 0; i < 2 && !s.isEmpty(); i++) {
      text.setCharAt(random.nextInt(s.length()), random.nextBoolean() ? '\uD83D' : '\uDE00');
    }
    return text.toString();
  }
}
