package consumer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.Intrinsics;
import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.Oxcopy;
import dev.oxcopy.Sizes;
import dev.oxcopy.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Uses each public class of the jar. The argument says which path the jar should be on. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.out.println(Oxcopy.status().toString().lines().findFirst().orElseThrow());
    String origin = System.getProperty("expected.origin", "the jar");
    expect(Oxcopy.status().origin().orElse("").startsWith(origin), "it loads from " + origin);
    boolean named = Oxcopy.class.getModule().isNamed();
    expect(args[0].equals(named ? "module-path" : "class-path"), "the jar is on the " + args[0]);
    copies();
    text();
    objects();
    System.out.println("All is right on the " + args[0] + " of JDK " + Runtime.version());
  }

  /** The status less its first line, which says where the library came from. */
  public static List<String> choices() {
    return Oxcopy.status().toString().lines().skip(1).toList();
  }

  private static void copies() {
    Random random = new Random(1);
    for (int length = 1; length < 1 << 22; length += 1 + length / 2) {
      int[] actual = random.ints(length + 9).toArray();
      int[] expected = actual.clone();
      int from = random.nextInt(10);
      int to = random.nextInt(10);
      System.arraycopy(expected, from, expected, to, length);
      NativeIntrinsics.arraycopy(actual, from, actual, to, length);
      expect(Arrays.equals(Intrinsics.copyOf(actual, length + 9), expected), length + " ints");
    }
    try {
      NativeIntrinsics.arraycopy(new int[1], 0, new int[1], 0, 2);
      expect(false, "a copy past the end throws");
    } catch (ArrayIndexOutOfBoundsException e) {
      expect(e.getMessage().contains("int[1]"), "the message names the array");
    }
  }

  private static void text() {
    for (String piece : List.of("plain ", "caf\u00e9 ", "\ud55c\uae00 \ud83e\udd80 ")) {
      String text = piece.repeat(20_000);
      byte[] bytes = text.getBytes(UTF_8);
      expect(Arrays.equals(Utf8.encode(text), bytes), "UTF-8 is encoded");
      expect(Utf8.decode(bytes).equals(text), "UTF-8 is decoded");
    }
  }

  private static void objects() {
    Map<String, List<Integer>> map = new TreeMap<>(Map.of("a", new ArrayList<>(List.of(1, 2))));
    Map<String, List<Integer>> copy = DeepCopy.of(map);
    expect(copy.equals(map) && copy.get("a") != map.get("a"), "a deep copy is equal and apart");
    expect(Sizes.shallow(new long[101]) - Sizes.shallow(new long[1]) == 800, "longs take 8 bytes");
    expect(Sizes.deep(map) > Sizes.shallow(map), "a map holds more than itself");
  }

  private static void expect(boolean holds, String claim) {
    if (!holds) {
      throw new AssertionError("false: " + claim + "\n" + Oxcopy.status());
    }
  }
}
