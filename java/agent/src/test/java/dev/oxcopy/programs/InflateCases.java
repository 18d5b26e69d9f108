package dev.oxcopy.programs;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;

/**
 * Random calls on whole, cut and damaged streams. The log gets all that can be seen after each. The
 * streams must come from the JDK's own {@code Deflater}.
 */
final class InflateCases {
  private final Random random;
  private final Transcript log;

  InflateCases(Random random, Transcript log) {
    this.random = random;
    this.log = log;
  }

  void runEach() {
    boolean raw = random.nextBoolean();
    Inflater inflater = new Inflater(raw);
    do {
      log.run("inflate", () -> stream(inflater, raw));
      inflater.reset();
    } while (random.nextBoolean());
    inflater.end();
    log.run("after end", () -> inflater.inflate(new byte[1]));
    log.run("gzip", this::gzip);
  }

  private void stream(Inflater inflater, boolean raw) throws DataFormatException {
    byte[] plain = ZipData.plain(random, ZipData.size(random));
    byte[] dictionary = random.nextInt(4) == 0 ? ZipData.plain(random, ZipData.size(random)) : null;
    byte[] packed = spoil(pack(plain, dictionary, raw));
    log.see(inflater.getAdler());
    if (raw && dictionary != null) {
      setDictionary(inflater, dictionary);
    }
    DataFormatException first = null;
    // A few calls follow the end, an error, or the last of a cut stream.
    for (int given = 0, spare = 4; spare > 0; ) {
      if (inflater.needsInput()) {
        int count = Math.min(ZipData.piece(random, packed.length), packed.length - given);
        setInput(inflater, ZipData.holding(random, packed, given, count));
        given += count;
      }
      if (inflater.needsDictionary() || random.nextInt(200) == 0) {
        boolean right = dictionary != null && random.nextInt(3) > 0;
        setDictionary(inflater, right ? dictionary : ZipData.plain(random, 20));
      }
      ByteBuffer out = ZipData.buffer(random, ZipData.piece(random, plain.length));
      long before = inflater.getBytesRead() + inflater.getBytesWritten();
      boolean hadRoom = out.hasRemaining();
      try {
        log.see(
            out.hasArray() && random.nextBoolean()
                ? inflater.inflate(out.array(), out.position(), out.remaining())
                : inflater.inflate(out));
      } catch (DataFormatException e) {
        log.see(e.toString());
        first = first == null ? e : first;
      }
      log.see(ZipData.contents(out), out.position(), inflater.getAdler(), inflater.getRemaining());
      log.see(inflater.getBytesRead(), inflater.getBytesWritten(), inflater.finished());
      log.see(inflater.needsDictionary(), inflater.needsInput());
      boolean stuck = hadRoom && before == inflater.getBytesRead() + inflater.getBytesWritten();
      spare -= stuck && (given == packed.length || !inflater.needsInput()) ? 1 : 0;
    }
    if (first != null) {
      throw first;
    }
  }

  private void setInput(Inflater inflater, ByteBuffer input) {
    if (input.hasArray() && random.nextBoolean()) {
      inflater.setInput(input.array(), input.position(), input.remaining());
    } else {
      inflater.setInput(random.nextBoolean() ? input : input.asReadOnlyBuffer());
    }
  }

  private void setDictionary(Inflater inflater, byte[] dictionary) {
    ByteBuffer buffer = ZipData.holding(random, dictionary, 0, dictionary.length);
    try {
      inflater.setDictionary(buffer);
    } catch (IllegalArgumentException e) {
      log.see(e.toString());
    }
    log.see(buffer.position(), inflater.getAdler());
  }

  private byte[] pack(byte[] plain, byte[] dictionary, boolean raw) {
    Deflater deflater = new Deflater(random.nextInt(7), raw);
    if (dictionary != null) {
      deflater.setDictionary(dictionary);
    }
    ByteBuffer out = ByteBuffer.allocate(2 * plain.length + 200);
    int half = random.nextInt(plain.length + 1);
    deflater.setInput(plain, 0, half);
    deflater.deflate(out, random.nextBoolean() ? Deflater.SYNC_FLUSH : Deflater.NO_FLUSH);
    deflater.setInput(plain, half, plain.length - half);
    deflater.finish();
    deflater.deflate(out);
    Work.check(deflater.finished());
    deflater.end();
    return Arrays.copyOf(out.array(), out.position());
  }

  /** Most of zlib's errors are in a block's header, so most damage goes near the start. */
  private byte[] spoil(byte[] packed) {
    int length = packed.length;
    switch (random.nextInt(10)) {
      case 0 -> packed = Arrays.copyOf(packed, random.nextInt(length));
      case 1 -> packed = Arrays.copyOf(packed, length + 1 + random.nextInt(40));
      case 2 -> packed[length - 1 - random.nextInt(Math.min(length, 5))] ^= 1;
      case 3 -> packed[random.nextInt(length)] = (byte) random.nextInt();
      case 4 -> packed[random.nextInt(Math.min(length, 5))] = (byte) random.nextInt();
      case 5, 6, 7 ->
          packed[random.nextInt(Math.min(length, 60))] ^= (byte) (1 << random.nextInt(8));
      default -> {}
    }
    return packed;
  }

  private void gzip() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    for (int member = random.nextInt(2); member < 2; member++) {
      try (OutputStream out = new GZIPOutputStream(packed)) {
        out.write(ZipData.plain(random, random.nextInt(5000)));
      }
    }
    try (InputStream in =
        new GZIPInputStream(new ByteArrayInputStream(spoil(packed.toByteArray())))) {
      log.see((Object) in.readAllBytes());
    }
  }
}
