package dev.oxcopy.agent.core.report;

import java.lang.Character.UnicodeScript;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLongArray;

/** Counts texts by script and length. It keeps none of the text itself. */
@SuppressWarnings("EnumOrdinal") // The ordinals index this class's own arrays.
public final class TextCensus {
  /** The texts of one script and one range of lengths, which are in bytes of UTF-8. */
  public record Row(String script, String length, long calls, long bytes) {}

  private static final int[] LENGTHS_FROM = {0, 64, 256, 4 << 10, 64 << 10};
  private static final List<String> LENGTH_NAMES =
      List.of("under 64 B", "64 to 255 B", "256 B to 4 KiB", "4 to 64 KiB", "64 KiB or more");

  private static final UnicodeScript[] SCRIPTS = UnicodeScript.values();
  private static final int ASCII = SCRIPTS.length;
  private static final int VOTERS = 15;

  private final AtomicLongArray calls = new AtomicLongArray((ASCII + 1) * LENGTHS_FROM.length);
  private final AtomicLongArray bytes = new AtomicLongArray(calls.length());

  public void add(ByteBuffer utf8, int from, int to) {
    if (from == to) {
      return;
    }
    int range = LENGTHS_FROM.length - 1;
    while (to - from < LENGTHS_FROM[range]) {
      range--;
    }
    int cell = script(utf8, from, to) * LENGTHS_FROM.length + range;
    calls.incrementAndGet(cell);
    bytes.addAndGet(cell, to - from);
  }

  public List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    for (int cell = 0; cell < calls.length(); cell++) {
      if (calls.get(cell) > 0) {
        String length = LENGTH_NAMES.get(cell % LENGTHS_FROM.length);
        rows.add(
            new Row(name(cell / LENGTHS_FROM.length), length, calls.get(cell), bytes.get(cell)));
      }
    }
    return rows;
  }

  /** The script of most of a few characters, not ASCII, from places spread over the text. */
  private static int script(ByteBuffer utf8, int from, int to) {
    UnicodeScript leader = null;
    boolean symbols = false;
    int lead = 0;
    for (long at = from; at < to; at++) {
      if (utf8.get((int) at) >= 0) {
        continue;
      }
      UnicodeScript script = scriptAt(utf8, from, (int) at, to);
      if (script == UnicodeScript.COMMON || script == UnicodeScript.INHERITED) {
        symbols = true;
      } else {
        // Boyer and Moore's majority vote.
        leader = lead == 0 ? script : leader;
        lead += script == leader ? 1 : -1;
      }
      at += (to - from) / VOTERS;
    }
    return leader != null ? leader.ordinal() : symbols ? UnicodeScript.COMMON.ordinal() : ASCII;
  }

  /** Of the character that has a byte at this index. */
  private static UnicodeScript scriptAt(ByteBuffer utf8, int from, int index, int to) {
    int start = index;
    while (start > from && index - start < 3 && isContinuation(utf8.get(start))) {
      start--;
    }
    int first = utf8.get(start) & 0xFF;
    int length = Integer.numberOfLeadingZeros(~first << 24);
    if (length < 2 || length > 4 || length > to - start) {
      return UnicodeScript.UNKNOWN;
    }
    int codePoint = first & (0x7F >> length);
    for (int i = start + 1; i < start + length; i++) {
      if (!isContinuation(utf8.get(i))) {
        return UnicodeScript.UNKNOWN;
      }
      codePoint = codePoint << 6 | (utf8.get(i) & 0x3F);
    }
    return Character.isValidCodePoint(codePoint)
        ? UnicodeScript.of(codePoint)
        : UnicodeScript.UNKNOWN;
  }

  private static boolean isContinuation(byte b) {
    return (b & 0xC0) == 0x80;
  }

  private static String name(int script) {
    if (script == ASCII) {
      return "ASCII";
    }
    String name = SCRIPTS[script].name();
    return switch (name) {
      case "COMMON" -> "Symbols, emoji";
      case "UNKNOWN" -> "Malformed, other";
      default -> name.charAt(0) + name.substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
    };
  }
}
