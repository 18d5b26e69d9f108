package dev.oxcopy.agent.core.replacements.zip;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** What both self-tests work on. */
final class ZipSamples {
  static final byte[] DICTIONARY = "a stream, a block, a window".getBytes(ISO_8859_1);

  static final byte[] PLAIN =
      "a stream of blocks, and a window of 32 KiB; ".repeat(400).getBytes(ISO_8859_1);

  private ZipSamples() {}

  /** Deflates {@link #PLAIN} with the dictionary, a flush and a change of level. */
  static ByteBuffer deflate(Deflater deflater) {
    ByteBuffer packed = ByteBuffer.allocate(2 * PLAIN.length);
    deflater.setDictionary(DICTIONARY);
    deflater.setInput(PLAIN, 0, 100);
    deflater.deflate(packed, Deflater.SYNC_FLUSH);
    deflater.setLevel(Deflater.BEST_SPEED);
    deflater.deflate(packed);
    deflater.setInput(PLAIN, 100, PLAIN.length - 100);
    deflater.finish();
    deflater.deflate(packed);
    return packed.flip();
  }

  /** Inflates with so much room at each call, and adds all that a caller could see. */
  static void inflate(Inflater inflater, ByteBuffer packed, int room, List<Object> answers) {
    inflater.setInput(packed);
    for (int call = 0; call < 4; call++) {
      byte[] plain = new byte[room];
      try {
        if (inflater.needsDictionary()) {
          inflater.setDictionary(DICTIONARY);
        }
        answers.add(inflater.inflate(plain));
      } catch (DataFormatException e) {
        answers.add(e.toString());
      }
      answers.add(List.of(ByteBuffer.wrap(plain), inflater.getAdler(), inflater.finished()));
    }
  }
}
