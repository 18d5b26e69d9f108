package dev.oxcopy;

import static java.lang.invoke.MethodType.methodType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.oxcopy.testing.Isolated;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Case, {@code replace} and the searches, beside the running JDK. {@code equals} sees the coder.
 */
class StringMethodsTest {
  private static final List<Locale> LOCALES =
      Stream.of("und", "en", "de", "el", "ru", "tr", "az", "lt")
          .map(Locale::forLanguageTag)
          .toList();

  private static final String[] ALPHABETS = {
    "abc xyz", "AZ@[`{az ", "café ÀÞþ×÷", "Жук ёЁ, ab", "한글 Ab", "\u0041\u4100\u4141\0", "Ÿ", "K.",
  };

  /** Chars with rules of their own, and halves of pairs. */
  private static final int[] RARE =
      ("ßµÿŸİıΣςſẞǅﬁŉ\u0307\u212A\uFFFF😀𐐀𐐨𞤀" + "\uDC00 \uD801 \uD83D").codePoints().toArray();

  private static final int[] LENGTHS = {3, 20, 70, 140, 700, 700, 3000, 20_000};

  /** One subject's six methods. */
  private record Methods(Class<?> type) {
    Object call(String name, Class<?> result, Object... arguments) {
      List<Class<?>> types = new ArrayList<>();
      for (Object argument : arguments) {
        types.add(methodType(argument.getClass()).unwrap().returnType());
      }
      try {
        MethodHandle method =
            MethodHandles.publicLookup().findStatic(type, name, methodType(result, types));
        return method.invokeWithArguments(arguments);
      } catch (Throwable e) {
        throw new AssertionError(e);
      }
    }

    void changes(String name, String expected, Object... arguments) {
      Object actual = call(name, String.class, arguments);
      if (!expected.equals(actual) || (actual == arguments[0]) != (expected == arguments[0])) {
        throw new AssertionError(name + " differs from the JDK on " + List.of(arguments));
      }
    }

    void gives(String name, Object expected, Object... arguments) {
      Class<?> result = methodType(expected.getClass()).unwrap().returnType();
      if (!expected.equals(call(name, result, arguments))) {
        throw new AssertionError(name + " differs from the JDK on " + List.of(arguments));
      }
    }
  }

  static List<Subject> subjects() {
    return Subject.all();
  }

  @Test
  @SuppressWarnings("ReferenceEquality")
  void everyCodePointChangesCaseAndComparesAsInTheJdk() {
    for (int point = 0; point <= Character.MAX_CODE_POINT; point++) {
      // A whole block for each char of the basic plane, whose mappings are in Rust's tables.
      String s = Character.toString(point).repeat(point <= Character.MAX_VALUE ? 33 : 1);
      String lower = s.toLowerCase(Locale.ROOT);
      String upper = s.toUpperCase(Locale.ROOT);
      String ourLower = NativeIntrinsics.toLowerCase(s, Locale.ROOT);
      String ourUpper = NativeIntrinsics.toUpperCase(s, Locale.ROOT);
      String next = Character.toString(point ^ 0x20).repeat(point <= Character.MAX_VALUE ? 33 : 1);
      if (!lower.equals(ourLower)
          || !upper.equals(ourUpper)
          || (lower == s) != (ourLower == s)
          || (upper == s) != (ourUpper == s)
          || NativeIntrinsics.equalsIgnoreCase(s, lower) != s.equalsIgnoreCase(lower)
          || NativeIntrinsics.equalsIgnoreCase(s, upper) != s.equalsIgnoreCase(upper)
          || NativeIntrinsics.equalsIgnoreCase(s, next) != s.equalsIgnoreCase(next)) {
        throw new AssertionError("U+" + Integer.toHexString(point) + " differs from the JDK");
      }
    }
  }

  @Test
  void everyPairOfLatin1ComparesAsInTheJdk() {
    for (char a = 0; a <= 0xFF; a++) {
      String s = String.valueOf(a).repeat(65);
      for (char b = 0; b <= 0xFF; b++) {
        String other = String.valueOf(b).repeat(65);
        assertThat(NativeIntrinsics.equalsIgnoreCase(s, other))
            .isEqualTo(s.equalsIgnoreCase(other));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("subjects")
  void seededTextsGiveTheJdksResults(Subject subject) {
    Methods ours = new Methods(subject.type());
    Random random = new Random(subject.name().hashCode());
    for (int round = 0; round < 250; round++) {
      String s = text(random, round % 100 == 0 ? 150_000 : LENGTHS[round % LENGTHS.length]);
      // The JDK's conditional rules take quadratic time.
      Locale locale = s.length() > 700 ? Locale.ROOT : LOCALES.get(random.nextInt(LOCALES.size()));
      ours.changes("toLowerCase", s.toLowerCase(locale), s, locale);
      ours.changes("toUpperCase", s.toUpperCase(locale), s, locale);

      char from = (char) point(random, s);
      char to = (char) point(random, s);
      ours.changes("replace", s.replace(from, to), s, from, to);

      String twin = twin(random, s);
      ours.gives("equalsIgnoreCase", s.equalsIgnoreCase(twin), s, twin);

      for (int at : new int[] {0, index(random, s), Integer.MAX_VALUE, Integer.MIN_VALUE}) {
        int ch = random.nextInt(20) == 0 ? random.nextInt() : point(random, s);
        ours.gives("lastIndexOf", s.lastIndexOf(ch, at), s, ch, at);
        String part = part(random, s);
        ours.gives("indexOf", s.indexOf(part, at), s, part, at);
      }
    }
  }

  /** Slices of a search start at 2 KiB and grow, so the edges lie at sums of powers of four. */
  @ParameterizedTest
  @MethodSource("dev.oxcopy.Subject#defaults")
  void aMatchIsFoundAcrossEveryEdgeOfASlice(Subject subject) {
    Methods ours = new Methods(subject.type());
    for (String filler : List.of(".", "ж")) {
      for (int edge : new int[] {1 << 10, 2 << 10, 3 << 10, 4 << 10, 5 << 10, 10 << 10, 64 << 10}) {
        for (int at = edge - 12; at < edge + 4; at++) {
          String s = filler.repeat(at) + "needle" + filler.repeat(9000);
          ours.gives("indexOf", at, s, "needle", 0);
          String back = filler.repeat(100) + "x" + filler.repeat(at);
          ours.gives("lastIndexOf", 100, back, (int) 'x', back.length());
        }
      }
    }
  }

  @Test
  void aLongPartWhoseStartIsEverywhereIsFoundWhole() {
    String part = "ab".repeat(400) + "c";
    String s = "ab".repeat(2000) + "c";
    assertThat(NativeIntrinsics.indexOf(s, part, 0)).isEqualTo(s.indexOf(part)).isPositive();
    assertThat(NativeIntrinsics.indexOf("ж" + s, part + "d", 0)).isEqualTo(-1);
  }

  /** The upper byte of a box-drawing char is that of a per cent sign. */
  @Test
  void aPartIsFoundPastManyMatchesOfHalfChars() {
    for (int count = 1; count < 40; count++) {
      String s = "─".repeat(count) + "%─";
      assertThat(NativeIntrinsics.indexOf(s, "%", 0)).isEqualTo(count);
      assertThat(NativeIntrinsics.indexOf(s, "%", count + 1)).isEqualTo(-1);
    }
  }

  @Test
  void aReplacementThatWidensRunsInRust() {
    Isolated library = new Isolated(Map.of());
    Methods ours = new Methods(library.twin(NativeIntrinsics.class));
    String s = "a café ".repeat(1000);
    ours.changes("replace", s, s, '#', 'ж');
    long before = (long) library.status("stringBytes");
    ours.changes("replace", s.replace('é', 'ж'), s, 'é', 'ж');
    assertThat((long) library.status("stringBytes") - before)
        .isGreaterThanOrEqualTo(2L * s.length());
  }

  @Test
  void nullsAreRefusedAsInTheJdk() {
    String s = "Long ".repeat(2000);
    for (String text : List.of(s, "")) {
      assertThatNullPointerException().isThrownBy(() -> Intrinsics.toLowerCase(text, null));
      assertThatNullPointerException().isThrownBy(() -> NativeIntrinsics.toUpperCase(text, null));
      assertThatNullPointerException().isThrownBy(() -> Intrinsics.indexOf(text, null, 0));
      assertThatNullPointerException().isThrownBy(() -> NativeIntrinsics.indexOf(text, null, 0));
      assertThat(Intrinsics.equalsIgnoreCase(text, null)).isFalse();
      assertThat(NativeIntrinsics.equalsIgnoreCase(text, null)).isFalse();
    }
    assertThatNullPointerException().isThrownBy(() -> NativeIntrinsics.replace(null, 'a', 'a'));
    assertThatNullPointerException().isThrownBy(() -> NativeIntrinsics.lastIndexOf(null, -1, -1));
    assertThatNullPointerException().isThrownBy(() -> NativeIntrinsics.indexOf(null, "", 0));
    assertThatNullPointerException().isThrownBy(() -> NativeIntrinsics.equalsIgnoreCase(null, s));
    assertThatNullPointerException()
        .isThrownBy(() -> NativeIntrinsics.toLowerCase(null, Locale.ROOT));
  }

  @Test
  void longTextGoesToRustAndShortTextOnlyThroughTheNativeClass() {
    Isolated library = new Isolated(Map.of());
    for (Class<?> type : List.of(Intrinsics.class, NativeIntrinsics.class)) {
      Methods ours = new Methods(library.twin(type));
      for (String unit : List.of("Ab 😀 Жж ", "Ab cd Éé ")) {
        for (String s : List.of(unit, unit.repeat(3000))) {
          String upper = s.toUpperCase(Locale.ROOT);
          List<Runnable> calls =
              List.of(
                  () -> ours.changes("toLowerCase", s.toLowerCase(Locale.ROOT), s, Locale.ROOT),
                  () -> ours.changes("toUpperCase", upper, s, Locale.ROOT),
                  () -> ours.changes("replace", s.replace('b', 'c'), s, 'b', 'c'),
                  () -> ours.gives("equalsIgnoreCase", true, s, upper),
                  () -> ours.gives("indexOf", -1, s, "#!", 0),
                  () -> ours.gives("lastIndexOf", -1, s, (int) '#', s.length()));
          for (Runnable call : calls) {
            long before = (long) library.status("stringBytes");
            call.run();
            long given = (long) library.status("stringBytes") - before;
            if (type == Intrinsics.class && s.equals(unit)) {
              assertThat(given).isZero();
            } else {
              assertThat(given).isGreaterThan(s.length() * 9 / 10 - 2048).isPositive();
            }
          }
        }
      }
    }
  }

  /** Plain text with a rare char here and there, or none. */
  private static String text(Random random, int longest) {
    String alphabet = ALPHABETS[random.nextInt(ALPHABETS.length)];
    StringBuilder text = new StringBuilder();
    IntStream.generate(() -> alphabet.charAt(random.nextInt(alphabet.length())))
        .limit(random.nextInt(longest))
        .forEach(text::appendCodePoint);
    for (int rare = random.nextInt(-2, 3); rare > 0; rare--) {
      text.insert(random.nextInt(text.length() + 1), Character.toString(point(random, "")));
    }
    return text.toString();
  }

  private static int point(Random random, String s) {
    return s.isEmpty() || random.nextBoolean()
        ? RARE[random.nextInt(RARE.length)]
        : s.codePointAt(random.nextInt(s.length()));
  }

  private static int index(Random random, String s) {
    return random.nextInt(-2, s.length() + 3);
  }

  /** The same in other cases, perhaps with one char changed. */
  private static String twin(Random random, String s) {
    StringBuilder twin = new StringBuilder();
    s.codePoints()
        .map(c -> random.nextBoolean() ? Character.toUpperCase(c) : Character.toLowerCase(c))
        .forEach(twin::appendCodePoint);
    if (!s.isEmpty() && random.nextBoolean()) {
      twin.setCharAt(random.nextInt(s.length()), (char) point(random, s));
    }
    return twin.toString();
  }

  private static String part(Random random, String s) {
    int start = random.nextInt(s.length() + 1);
    int length = random.nextInt(random.nextInt(8) == 0 ? 900 : 24);
    String part = s.substring(start, Math.min(s.length(), start + length));
    return random.nextInt(4) == 0 ? part + Character.toString(point(random, s)) : part;
  }
}
