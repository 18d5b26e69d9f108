package dev.oxcopy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.internal.utf8.JdkTranscoder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares results with the running JDK's. */
class Utf8ExactnessTest {
  /** The scratch's input. A downcall's slice is four of these, and Rust's own pieces a quarter. */
  static final int SLICE = 16 << 10;

  /** One for each kernel: ASCII, Latin1, two bytes, three bytes, pairs, and all of them mixed. */
  static final List<String> ALPHABETS =
      List.of("abc \0\177", "etaon é\200ÿ", "дом ", "한글中\uFFFD", "😀𖼆", "ab éĀ\u07FF\u0800한😀");

  /** The bytes on each side of every boundary in UTF-8's grammar. */
  static final byte[] EDGES = hex("007f808f909fa0bfc0c1c2c3c4dfe0e1ecedeeeff0f1f3f4f5f8ff");

  private static final List<byte[]> DAMAGE =
      List.of("80", "c3", "c0af", "e080", "e282", "eda0", "eda080", "f09f", "f09f98", "f4908080")
          .stream()
          .map(Utf8ExactnessTest::hex)
          .toList();

  @ParameterizedTest
  @EnumSource
  void casesThatBreakOtherCodecs(Utf8Route route) throws Throwable {
    assertThat(route.call("decode", hex("eda080"))).isEqualTo("\uFFFD");
    assertThat(route.call("encode", "\uD800")).isEqualTo(hex("3f"));
    assertThat(route.call("encode", "\uDC00\u2191")).isEqualTo(hex("3fe28691"));
    assertThat(route.call("encodedLength", "\uDC00\u2191")).isEqualTo(4L);
    assertThat(route.call("encode", "\0𖼆")).isEqualTo(hex("00f096bc86"));
    assertThat(route.call("decode", hex("00f096bc86"))).isEqualTo("\0𖼆");
    assertThat(route.call("isValid", hex("c080"))).isEqualTo(false);
    route.checkBothWays("");
  }

  @Test
  void everyInputOfOneToThreeBytes() throws Throwable {
    long before = Utf8Route.NATIVE.bytesReadInRust();
    for (int length = 1; length <= 3; length++) {
      byte[] bytes = new byte[length];
      for (int bits = 0; bits < 1 << 8 * length; bits++) {
        for (int i = 0; i < length; i++) {
          bytes[i] = (byte) (bits >> 8 * i);
        }
        Utf8Route.NATIVE.checkDecoding(bytes);
      }
    }
    long total = (1 << 8) + (2 << 16) + (3 << 24);
    assertThat(Utf8Route.NATIVE.bytesReadInRust() - before).isEqualTo(2 * total);
  }

  @ParameterizedTest
  @EnumSource(names = {"NATIVE", "JDK"})
  void everyInputOfOneToFourEdgeBytes(Utf8Route route) throws Throwable {
    for (int length = 1; length <= 4; length++) {
      byte[] bytes = new byte[length];
      for (int n = (int) Math.pow(EDGES.length, length); n-- > 0; ) {
        for (int i = 0, digits = n; i < length; i++, digits /= EDGES.length) {
          bytes[i] = EDGES[digits % EDGES.length];
        }
        route.checkDecoding(bytes);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"NATIVE", "JDK"})
  void everyCodePointAloneAndAllInARow(Utf8Route route) throws Throwable {
    int[] all = IntStream.rangeClosed(0, Character.MAX_CODE_POINT).toArray();
    for (int point : all) {
      route.checkBothWays(Character.toString(point));
    }
    route.checkBothWays(new String(all, 0, all.length));
  }

  @ParameterizedTest
  @EnumSource
  void damageAtEveryPlaceInSeveralVectors(Utf8Route route) throws Throwable {
    Random random = new Random(1);
    for (String alphabet : ALPHABETS) {
      for (int at = 0; at < 300; at++) {
        String s = text(random, alphabet, at + 1 + random.nextInt(at % 2 == 0 ? 4 : 400));
        route.checkBothWays(s);
        checkDamaged(route, random, s, at);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"NATIVE", "AUTO"})
  void damageAtTheEndsOfSlices(Utf8Route route) throws Throwable {
    Random random = new Random(2);
    for (String alphabet : ALPHABETS) {
      String s = text(random, alphabet, 2 * SLICE + 8);
      for (int boundary : new int[] {SLICE / 2, SLICE, 2 * SLICE}) {
        for (int at = boundary - 5; at < boundary + 3; at++) {
          checkDamaged(route, random, s, at);
          route.checkBothWays(s.substring(0, at));
          route.checkBothWays(s.substring(0, at) + "😀é");
          route.checkDecoding(Arrays.copyOf(s.getBytes(UTF_8), at));
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void damageOfEveryDensity(Utf8Route route) throws Throwable {
    Random random = new Random(3);
    for (String alphabet : ALPHABETS) {
      for (int gap = 1; gap < 4 * SLICE; gap *= 3) {
        char[] chars = text(random, alphabet, 3 * SLICE).toCharArray();
        byte[] bytes = new String(chars).getBytes(UTF_8);
        for (int at = random.nextInt(gap); at < chars.length; at += 1 + random.nextInt(gap)) {
          chars[at] = (char) (0xD800 + random.nextInt(0x800));
          bytes[at] = EDGES[random.nextInt(EDGES.length)];
        }
        route.checkEncoding(new String(chars));
        route.checkDecoding(bytes);
      }
    }
  }

  /** These give more chars than a survey counts, or another coder than it sees. */
  @ParameterizedTest
  @EnumSource
  void longTextThatIsAllErrors(Utf8Route route) throws Throwable {
    for (byte edge : EDGES) {
      byte[] bytes = new byte[3 * SLICE + 1];
      Arrays.fill(bytes, edge);
      route.checkDecoding(bytes);
    }
    route.checkEncoding("\uD800".repeat(3 * SLICE));
    route.checkEncoding("\uDC00".repeat(3 * SLICE));
    route.checkEncoding("\uDC00\uD800".repeat(SLICE));
  }

  @Test
  void aStringTooLongForTheJdkIsCutBetweenPairs() {
    String s = "a" + "😀".repeat(JdkTranscoder.PART) + "\uD800";
    byte[] expected = s.getBytes(UTF_8);
    byte[] actual = new byte[expected.length];
    assertThat(JdkTranscoder.encodeInParts(s, 0, s.length(), actual, 0)).isEqualTo(actual.length);
    assertThat(actual).isEqualTo(expected);
  }

  /** At least {@code length} chars. */
  static String text(Random random, String alphabet, int length) {
    int[] points = alphabet.codePoints().toArray();
    StringBuilder text = new StringBuilder();
    while (text.length() < length) {
      text.appendCodePoint(points[random.nextInt(points.length)]);
    }
    return text.toString();
  }

  private static void checkDamaged(Utf8Route route, Random random, String s, int at)
      throws Throwable {
    for (char half : new char[] {'\uD83D', '\uDE00'}) {
      route.checkEncoding(s.substring(0, at) + half + s.substring(at + 1));
    }
    byte[] clean = s.getBytes(UTF_8);
    for (int i = 0; i < 4; i++) {
      byte[] damage = DAMAGE.get(random.nextInt(DAMAGE.size()));
      byte[] bytes = clean.clone();
      System.arraycopy(damage, 0, bytes, at, Math.min(damage.length, bytes.length - at));
      route.checkDecoding(bytes);
    }
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }
}
