package dev.oxcopy.harness;

import java.io.PrintStream;
import java.util.Arrays;
import java.util.function.Supplier;

/** Prints worked examples, and counts those where oxcopy's answer is not the expected one. */
final class Sheet {
  private final PrintStream out;
  private int compared;
  private int different;

  Sheet(PrintStream out) {
    this.out = out;
  }

  void heading(String text) {
    out.println("\n== " + text);
  }

  /** Prints something that has no counterpart to compare with. */
  void print(Object text) {
    out.print(text.toString().indent(2));
  }

  /** Shows what each side returns or throws. */
  void compare(String what, Supplier<Object> jdk, Supplier<Object> rust) {
    String expected = outcome(jdk);
    String actual = outcome(rust);
    boolean same = expected.equals(actual);
    compared++;
    different += same ? 0 : 1;
    out.println("  " + what + (same ? "" : "   <-- DIFFERENT"));
    out.println("    JDK:  " + expected);
    out.println("    Rust: " + actual);
  }

  boolean allAgreed() {
    return different == 0;
  }

  String tally() {
    return "Rust gave the JDK's answer, or its exception, in %d of %d examples."
        .formatted(compared - different, compared);
  }

  static String outcome(Supplier<Object> call) {
    try {
      String text = Arrays.deepToString(new Object[] {call.get()});
      return text.substring(1, text.length() - 1);
    } catch (RuntimeException e) {
      return e.toString();
    }
  }
}
