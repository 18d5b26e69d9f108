package dev.oxcopy.programs;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.LineNumberReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** Case, {@code replace}, searches and lines. All that a caller can see goes in the transcript. */
record StringCases(Random random, Transcript log, Path file) {
  private static final String[] ALPHABETS = {
    "abc xyz", "AZ@[`{az \t", "café ÀÞþ×÷", "Жук ёЁ, ab", "\u0041\u4100\u0a0d\u0d0a\u010a\0", "Ÿ"
  };

  private static final int[] RARE = "ßµÿİıΣſ\u212A#😀𐐀𐐨\uDC00 \uD801".codePoints().toArray();

  private static final int[] LENGTHS = {12, 120, 120, 600, 600, 14_000};
  private static final String[] LANGUAGES = {"und", "en", "en", "ru", "tr", "lt"};

  void runEach() {
    String s = text(LENGTHS[random.nextInt(LENGTHS.length)]);
    String language = LANGUAGES[s.length() > 600 ? 0 : random.nextInt(LANGUAGES.length)];
    Locale locale = random.nextInt(40) == 0 ? null : Locale.forLanguageTag(language);
    log.run("toLowerCase", () -> changed(s, s.toLowerCase(locale)));
    log.run("toUpperCase", () -> changed(s, s.toUpperCase(locale)));
    log.run("replace", () -> changed(s, s.replace((char) point(s), (char) point(s))));
    log.run("equalsIgnoreCase", () -> compare(s));
    for (int i = 0; i < 3; i++) {
      log.run("lastIndexOf", () -> log.see(s.lastIndexOf(point(s), index(s))));
      log.run("lastIndexOf", () -> log.see(s.lastIndexOf(point(s)), s.lastIndexOf(-point(s))));
      log.run("indexOf", () -> log.see(s.indexOf(part(s), index(s))));
      log.run("contains", () -> log.see(s.indexOf(part(s)), s.contains(part(s))));
    }
    log.run("readLine", this::readLines);
    log.run("Files.lines", this::linesOfFile);
    log.run("a Reader that overcounts", this::overcount);
  }

  private void changed(String s, String result) {
    log.see(result, result == s);
  }

  private void compare(String s) {
    StringBuilder twin = new StringBuilder();
    s.codePoints()
        .map(c -> random.nextBoolean() ? Character.toUpperCase(c) : Character.toLowerCase(c))
        .forEach(twin::appendCodePoint);
    log.see(s.equalsIgnoreCase(twin.toString()));
    if (!s.isEmpty()) {
      twin.setCharAt(random.nextInt(s.length()), (char) point(s));
    }
    int skip = random.nextInt(-1, 12);
    int count = s.length() - random.nextInt(20);
    log.see(s.equalsIgnoreCase(twin.toString()));
    log.see(s.regionMatches(true, skip, "." + twin, skip + 1, count));
  }

  /** Small buffers put a CR at their edge, and a mark moves their chars. */
  private void readLines() throws IOException {
    Reader in = new StringReader(lines());
    int size = random.nextBoolean() ? 8192 : random.nextInt(1, 700);
    BufferedReader reader =
        random.nextBoolean() ? new BufferedReader(in, size) : new LineNumberReader(in, size);
    for (String line; (line = reader.readLine()) != null; ) {
      log.see(line, reader.ready());
      if (random.nextInt(4) == 0) {
        reader.mark(4000);
        log.see(reader.read(), String.valueOf(reader.readLine()));
        reader.reset();
      }
    }
    log.see(reader instanceof LineNumberReader counting ? counting.getLineNumber() : 0);
  }

  private void linesOfFile() throws IOException {
    Files.write(file, lines().getBytes("UTF-8"));
    try (Stream<String> lines = Files.lines(file)) {
      log.see(lines.toList(), Files.readAllLines(file));
    }
  }

  private void overcount() throws IOException {
    Reader faulty =
        new StringReader("x".repeat(500)) {
          @Override
          public int read(char[] chars, int offset, int length) throws IOException {
            return super.read(chars, offset, length) + 1000;
          }
        };
    try {
      log.see(new BufferedReader(faulty, random.nextInt(1, 500)).readLine());
    } catch (ArrayIndexOutOfBoundsException e) {
      // Compiled code may throw it with no message.
      log.see(e.getClass());
    }
  }

  private String lines() {
    StringBuilder lines = new StringBuilder();
    for (int count = random.nextInt(12); count > 0; count--) {
      lines.append(text(random.nextInt(3) == 0 ? 1500 : 40));
      lines.append(new String[] {"\n", "\r", "\r\n", "\n\r"}[random.nextInt(4)]);
    }
    return lines + text(20);
  }

  private String text(int longest) {
    String alphabet = ALPHABETS[random.nextInt(ALPHABETS.length)];
    StringBuilder text = new StringBuilder();
    for (int length = random.nextInt(longest); length > 0; length--) {
      text.append(alphabet.charAt(random.nextInt(alphabet.length())));
    }
    for (int rare = random.nextInt(-2, 3); rare > 0; rare--) {
      text.insert(random.nextInt(text.length() + 1), Character.toString(point("")));
    }
    return text.toString();
  }

  private int point(String s) {
    return s.isEmpty() || random.nextBoolean()
        ? RARE[random.nextInt(RARE.length)]
        : s.codePointAt(random.nextInt(s.length()));
  }

  private int index(String s) {
    int[] odd = {Integer.MIN_VALUE, Integer.MAX_VALUE, 0};
    return random.nextBoolean() ? odd[random.nextInt(3)] : random.nextInt(-2, s.length() + 3);
  }

  private String part(String s) {
    int start = random.nextInt(s.length() + 1);
    String part = s.substring(start, Math.min(s.length(), start + random.nextInt(24)));
    return random.nextInt(60) == 0 ? null : random.nextInt(4) == 0 ? part + "#" : part;
  }
}
