package dev.oxcopy.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Random;

/** Seeded text and bytes, well-formed and not, with lengths on both sides of every threshold. */
final class Samples {
  /** The first code point and the size of ASCII, Latin1, Cyrillic, Hangul and emoji. */
  private static final int[][] RANGES = {
    {0, 0x80}, {0xA0, 0x60}, {0x410, 0x40}, {0xAC00, 0x2000}, {0x1F600, 0x40}
  };

  private static final int[] EDGES = {0x7F, 0x80, 0xFF, 0x100, 0x7FF, 0x800, 0xFFFD, 0x10FFFF};
  private static final int[] BAD_BYTES = {0x80, 0xBF, 0xC0, 0xC2, 0xE0, 0xED, 0xF0, 0xF4, 0xFF};

  private Samples() {}

  static String text(Random random) {
    int length = random.nextInt(1 << random.nextInt(random.nextInt(12) == 0 ? 18 : 13));
    int[] main = RANGES[random.nextInt(RANGES.length)];
    int asciiPrefix = random.nextInt(4) == 0 ? random.nextInt(length + 1) : 0;
    int asciiShare = random.nextInt(100);
    boolean edges = random.nextInt(4) == 0;
    StringBuilder text = new StringBuilder();
    while (text.length() < length) {
      int[] range =
          text.length() < asciiPrefix || random.nextInt(100) < asciiShare ? RANGES[0] : main;
      text.appendCodePoint(
          edges && random.nextInt(50) == 0
              ? EDGES[random.nextInt(EDGES.length)]
              : range[0] + random.nextInt(range[1]));
    }
    for (int left = faults(random, length); left > 0; left--) {
      text.setCharAt(random.nextInt(length), (char) (0xD800 + random.nextInt(0x800)));
    }
    return text.toString();
  }

  static byte[] bytes(Random random) {
    byte[] bytes = text(random).getBytes(UTF_8);
    for (int left = faults(random, bytes.length); left > 0; left--) {
      bytes[random.nextInt(bytes.length)] = (byte) BAD_BYTES[random.nextInt(BAD_BYTES.length)];
    }
    return random.nextInt(5) == 0 ? Arrays.copyOf(bytes, Math.max(0, bytes.length - 1)) : bytes;
  }

  /** Mostly none; else one, a few, or nearly everywhere. */
  private static int faults(Random random, int length) {
    return Math.min(length, new int[] {0, 0, 0, 0, 0, 1, 5, length}[random.nextInt(8)]);
  }
}
