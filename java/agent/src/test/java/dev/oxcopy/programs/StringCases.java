package dev.oxcopy.programs;

import java.util.Locale;
import java.util.Random;

/** Case, {@code replace} and searches. All that a caller can see goes in the transcript. */
record StringCases(Random random, Transcript log) {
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
}
