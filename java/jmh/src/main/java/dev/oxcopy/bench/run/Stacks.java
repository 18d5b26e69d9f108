package dev.oxcopy.bench.run;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the report of JMH's stack profiler, which gives its samples in no other form. */
final class Stacks {
  /** A stack's first line has its share of all samples, and of those in its thread state. */
  private static final Pattern STACK =
      Pattern.compile("(?m)^ *(\\d+)[.,](\\d)% +\\S+% (\\S+(?:\\R {14}\\S+)*)");

  private Stacks() {}

  /** The profiler's options, for whole stacks at this period. */
  static String options(int millis) {
    return "lines=1000;top=1000;period=" + millis;
  }

  /**
   * The stacks inside the measuring loop, each repeated in proportion to its samples. A stack is a
   * list of {@code Class::method}, from the innermost to the loop.
   */
  static List<List<String>> parse(String report) {
    List<List<String>> stacks = new ArrayList<>();
    for (Matcher match = STACK.matcher(report); match.find(); ) {
      List<String> stack = new ArrayList<>();
      for (String frame : match.group(3).split("\\s+", -1)) {
        stack.add(frame.replaceFirst("\\.([^.]+)$", "::$1"));
        if (frame.endsWith("_jmhStub") || frame.startsWith(Site.class.getName())) {
          int perMille = Integer.parseInt(match.group(1) + match.group(2));
          stacks.addAll(Collections.nCopies(perMille, stack));
          break;
        }
      }
    }
    return stacks;
  }
}
