package dev.oxcopy.internal.utf8;

import java.util.Locale;

/**
 * Teaches Rust the running JDK's case mappings. Asking for all of them would take tens of
 * milliseconds, so a group of chars is taught when a text first has one of them.
 */
final class CaseTables {
  private static final int PAGE = 128;
  private static final int PAGES = (Character.MAX_VALUE + 1) / PAGE;

  /** A high surrogate stands for this many code points, and so is a group by itself. */
  private static final int SURROGATES = 1024;

  private static final int TABLE_GROUPS = PAGES + SURROGATES;
  static final int GROUPS = 3 * TABLE_GROUPS;

  /** A stale false teaches a group again. A true that comes early leaves one call to the JDK. */
  private static final boolean[] LEARNT = StringLinks.staged.learnt;

  private CaseTables() {}

  /** Teaches the group of this char by one of the learning ops. False if that is nothing new. */
  static boolean teach(int op, char c) {
    boolean alone = Character.isHighSurrogate(c);
    int table = op == StringOp.LEARN_LOWER ? 0 : op == StringOp.LEARN_UPPER ? 1 : 2;
    int group = table * TABLE_GROUPS + (alone ? PAGES + c % SURROGATES : c / PAGE);
    if (LEARNT[group]) {
      return false;
    }
    int first = alone ? c : c - c % PAGE;
    byte[] mappings = new byte[Integer.BYTES * (alone ? 1 : PAGE)];
    for (int at = 0; at < mappings.length; at += Integer.BYTES) {
      char each = (char) (first + at / Integer.BYTES);
      int mapping = table == 2 ? folded(each) : mapped(each, table == 1);
      for (int i = 0; i < Integer.BYTES; i++) {
        mappings[at + i] = (byte) (mapping >> (Byte.SIZE * i));
      }
    }
    boolean taught = StringSteps.scan(op, mappings, 0, mappings.length, first) >= 0;
    LEARNT[group] = taught;
    return taught;
  }

  /** The one code point for all that {@code equalsIgnoreCase} takes for this char. */
  static int fold(char c) {
    return Character.toLowerCase(Character.toUpperCase((int) c));
  }

  private static int folded(char c) {
    return Character.isSurrogate(c) || fold(c) > Character.MAX_VALUE ? stop() : fold(c);
  }

  /** What the JDK makes of a string of this one char, and whether that is a new string. */
  private static int mapped(char c, boolean upper) {
    // Σ depends on its place in a word. For both, the JDK would initialize its conditional rules.
    if ((!upper && (c == 'Σ' || c == 'İ')) || (Character.isHighSurrogate(c) && leadsLetters(c))) {
      return stop();
    }
    String one = String.valueOf(c);
    String result = upper ? one.toUpperCase(Locale.ROOT) : one.toLowerCase(Locale.ROOT);
    @SuppressWarnings("ReferenceEquality")
    int flags = result == one ? 0 : StringOp.DIFFERS;
    return result.length() == 1 ? result.charAt(0) | flags << Character.SIZE : stop();
  }

  /** Whether a code point that starts with this surrogate has another case, as no emoji has. */
  private static boolean leadsLetters(char high) {
    int first = Character.toCodePoint(high, Character.MIN_LOW_SURROGATE);
    for (int point = first; point < first + SURROGATES; point++) {
      if (Character.toLowerCase(point) != point || Character.toUpperCase(point) != point) {
        return true;
      }
    }
    return false;
  }

  private static int stop() {
    return StringOp.STOPPED << Character.SIZE;
  }
}
