package dev.oxcopy.programs;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * Random calls on a {@code Deflater}, with each promise of its contract checked by an {@code
 * Inflater} that follows it. Since those checks hold for the JDK's too, running it without the
 * agent tests the checks. The log gets the compressed bytes.
 */
final class DeflateCases {
  private final Random random;
  private final Transcript log;
  private final boolean raw;
  private final Deflater deflater;
  private final ByteArrayOutputStream packed = new ByteArrayOutputStream();

  DeflateCases(Random random, Transcript log) {
    this.random = random;
    this.log = log;
    raw = random.nextBoolean();
    deflater = new Deflater(random.nextInt(11) - 1, raw);
  }

  void runEach() {
    do {
      log.run("deflate", this::stream);
      deflater.reset();
    } while (random.nextBoolean());
    deflater.end();
  }

  private void stream() throws DataFormatException {
    packed.reset();
    byte[] plain = ZipData.plain(random, ZipData.size(random));
    byte[] dictionary = Arrays.copyOf(plain, random.nextInt(3) == 0 ? ZipData.size(random) : 0);
    if (dictionary.length > 0) {
      deflater.setDictionary(ZipData.holding(random, dictionary, 0, dictionary.length));
      Work.check(raw || deflater.getAdler() == adler(dictionary, dictionary.length));
    }
    int restart = -1;
    int restartPlain = 0;
    for (int given = 0; given < plain.length; ) {
      if (random.nextInt(200) == 0) {
        return; // The next stream starts with a reset in the middle of this one.
      }
      boolean changed = random.nextInt(6) == 0;
      if (changed) {
        deflater.setLevel(random.nextInt(11) - 1);
        deflater.setStrategy(random.nextInt(3));
      }
      int count = Math.min(ZipData.piece(random, plain.length), plain.length - given);
      give(ZipData.holding(random, plain, given, count));
      given += count;
      while (!deflater.needsInput()) {
        call(ZipData.piece(random, plain.length), Deflater.NO_FLUSH);
      }
      Work.check(deflater.getBytesRead() == given);
      Work.check(raw || given == 0 || deflater.getAdler() == adler(plain, given));
      if (random.nextInt(8) == 0) {
        boolean full = random.nextBoolean();
        flush(full ? Deflater.FULL_FLUSH : Deflater.SYNC_FLUSH, plain.length);
        if (random.nextBoolean()) {
          flush(Deflater.SYNC_FLUSH, plain.length);
        }
        Work.check(inflatesTo(0, raw, dictionary, Arrays.copyOf(plain, given), false));
        restart = full ? packed.size() : restart;
        restartPlain = full ? given : restartPlain;
      }
    }
    deflater.finish();
    while (!deflater.finished()) {
      call(ZipData.piece(random, plain.length), Deflater.NO_FLUSH);
    }
    Work.check(deflater.getBytesWritten() == packed.size());
    Work.check(inflatesTo(0, raw, dictionary, plain, true));
    byte[] tail = Arrays.copyOfRange(plain, restartPlain, plain.length);
    Work.check(restart < 0 || inflatesTo(restart, true, new byte[0], tail, true));

    // After the end no input is taken.
    deflater.setInput(new byte[3]);
    Work.check(call(50, Deflater.NO_FLUSH) == 0 && deflater.getBytesRead() == plain.length);
    log.see((Object) packed.toByteArray());
  }

  private void give(ByteBuffer input) {
    if (input.hasArray() && random.nextBoolean()) {
      deflater.setInput(input.array(), input.position(), input.remaining());
    } else {
      deflater.setInput(input);
    }
  }

  /**
   * A call that only makes a change of level does not flush, in the JDK too. So two come first.
   * After those a flush writes its marker even with no new input, and WebSocket code cuts that off.
   */
  private void flush(int mode, int size) {
    call(size + 100, Deflater.NO_FLUSH);
    call(size + 100, Deflater.NO_FLUSH);
    int before = packed.size();
    int room = 7 + ZipData.piece(random, size);
    for (int made = room; made == room; ) {
      made = call(room, mode);
    }
    int end = packed.size();
    Work.check(end > before && ByteBuffer.wrap(packed.toByteArray()).getInt(end - 4) == 0xFFFF);
  }

  private int call(int room, int flush) {
    ByteBuffer out = ZipData.buffer(random, room);
    int start = out.position();
    int made =
        out.hasArray() && random.nextBoolean()
            ? deflater.deflate(out.array(), start, room, flush)
            : deflater.deflate(out, flush);
    byte[] all = ZipData.contents(out);
    packed.write(all, start, made);
    for (int i = 0; i < all.length; i++) {
      Work.check(all[i] == ZipData.UNTOUCHED || (i >= start && i < start + made));
    }
    return made;
  }

  private boolean inflatesTo(int from, boolean bare, byte[] dictionary, byte[] plain, boolean ended)
      throws DataFormatException {
    Inflater inflater = new Inflater(bare);
    if (bare) {
      inflater.setDictionary(dictionary);
    }
    inflater.setInput(packed.toByteArray(), from, packed.size() - from);
    byte[] result = new byte[plain.length + 1];
    int made = inflater.inflate(result);
    if (inflater.needsDictionary()) {
      inflater.setDictionary(dictionary);
      made = inflater.inflate(result);
    }
    boolean finished = inflater.finished();
    inflater.end();
    return finished == ended && Arrays.equals(result, 0, made, plain, 0, plain.length);
  }

  private static int adler(byte[] bytes, int count) {
    Adler32 sum = new Adler32();
    sum.update(bytes, 0, count);
    return (int) sum.getValue();
  }
}
