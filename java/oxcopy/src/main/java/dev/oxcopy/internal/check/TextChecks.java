package dev.oxcopy.internal.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.Oxcopy;
import dev.oxcopy.Utf8;
import dev.oxcopy.internal.config.Settings;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** String methods and UTF-8 beside {@code String} and the JDK's charset. */
final class TextChecks {
  /** Each storage form and each length of sequence. */
  private static final List<String> ALPHABETS =
      List.of("aB cD.", "aB çÉ", "aB мИр", "aB 한글", "a çМ한🦀");

  private TextChecks() {}

  static void strings(Comparison check) {
    for (String text : samples()) {
      String of = " of " + describe(text);
      for (int at : new int[] {-1, 0, text.length() / 2, text.length()}) {
        check.same("charAt" + of, () -> text.charAt(at), () -> NativeIntrinsics.charAt(text, at));
        check.same(
            "codePointAt" + of,
            () -> text.codePointAt(at),
            () -> NativeIntrinsics.codePointAt(text, at));
      }
      char[] chars = new char[text.length()];
      NativeIntrinsics.getChars(text, 0, chars.length, chars, 0);
      check.same("getChars" + of, text::toCharArray, () -> chars);
      loops(check, of, text);
    }
  }

  private static void loops(Comparison check, String of, String text) {
    Locale root = Locale.ROOT;
    String upper = text.toUpperCase(root);
    String tail = text.substring(Math.max(text.length() - 20, 0));
    int first = text.codePointAt(0);
    check.same(
        "toLowerCase" + of,
        () -> text.toLowerCase(root),
        () -> NativeIntrinsics.toLowerCase(text, root));
    check.same("toUpperCase" + of, () -> upper, () -> NativeIntrinsics.toUpperCase(text, root));
    check.same(
        "equalsIgnoreCase" + of,
        () -> text.equalsIgnoreCase(upper),
        () -> NativeIntrinsics.equalsIgnoreCase(text, upper));
    check.same(
        "replace" + of,
        () -> text.replace(' ', '_'),
        () -> NativeIntrinsics.replace(text, ' ', '_'));
    check.same(
        "indexOf" + of, () -> text.indexOf(tail), () -> NativeIntrinsics.indexOf(text, tail, 0));
    check.same(
        "lastIndexOf" + of,
        () -> text.lastIndexOf(first),
        () -> NativeIntrinsics.lastIndexOf(text, first, text.length()));
  }

  static void utf8(Comparison check) {
    Random random = new Random(4);
    long before = Oxcopy.status().utf8Bytes();
    for (String text : samples()) {
      String of = " of " + describe(text);
      byte[] utf8 = text.getBytes(UTF_8);
      check.same("encode" + of, () -> utf8, () -> Utf8.encode(text));
      check.same("encodedLength" + of, () -> (long) utf8.length, () -> Utf8.encodedLength(text));
      if (isValid(text)) {
        check.same(
            "the encoder" + of,
            () -> ByteBuffer.wrap(utf8),
            () -> Utf8.newEncoder().encode(CharBuffer.wrap(text.toCharArray())));
        check.same(
            "the decoder" + of,
            () -> text,
            () -> Utf8.newDecoder().decode(ByteBuffer.wrap(utf8)).toString());
      }
      decode(check, of, utf8);
      for (int damage = 0; damage <= utf8.length / 500; damage++) {
        utf8[random.nextInt(utf8.length)] = (byte) random.nextInt();
      }
      decode(check, of + ", damaged", utf8);
    }
    if (Settings.current().route() != Settings.Route.JDK) {
      check.require(Oxcopy.status().utf8Bytes() > before, "Rust read no text");
    }
  }

  private static void decode(Comparison check, String of, byte[] utf8) {
    String expected = new String(utf8, UTF_8);
    ByteBuffer direct = ByteBuffer.allocateDirect(utf8.length).put(utf8).flip();
    check.same("decode" + of, () -> expected, () -> Utf8.decode(utf8));
    check.same("decode from a buffer" + of, () -> expected, () -> Utf8.decode(direct));
    check.same("isValid" + of, () -> isValid(utf8), () -> Utf8.isValid(utf8));
  }

  private static boolean isValid(String text) {
    return UTF_8.newEncoder().canEncode(text);
  }

  private static boolean isValid(byte[] utf8) {
    try {
      UTF_8.newDecoder().decode(ByteBuffer.wrap(utf8));
      return true;
    } catch (CharacterCodingException malformed) {
      return false;
    }
  }

  private static List<String> samples() {
    Random random = new Random(3);
    List<String> samples = new ArrayList<>();
    for (String alphabet : ALPHABETS) {
      int[] letters = alphabet.codePoints().toArray();
      StringBuilder text = new StringBuilder();
      for (int length = 1; length < 50_000; length += 2 * length + random.nextInt(3)) {
        while (text.length() < length) {
          text.appendCodePoint(letters[random.nextInt(letters.length)]);
        }
        samples.add(text.substring(0, length));
      }
      samples.add(text.insert(text.length() / 2, '\ud800').toString());
    }
    return samples;
  }

  /** In ASCII, which any console shows. */
  private static String describe(String text) {
    return "%d chars up to U+%04X".formatted(text.length(), text.codePoints().max().orElseThrow());
  }
}
