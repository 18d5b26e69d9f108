package dev.oxcopy.internal.utf8;

/**
 * What Rust is to do with a slice of a string, and the flags of its result. Rust defines them, and
 * {@code src/bridge/string_job.rs} says what each means.
 */
final class StringOp {
  static final int LOWER = StringLinks.staged.constant("Lower");
  static final int UPPER = StringLinks.staged.constant("Upper");
  static final int REPLACE = StringLinks.staged.constant("Replace");
  static final int MISMATCH = StringLinks.staged.constant("Mismatch");
  static final int FIND = StringLinks.staged.constant("Find");
  static final int FIND_LAST = StringLinks.staged.constant("FindLast");
  static final int LEARN_LOWER = StringLinks.staged.constant("LearnLower");
  static final int LEARN_UPPER = StringLinks.staged.constant("LearnUpper");
  static final int LEARN_FOLDED = StringLinks.staged.constant("LearnFolded");

  /** Added to one of the first three, it only asks whether that would change anything. */
  static final int PROBE = StringLinks.staged.constant("ProbeLower") - LOWER;

  static final int DIFFERS = StringLinks.staged.constant("Differs");
  static final int WIDE = StringLinks.staged.constant("Wide");
  static final int STOPPED = StringLinks.staged.constant("Stopped");

  /** The char that stopped a change is among so many from where it got to. */
  static final int BLOCK = StringLinks.staged.constant("Block");

  private StringOp() {}

  /** The job that does an op on text of this form. */
  static int on(int op, boolean latin1) {
    return latin1 ? op : op + 1;
  }

  /** How far a step got, or where it found its match, in bytes. */
  static int offset(long step) {
    return (int) step;
  }

  /** Whether a change has done away with the last wide char, as when Ÿ becomes ÿ. */
  static boolean narrows(boolean latin1, int flags) {
    return !latin1 && (flags & WIDE) == 0 && Strings.COMPACT;
  }

  static int flags(long step) {
    return (int) (step >> Integer.SIZE);
  }
}
