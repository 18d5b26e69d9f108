package dev.oxcopy.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.Reader;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;

/** Each of the JDK's ways to and from UTF-8. All that a caller can see goes in the transcript. */
record TextCases(Random random, Transcript log, Path file) {
  private static final CodingErrorAction[] ACTIONS = {
    CodingErrorAction.REPORT, CodingErrorAction.REPLACE, CodingErrorAction.IGNORE
  };

  void runEach() {
    log.run("getBytes", () -> log.see(Samples.text(random).getBytes(UTF_8)));
    log.run("getBytes by name", () -> log.see(Samples.text(random).getBytes("utf8")));
    log.run("new String", this::newString);
    log.run(
        "readString", () -> log.see(Files.readString(Files.write(file, Samples.bytes(random)))));
    log.run(
        "writeString",
        () -> log.see(Files.readAllBytes(Files.writeString(file, Samples.text(random)))));
    log.run("Reader", this::reader);
    log.run("Writer", this::writer);
    log.run("PrintStream", this::printStream);
    log.run("decoder", this::decoder);
    log.run("encoder", this::encoder);
  }

  private void newString() {
    byte[] bytes = Samples.bytes(random);
    int offset = random.nextInt(5) - (random.nextInt(30) == 0 ? 5 : 0);
    String text = new String(bytes, offset, bytes.length - random.nextInt(3, 12), UTF_8);
    // The string must not share the caller's array.
    Arrays.fill(bytes, (byte) 0);
    log.see(text);
  }

  private void reader() throws IOException {
    ByteArrayInputStream in = new ByteArrayInputStream(Samples.bytes(random));
    try (Reader reader =
        random.nextBoolean()
            ? new InputStreamReader(in, UTF_8)
            : new InputStreamReader(in, UTF_8.newDecoder())) {
      char[] chars = new char[chunk() + 3];
      for (int count = 0; count >= 0; ) {
        count = reader.read(chars, 2, chars.length - 3);
        log.see(new String(chars), count, in.available());
      }
    }
  }

  private void writer() throws IOException {
    String text = Samples.text(random);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (Writer writer =
        random.nextBoolean()
            ? new OutputStreamWriter(out, UTF_8)
            : new OutputStreamWriter(out, UTF_8.newEncoder())) {
      for (int at = 0, step = chunk(); at < text.length(); at += step) {
        writer.write(text, at, Math.min(step, text.length() - at));
        log.see(out.size());
      }
    } finally {
      log.see(out.toByteArray());
    }
  }

  private void printStream() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (PrintStream stream = new PrintStream(out, false, UTF_8)) {
      stream.println(Samples.text(random));
    }
    log.see(out.toByteArray());
  }

  private void decoder() {
    byte[] bytes = Samples.bytes(random);
    ByteBuffer src = byteBuffer(bytes.length).put(bytes).flip();
    src = random.nextInt(5) == 0 ? src.asReadOnlyBuffer() : src;
    CharBuffer whole = charBuffer(chunk() + 2);
    CharBuffer dst = random.nextInt(30) == 0 ? whole.asReadOnlyBuffer() : whole;
    CharsetDecoder decoder = UTF_8.newDecoder().onMalformedInput(ACTIONS[random.nextInt(3)]);
    decoder.replaceWith(random.nextInt(4) == 0 ? "?" : "\uFFFD");
    src.mark().limit(0);
    CoderResult result = CoderResult.UNDERFLOW;
    for (int step = chunk(); !result.isError(); ) {
      src.limit(Math.min(bytes.length, src.limit() + step));
      boolean last = src.limit() == bytes.length;
      result = decoder.decode(src, dst.clear(), last);
      // What lies past the position is seen too: it must be left as it was.
      log.see(result, src.position(), dst.position(), whole.duplicate().clear().toString());
      if (last && result.isUnderflow()) {
        break;
      }
    }
    log.see(src.reset().position());
  }

  private void encoder() {
    String text = Samples.text(random);
    CharBuffer src =
        switch (random.nextInt(4)) {
          case 0 -> CharBuffer.wrap(text);
          case 1 -> CharBuffer.wrap(new StringBuilder(text));
          default -> charBuffer(text.length()).put(text).flip();
        };
    ByteBuffer whole = byteBuffer(chunk() + 4);
    ByteBuffer dst = random.nextInt(30) == 0 ? whole.asReadOnlyBuffer() : whole;
    CharsetEncoder encoder = UTF_8.newEncoder().onMalformedInput(ACTIONS[random.nextInt(3)]);
    byte[] seen = new byte[whole.capacity()];
    src.mark().limit(0);
    CoderResult result = CoderResult.UNDERFLOW;
    for (int step = chunk(); !result.isError(); ) {
      src.limit(Math.min(text.length(), src.limit() + step));
      boolean last = src.limit() == text.length();
      result = encoder.encode(src, dst.clear(), last);
      whole.duplicate().clear().get(seen);
      log.see(result, src.position(), dst.position(), seen);
      if (last && result.isUnderflow()) {
        break;
      }
    }
    log.see(src.reset().position());
  }

  private int chunk() {
    return 1 + random.nextInt(1 << random.nextInt(6, 14));
  }

  /** On the heap with an offset, or direct. */
  private ByteBuffer byteBuffer(int size) {
    int offset = random.nextInt(9);
    ByteBuffer buffer =
        random.nextInt(3) == 0
            ? ByteBuffer.allocateDirect(offset + size)
            : ByteBuffer.allocate(offset + size);
    return buffer.position(offset).slice();
  }

  /** On the heap with an offset, or a view of bytes. */
  private CharBuffer charBuffer(int size) {
    int offset = random.nextInt(9);
    return random.nextInt(4) == 0
        ? byteBuffer(2 * size).asCharBuffer()
        : CharBuffer.allocate(offset + size).position(offset).slice();
  }
}
