package dev.oxcopy.bench.agent;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.bench.Check;
import dev.oxcopy.bench.utf8.Texts;
import java.util.Locale;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The methods that loop over a string. A call does one job on each of some samples. */
@State(Scope.Thread)
public class StringMethodsBench extends Texts {
  /** So many samples share the cost of choosing the job, which would hide a short one's guard. */
  private static final int BATCH = 16;

  /** No sample has this char, or this part, whose letters are common ones. */
  private static final char ABSENT = '\1';

  private static final String PART = "gateway timeout";

  @Param("toLowerCase")
  public String job;

  private enum Job {
    LOWER,
    UPPER,
    COMPARE,
    REPLACE,
    FIND_LAST,
    FIND
  }

  private Job kind;
  private String[] samples;

  /** For each sample: itself in another case, or what a search looks for. */
  private String[] others;

  private char[] sought;
  private int turn;

  /** A job that ends in {@code -near} finds its answer within a few chars. */
  @Override
  protected void prepare() {
    boolean near = job.endsWith("-near");
    kind =
        switch (job.replace("-near", "")) {
          case "toLowerCase" -> Job.LOWER;
          case "toUpperCase" -> Job.UPPER;
          case "equalsIgnoreCase" -> Job.COMPARE;
          case "replace" -> Job.REPLACE;
          case "lastIndexOf" -> Job.FIND_LAST;
          case "indexOf" -> Job.FIND;
          default -> throw new IllegalArgumentException(job);
        };
    samples = new String[Math.max(strings().length, BATCH)];
    others = new String[samples.length];
    sought = new char[samples.length];
    for (int i = 0; i < samples.length; i++) {
      String s = strings()[i % strings().length];
      samples[i] = s;
      sought[i] = near ? s.charAt(s.length() - 1 - i % 4) : ABSENT;
      if (kind == Job.FIND) {
        others[i] = near ? s.substring(i % 4, 8) : PART;
      } else {
        StringBuilder other = new StringBuilder();
        s.chars().forEach(c -> other.append(c == 'ÿ' || c == 'µ' ? (char) c : swapCase((char) c)));
        others[i] = near ? other.replace(i % 4, i % 4 + 1, "\1").toString() : other.toString();
      }
    }
  }

  /** The JDK's own methods, which the agent may stand behind. */
  @Benchmark
  public int run() {
    int first = nextBatch();
    int sum = 0;
    for (int i = first; i < first + BATCH; i++) {
      String s = samples[i];
      sum +=
          switch (kind) {
            case LOWER -> see(s.toLowerCase(Locale.ROOT));
            case UPPER -> see(s.toUpperCase(Locale.ROOT));
            case REPLACE -> see(s.replace(' ', '_'));
            case COMPARE -> s.equalsIgnoreCase(others[i]) ? 1 : 0;
            case FIND_LAST -> s.lastIndexOf(sought[i], s.length());
            default -> s.indexOf(others[i]);
          };
    }
    return sum;
  }

  @Benchmark
  public int routed() {
    int first = nextBatch();
    int sum = 0;
    for (int i = first; i < first + BATCH; i++) {
      String s = samples[i];
      sum +=
          switch (kind) {
            case LOWER -> see(Intrinsics.toLowerCase(s, Locale.ROOT));
            case UPPER -> see(Intrinsics.toUpperCase(s, Locale.ROOT));
            case REPLACE -> see(Intrinsics.replace(s, ' ', '_'));
            case COMPARE -> Intrinsics.equalsIgnoreCase(s, others[i]) ? 1 : 0;
            case FIND_LAST -> Intrinsics.lastIndexOf(s, sought[i], s.length());
            default -> Intrinsics.indexOf(s, others[i], 0);
          };
    }
    return sum;
  }

  /** The JDK's methods and the library's must agree. */
  @TearDown
  public void checkResult() throws ClassNotFoundException {
    AgentSuite.requireHook("java.lang.OxcopyChangeCase$Lower");
    turn = 0;
    int jdk = run();
    turn = 0;
    Check.that(jdk == routed());
  }

  private int nextBatch() {
    turn = (turn + BATCH) & (samples.length - 1);
    return turn;
  }

  /** Reads a char that depends on the length, so that the JIT has to make the whole result. */
  private static int see(String result) {
    return result.charAt(result.length() / 2);
  }

  private static char swapCase(char c) {
    return Character.isUpperCase(c) ? Character.toLowerCase(c) : Character.toUpperCase(c);
  }
}
