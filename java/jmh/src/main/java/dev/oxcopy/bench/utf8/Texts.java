package dev.oxcopy.bench.utf8;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.bench.Check;
import dev.oxcopy.bench.Size;
import dev.oxcopy.bench.TextFolder;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Random;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Samples of one kind of text, which a benchmark takes in turn.
 *
 * <p>They are passages of a file in the {@link TextFolder}. Without such a file, their words are
 * drawn at random from a built-in page of model-written prose, as a branch predictor would learn
 * the short page itself.
 */
@State(Scope.Thread)
public abstract class Texts {
  private static final int TOTAL_CHARS = 256 << 10;
  private static final int MAX_SAMPLES = 4096;

  /** The name of a file in the folder or of a built-in page. */
  @Param("korean")
  public String text;

  @Param("1k")
  public String chars;

  String[] strings;

  /** The same in UTF-8. */
  byte[][] bytes;

  private int index;

  @Setup
  public void makeSamples() throws IOException {
    int length = Size.parse(chars);
    int count = Integer.highestOneBit(Math.max(1, Math.min(TOTAL_CHARS / length, MAX_SAMPLES)));
    String real = TextFolder.read(text).orElse(null);
    String[] words = real != null ? null : words(text);
    Random random = new Random(1);
    strings = new String[count];
    bytes = new byte[count][];
    for (int i = 0; i < count; i++) {
      if (real != null) {
        strings[i] = passage(real, random.nextInt(real.length()), length);
      } else {
        strings[i] = prose(random, words, length);
      }
      bytes[i] = strings[i].getBytes(UTF_8);
    }
    prepare();
  }

  /** Runs once the samples are made. */
  protected void prepare() {}

  /** The samples, for a benchmark in another package. */
  protected final String[] strings() {
    return strings;
  }

  protected final byte[][] bytes() {
    return bytes;
  }

  final int next() {
    index = (index + 1) & (strings.length - 1);
    return index;
  }

  /** Fails unless {@code actual} is right for the sample that was taken last. */
  final void checkEncoded(byte[] actual) {
    Check.that(Arrays.equals(actual, strings[index].getBytes(UTF_8)));
  }

  final void checkDecoded(String actual) {
    Check.that(actual.equals(new String(bytes[index], UTF_8)));
  }

  final void checkLength(long actual) {
    Check.that(actual == strings[index].getBytes(UTF_8).length);
  }

  /** Each keeps the space after it. Chinese has none, so it is cut at punctuation. */
  private static String[] words(String page) throws IOException {
    try (InputStream in = Texts.class.getResourceAsStream(page + ".txt")) {
      if (in == null) {
        throw new IllegalArgumentException(
            "There is no text called " + page + "; name its folder with --texts.");
      }
      return new String(in.readAllBytes(), UTF_8).split("(?<=[ \n，。])");
    }
  }

  private static String prose(Random random, String[] words, int length) {
    StringBuilder prose = new StringBuilder();
    while (prose.length() < length) {
      prose.append(words[random.nextInt(words.length)]);
    }
    return cut(prose, length);
  }

  /** {@code length} chars of {@code text}, going on from its start if it ends too soon. */
  static String passage(String text, int start, int length) {
    StringBuilder passage = new StringBuilder();
    for (int from = start; passage.length() < length; from = 0) {
      passage.append(text, from, Math.min(text.length(), from + length - passage.length()));
    }
    return cut(passage, length);
  }

  /** Half of a surrogate pair at either end would make the sample malformed. */
  private static String cut(StringBuilder text, int length) {
    if (Character.isLowSurrogate(text.charAt(0))) {
      text.setCharAt(0, '.');
    }
    if (Character.isHighSurrogate(text.charAt(length - 1))) {
      text.setCharAt(length - 1, '.');
    }
    return text.substring(0, length);
  }
}
