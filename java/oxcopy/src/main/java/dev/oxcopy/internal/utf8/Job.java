package dev.oxcopy.internal.utf8;

/**
 * The bits that tell Rust what to do with a slice of text. Rust defines them, and {@code
 * src/text/utf8/job.rs} says what each means. Using them needs the native library.
 */
final class Job {
  static final int ENCODE = bit("ENCODE");
  static final int DECODE = bit("DECODE");
  static final int MEASURE = bit("MEASURE");
  static final int SURVEY = bit("SURVEY");
  static final int VALIDATE = bit("VALIDATE");
  static final int LATIN1 = bit("LATIN1");
  static final int WIDEN = bit("WIDEN");
  static final int STRICT = bit("STRICT");
  static final int MORE = bit("MORE");
  static final int MEASURED = bit("MEASURED");

  /** Rust trusts this one: it is only for a string's own array, and for private copies. */
  static final int STABLE_INPUT = bit("STABLE_INPUT");

  static final int PRIVATE_OUTPUT = bit("PRIVATE_OUTPUT");

  private Job() {}

  /** The bits that describe a string's own array. */
  static int ofStorage(boolean latin1) {
    return latin1 ? STABLE_INPUT | LATIN1 : STABLE_INPUT;
  }

  static int strictIf(boolean strict) {
    return strict ? STRICT : 0;
  }

  private static int bit(String name) {
    int index = Links.staged.jobBits.indexOf(name);
    if (index < 0) {
      throw new UnsatisfiedLinkError("the library knows no job bit " + name);
    }
    return 1 << index;
  }
}
