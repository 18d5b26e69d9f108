package dev.oxcopy.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;

/** Seeded input for the zip programs, and the kinds of memory that a call can be given. */
final class ZipData {
  /** What fills an output buffer before a call, so that a stray write shows. */
  static final byte UNTOUCHED = 0x5A;

  private static final String[] WORDS =
      "the of stream block window поток 窓 {\"id\": },\n <row> 2026-03-01 length distance a I"
          .split(" ");

  private ZipData() {}

  /** Mostly short, now and then past a window, and seldom past the pieces that Rust works in. */
  static int size(Random random) {
    int kind = random.nextInt(40);
    return random.nextInt(kind == 0 ? 700_000 : kind < 6 ? 90_000 : kind < 24 ? 5_000 : 300);
  }

  /** Stretches of words, of noise, of one byte, and of what came before. */
  static byte[] plain(Random random, int size) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    while (out.size() < size) {
      byte[] stretch = new byte[1 + random.nextInt(1 + size / 3)];
      switch (random.nextInt(6)) {
        case 0 -> random.nextBytes(stretch);
        case 1 -> Arrays.fill(stretch, (byte) random.nextInt());
        case 2 -> {
          int period = 1 + random.nextInt(300);
          for (int i = 0; i < stretch.length; i++) {
            stretch[i] = i < period ? (byte) random.nextInt() : stretch[i - period];
          }
        }
        default -> stretch = words(random, stretch.length);
      }
      out.write(stretch, 0, Math.min(stretch.length, size - out.size()));
    }
    return out.toByteArray();
  }

  static byte[] words(Random random, int atLeast) {
    StringBuilder text = new StringBuilder();
    while (text.length() < atLeast) {
      text.append(WORDS[random.nextInt(WORDS.length)]).append(' ');
      text.append(random.nextInt(4) == 0 ? random.nextInt(1000) + " " : "");
    }
    return text.toString().getBytes(UTF_8);
  }

  /** How much one call is given, so that a stream of this size takes a few hundred at most. */
  static int piece(Random random, int size) {
    int least = size / 100;
    return switch (random.nextInt(8)) {
      case 0 -> 0;
      case 1 -> 1 + random.nextInt(5);
      case 2 -> least + 1 + random.nextInt(3);
      case 3, 4 -> least + random.nextInt(600);
      case 5 -> least + 1020 + random.nextInt(8);
      default -> random.nextInt(2 * size + 2);
    };
  }

  /** A heap or direct buffer with this much remaining, and a margin on both sides of that. */
  static ByteBuffer buffer(Random random, int size) {
    int before = random.nextInt(9);
    byte[] all = new byte[before + size + 70];
    Arrays.fill(all, UNTOUCHED);
    ByteBuffer buffer =
        random.nextInt(4) == 0
            ? ByteBuffer.allocateDirect(all.length).put(all)
            : ByteBuffer.wrap(all);
    return buffer.limit(before + size).position(before);
  }

  static ByteBuffer holding(Random random, byte[] bytes, int from, int size) {
    ByteBuffer buffer = buffer(random, size);
    return buffer.put(buffer.position(), bytes, from, size);
  }

  /** All of a buffer, margins included. */
  static byte[] contents(ByteBuffer buffer) {
    byte[] all = new byte[buffer.capacity()];
    buffer.duplicate().clear().get(all);
    return all;
  }
}
