package dev.oxcopy.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An ordinary program, which knows nothing of oxcopy. It turns letters of 2,048 chars into bytes
 * and back, and prints a line for each way: its name, letters a second, and a checksum.
 */
public final class Mailroom {
  private static final int LETTERS = 64;
  private static final int CHARS = 2048;
  private static final long ROUND_NANOS = 50_000_000;
  private static final int ROUNDS = 12;

  private static final String RUSSIAN =
      "Посылка 4711 вышла со склада в среду и будет у вас до 18:00, если не помешает снег.";
  private static final String ENGLISH =
      "Parcel 4711 left the depot on Wednesday and will be with you by 18:00, snow permitting.";

  /** Handles the letter of this number, and returns a number that depends on the result. */
  private interface Job {
    int handle(int letter) throws IOException;
  }

  private Mailroom() {}

  public static void main(String[] args) throws IOException {
    List<String> russian = letters(RUSSIAN);
    List<String> english = letters(ENGLISH);
    List<byte[]> encoded = russian.stream().map(letter -> letter.getBytes(UTF_8)).toList();
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    Writer writer = new OutputStreamWriter(sent, UTF_8);
    char[] chars = new char[CHARS];

    measure("getBytes, Russian", i -> sum(russian.get(i).getBytes(UTF_8)));
    measure("new String, Russian", i -> new String(encoded.get(i), UTF_8).charAt(CHARS - 1));
    measure(
        "Writer, Russian",
        i -> {
          sent.reset();
          writer.append(russian.get(i)).flush();
          return sent.size();
        });
    measure(
        "Reader, Russian",
        i -> {
          try (Reader reader =
              new InputStreamReader(new ByteArrayInputStream(encoded.get(i)), UTF_8)) {
            return reader.read(chars) + chars[CHARS - 1];
          }
        });
    measure("getBytes, English", i -> sum(english.get(i).getBytes(UTF_8)));
  }

  /** Gives the best round, as the first ones run before the JIT has compiled the code. */
  private static void measure(String name, Job job) throws IOException {
    double best = 0;
    long checksum = 0;
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      long handled = 0;
      for (; System.nanoTime() - start < ROUND_NANOS; handled += LETTERS) {
        checksum = 0;
        for (int i = 0; i < LETTERS; i++) {
          checksum = 31 * checksum + job.handle(i);
        }
      }
      best = Math.max(best, handled * 1e9 / (System.nanoTime() - start));
    }
    System.out.println(name + "\t" + Math.round(best) + "\t" + checksum);
  }

  private static int sum(byte[] bytes) {
    return bytes.length + bytes[bytes.length - 1];
  }

  /** The sentence's words in random order, so that the CPU can't learn the branches by heart. */
  private static List<String> letters(String sentence) {
    String[] words = sentence.split(" ", -1);
    Random random = new Random(1);
    return Stream.generate(
            () ->
                random
                    .ints(CHARS, 0, words.length)
                    .mapToObj(word -> words[word])
                    .collect(Collectors.joining(" "))
                    .substring(0, CHARS))
        .limit(LETTERS)
        .toList();
  }
}
