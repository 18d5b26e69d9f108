package dev.oxcopy.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.Intrinsics;
import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.Sizes;
import dev.oxcopy.Utf8;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;

/**
 * Calls of each public class, big and small, that check their results. The data is made first, and
 * making it uses no class of oxcopy's. No lambda is used, as linking one is set-up of the JDK's
 * own.
 */
public final class EveryCall {
  public static final int KINDS = 5;

  private final byte[] src = new byte[4 << 20];
  private final byte[] dest = new byte[src.length];
  private final String text = "привет, мир ".repeat(30);
  private final String upper = text.toUpperCase(Locale.ROOT);
  private final String book = text.repeat(30);
  private final byte[] utf8 = text.getBytes(UTF_8);
  private final char[] chars = new char[text.length()];
  private final ByteBuffer direct = ByteBuffer.allocateDirect(utf8.length);
  private final StringBuilder builder = new StringBuilder(text);
  private final List<Object> graph =
      new ArrayList<>(List.of(new HashMap<>(Map.of("k", 1L)), new TreeSet<>(List.of(1, 2))));

  /** Makes the calls of one kind, below {@link #KINDS}. */
  public void make(int kind) {
    src[7]++;
    dest[7] = 0;
    switch (kind) {
      case 0 -> routed();
      case 1 -> text();
      case 2 -> inRust();
      case 3 -> check(Sizes.deep(graph) >= Sizes.weight(graph));
      default -> check(DeepCopy.of(graph).get(0) != graph.get(0));
    }
  }

  private void routed() {
    Intrinsics.arraycopy(src, 0, dest, 0, src.length);
    Intrinsics.getChars(text, 0, chars.length, chars, 0);
    check(dest[7] == src[7] && Intrinsics.charAt(text, 1) == chars[1]);
    check(Intrinsics.copyOf(utf8, 3)[2] == utf8[2]);
    check(Intrinsics.toUpperCase(text, Locale.ROOT).equals(upper));
    check(Intrinsics.equalsIgnoreCase(text, upper) && Intrinsics.lastIndexOf(text, '#', 999) < 0);
    check(Intrinsics.indexOf(Intrinsics.replace(book, ',', '#'), ",", 0) < 0);
  }

  private void inRust() {
    NativeIntrinsics.arraycopy(src, 0, dest, 0, src.length);
    NativeIntrinsics.arraycopy(dest, 0, dest, 1 << 20, 2 << 20);
    NativeIntrinsics.getChars(text, 0, chars.length, chars, 0);
    check(dest[(1 << 20) + 7] == src[7] && NativeIntrinsics.charAt(text, 1) == chars[1]);
    check(NativeIntrinsics.copyOf(utf8, 3)[2] == utf8[2]);
    check(NativeIntrinsics.codePointAt(text, 1) == chars[1]);
    check(NativeIntrinsics.toLowerCase(upper, Locale.ROOT).equals(text));
    check(NativeIntrinsics.indexOf(book, "мир", 0) == NativeIntrinsics.lastIndexOf(text, 'м', 9));
  }

  private void text() {
    check(Arrays.equals(Utf8.encode(text), utf8) && Utf8.decode(utf8).equals(text));
    check(Utf8.decode(Utf8.encode("é")).equals("é") && Utf8.isValid(utf8));
    check(Utf8.encodedLength(text) == utf8.length && Utf8.encode(builder).length == utf8.length);
    check(Utf8.encode(text, direct.clear()) == utf8.length);
    check(Utf8.decode(direct.flip()).equals(text));
    try {
      check(Utf8.decodeStrict(Utf8.encodeStrict(text)).equals(text));
      ByteBuffer encoded = Utf8.newEncoder().encode(CharBuffer.wrap(text.toCharArray()));
      check(Utf8.newDecoder().decode(encoded).toString().equals(text));
    } catch (CharacterCodingException e) {
      throw new AssertionError(e);
    }
  }

  private static void check(boolean right) {
    if (!right) {
      throw new AssertionError("a wrong result");
    }
  }
}
