package dev.oxcopy.stress.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.Utf8;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.charset.CodingErrorAction;
import java.util.Arrays;
import java.util.SplittableRandom;

final class Utf8Calls extends Calls {
  private final ByteBuffer direct = ByteBuffer.allocateDirect(1 << 13);

  Utf8Calls(SplittableRandom random) {
    super(random);
  }

  @Override
  public void call(boolean bad) {
    String s = Samples.text(random, Math.max(1, length()));
    byte[] bytes = s.getBytes(UTF_8);
    switch (random.nextInt(8)) {
      case 0 -> {
        String given = bad ? null : s;
        compare(bad, () -> given.getBytes(UTF_8), () -> Utf8.encode(given));
      }
      case 1 -> {
        int begin = bad ? outside(s.length()) : random.nextInt(s.length());
        if (bad) {
          refused(StringIndexOutOfBoundsException.class, () -> Utf8.encodedLength(s, begin, 1));
        } else {
          long expected = s.substring(begin).getBytes(UTF_8).length;
          check(Utf8.encodedLength(s, begin, s.length()) == expected, "encodedLength is right");
        }
      }
      case 2 -> encodeInto(s, bytes, bad);
      case 3 -> {
        damage(bytes);
        int offset = bad ? outside(bytes.length) : random.nextInt(bytes.length);
        int length = bad ? 1 : bytes.length - offset;
        compare(
            bad,
            () -> new String(bytes, offset, length, UTF_8),
            () -> Utf8.decode(bytes, offset, length));
      }
      case 4 -> {
        damage(bytes);
        ByteBuffer src = buffer(bytes.length).put(bytes).flip().asReadOnlyBuffer();
        compare(
            bad, () -> new String(bad ? null : bytes, UTF_8), () -> Utf8.decode(bad ? null : src));
      }
      case 5 -> {
        StringBuilder given = bad ? null : new StringBuilder(s);
        compare(bad, () -> given.toString().getBytes(UTF_8), () -> Utf8.encode(given));
      }
      case 6 -> {
        damage(bytes);
        ByteBuffer src = bad ? null : buffer(bytes.length).put(bytes).flip();
        compare(
            bad,
            () -> UTF_8.decode(src.duplicate()).toString(),
            () ->
                Utf8.newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .decode(src)
                    .toString());
      }
      default -> {
        damage(bytes);
        if (bad) {
          refused(IndexOutOfBoundsException.class, () -> Utf8.isValid(bytes, 1, bytes.length));
        } else {
          boolean valid = Arrays.equals(bytes, new String(bytes, UTF_8).getBytes(UTF_8));
          check(Utf8.isValid(bytes, 0, bytes.length) == valid, "isValid agrees with a round trip");
        }
      }
    }
  }

  /** The destination has just enough room, or a byte too few. */
  private void encodeInto(String s, byte[] expected, boolean bad) {
    byte[] zeros = new byte[expected.length - (bad ? 1 : 0)];
    ByteBuffer dst = buffer(zeros.length).put(0, zeros);
    boolean asArray = dst.hasArray() && random.nextBoolean();
    if (bad) {
      refused(BufferOverflowException.class, () -> encode(s, dst, asArray));
    } else {
      check(encode(s, dst, asArray) == expected.length, "encode counts its bytes");
    }
    check(dst.rewind().equals(ByteBuffer.wrap(bad ? zeros : expected)), "encode fills or leaves");
  }

  private static int encode(String s, ByteBuffer dst, boolean asArray) {
    return asArray ? Utf8.encode(s, dst.array(), 0) : Utf8.encode(s, dst);
  }

  private ByteBuffer buffer(int length) {
    return length <= direct.capacity() && random.nextBoolean()
        ? direct.clear().limit(length)
        : ByteBuffer.allocate(length);
  }

  private void damage(byte[] bytes) {
    while (random.nextInt(3) == 0) {
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
    }
  }
}
