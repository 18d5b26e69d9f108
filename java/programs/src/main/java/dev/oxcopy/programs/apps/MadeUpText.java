package dev.oxcopy.programs.apps;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Seeded text for a run that is given none. Its words follow Zipf's law and some phrases recur, so
 * that gzip shrinks it about threefold, as it does prose.
 */
public final class MadeUpText {
  private static final int VOCABULARY = 4000;

  private MadeUpText() {}

  /** Writes a folder that {@link Data} can read. A letter is listed more often if it is common. */
  public static Path write(Path folder) throws IOException {
    Files.createDirectories(folder);
    Files.writeString(
        folder.resolve("english.txt"), text("eeeeettttaaaoooiiinnnssshhrrddllcumwfgypbvk", 80_000));
    Files.writeString(
        folder.resolve("french.txt"), text("eeeeesssaaaiiitttnnnrrruulloodcpmévqfàèç", 8_000));
    Files.writeString(
        folder.resolve("russian.txt"), text("оооооееееаааииинннттссррввлкмдпуяыьгзбч", 8_000));
    return folder;
  }

  private static String text(String letters, int length) {
    Random random = new Random(1);
    List<String> vocabulary = new ArrayList<>();
    for (int rank = 1; rank <= VOCABULARY; rank++) {
      StringBuilder word = new StringBuilder();
      // Common words are short.
      for (int left = 2 + random.nextInt(2 + (int) Math.log(rank)); left > 0; left--) {
        word.append(letters.charAt(random.nextInt(letters.length())));
      }
      vocabulary.add(word.toString());
    }
    List<String> words = new ArrayList<>();
    while (words.size() < length) {
      if (words.size() > 1000 && random.nextInt(6) == 0) {
        int from = words.size() - 10 - random.nextInt(990);
        words.addAll(List.copyOf(words.subList(from, from + 2 + random.nextInt(3))));
      } else {
        String word = vocabulary.get((int) Math.pow(VOCABULARY, random.nextDouble()) - 1);
        if (!words.isEmpty() && words.get(words.size() - 1).endsWith(".")) {
          word = Character.toUpperCase(word.charAt(0)) + word.substring(1);
        }
        words.add(random.nextInt(16) == 0 ? word + "." : word);
      }
    }
    return String.join(" ", words);
  }
}
