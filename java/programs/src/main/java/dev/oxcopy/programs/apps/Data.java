package dev.oxcopy.programs.apps;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Seeded records, of which nine in ten are in English. Each takes the next passage of its text, so
 * a passage recurs only after the whole text, and the records compress as the text does.
 */
public final class Data {
  /** Twice deflate's window. The passages of a shorter English text would recur within reach. */
  private static final int LEAST_ENGLISH = 64 * 1024;

  private static final List<String> SERVICES =
      List.of("accounts", "billing", "catalog", "checkout", "reviews", "search", "support");

  private final List<Text> english = new ArrayList<>();
  private final List<Text> others = new ArrayList<>();
  private final Random random = new Random(1);
  private long time = 1_750_000_000_000L;

  /**
   * Reads the folder's {@code .txt} files. The English ones have "english" in their names.
   *
   * @throws IllegalArgumentException if a kind is missing, or a file is too short or not UTF-8
   */
  public Data(Path folder) throws IOException {
    for (Path file : files(folder)) {
      boolean isEnglish = file.getFileName().toString().contains("english");
      String text;
      try {
        text = Files.readString(file);
      } catch (CharacterCodingException e) {
        throw new IllegalArgumentException(file + " is not UTF-8.", e);
      }
      int least = isEnglish ? LEAST_ENGLISH : LEAST_ENGLISH / 8;
      if (text.length() < least || text.isBlank()) {
        throw new IllegalArgumentException(file + " needs at least " + least + " chars of text.");
      }
      (isEnglish ? english : others).add(new Text(text));
    }
    if (english.isEmpty() || others.isEmpty()) {
      throw new IllegalArgumentException(
          folder + " needs a .txt file with \"english\" in its name, and one without.");
    }
  }

  /** The texts in a folder. */
  public static List<Path> files(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new IllegalArgumentException(folder + " is not a folder.");
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".txt")).sorted().toList();
    }
  }

  /** The next records. Their texts have about this many chars on average. */
  public List<Event> events(int count, int chars) {
    List<Event> events = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      time += random.nextInt(200);
      String service = SERVICES.get(random.nextInt(SERVICES.size()));
      String user = "user" + random.nextInt(5000);
      int status = random.nextInt(20) == 0 ? 504 : 200;
      events.add(new Event(id, time, service, user, status, text(chars)));
    }
    return events;
  }

  /** The next passage, on one line, of a quarter to seven quarters of this many chars. */
  String text(int chars) {
    List<Text> texts = random.nextInt(10) == 0 ? others : english;
    return texts.get(random.nextInt(texts.size())).next(chars / 4 + random.nextInt(chars * 3 / 2));
  }

  private static final class Text {
    private final String text;
    private int position;

    Text(String text) {
      this.text = text;
    }

    String next(int chars) {
      StringBuilder passage = new StringBuilder();
      boolean afterSpace = true;
      while (passage.length() < chars || afterSpace) {
        int c = text.codePointAt(position);
        position = (position + Character.charCount(c)) % text.length();
        boolean space = c <= ' ' || Character.isWhitespace(c);
        if (!space || !afterSpace) {
          passage.appendCodePoint(space ? ' ' : c);
        }
        afterSpace = space;
      }
      return passage.toString();
    }
  }
}
