package dev.oxcopy.programs;

import java.util.Arrays;
import java.util.Random;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * A deflater that feeds an inflater, a little at a time. A step allocates nothing, and one that an
 * error cuts short can be made again.
 */
final class ZipWork {
  private static final byte[] PLAIN = ZipData.words(new Random(1), 200_000);

  private final Deflater deflater = new Deflater();
  private final Inflater inflater = new Inflater();
  private final byte[] packed = new byte[PLAIN.length * 2];
  private final byte[] result = new byte[PLAIN.length];
  private int steps;

  /** Each stream's own counts say where it is, so a call whose result was lost would show. */
  void step() {
    int given = (int) deflater.getBytesRead();
    int size = (int) deflater.getBytesWritten();
    deflater.setInput(PLAIN, given, Math.min(40, PLAIN.length - given));
    deflater.deflate(packed, size, 2000, Deflater.SYNC_FLUSH);
    inflate(steps++ % 2 == 0 ? 3 : 2000);
  }

  void finishAndCheck() {
    int given = (int) deflater.getBytesRead();
    int size = (int) deflater.getBytesWritten();
    deflater.setInput(PLAIN, given, PLAIN.length - given);
    deflater.finish();
    deflater.deflate(packed, size, packed.length - size);
    inflate(result.length);
    Work.check(inflater.finished() && Arrays.equals(result, PLAIN));
    deflater.end();
    inflater.end();
  }

  private void inflate(int room) {
    int read = (int) inflater.getBytesRead();
    int made = (int) inflater.getBytesWritten();
    inflater.setInput(packed, read, (int) deflater.getBytesWritten() - read);
    try {
      inflater.inflate(result, made, Math.min(room, result.length - made));
    } catch (DataFormatException e) {
      throw new AssertionError(e);
    }
  }
}
