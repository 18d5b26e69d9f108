package dev.oxcopy.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Sends a known number of bytes once through each hook, and checks what comes back. */
public final class Work {
  /** Of 11,000 bytes. */
  public static final String TEXT = "жизнь ".repeat(1000);

  private Work() {}

  /**
   * With an argument, it first says "ready" and waits for a byte on standard input, with two zip
   * streams half done.
   */
  public static void main(String[] args) throws IOException {
    if (args.length > 0) {
      ZipWork older = new ZipWork();
      older.step();
      System.out.println("ready");
      System.in.read();
      older.finishAndCheck();
      new ZipWork().finishAndCheck();
    }
    run();
    System.out.println("done");
  }

  static void run() throws IOException {
    byte[] bytes = TEXT.getBytes(UTF_8);
    Path file = Files.write(Path.of("work.txt"), bytes);
    CharBuffer chars = CharBuffer.allocate(bytes.length);
    UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes), chars, true);
    ByteBuffer encoded = ByteBuffer.allocate(3 * bytes.length);
    UTF_8.newEncoder().encode(chars.flip(), encoded, true);
    byte[] big = new byte[16 << 20];
    big[big.length - 1] = 1;
    check(
        new String(bytes, UTF_8).equals(TEXT)
            && Files.readString(file).equals(TEXT)
            && encoded.flip().equals(ByteBuffer.wrap(bytes))
            && ByteBuffer.allocate(big.length).put(big).get(big.length - 1) == 1);
    Files.delete(file);
  }

  static void check(boolean right) {
    if (!right) {
      throw new AssertionError();
    }
  }
}
