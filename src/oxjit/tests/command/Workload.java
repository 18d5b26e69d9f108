import java.util.function.IntUnaryOperator;

/** Gives the JIT known work. An argument of {@code trap} or {@code hang} adds to it. */
public final class Workload {
  private static final int[] FROM = new int[64];
  private static final int[] TO = new int[64];
  private static final Object LOCK = new Object();

  private Workload() {}

  static int hot(int i) {
    System.arraycopy(FROM, 0, TO, 0, i & 31);
    return Thread.holdsLock(LOCK) ? 1 : LOCK.hashCode();
  }

  static int warm(int i) {
    return i % 7;
  }

  static int gr\u00f6\u00dfe(int i) {
    return i * 3;
  }

  static int flip(int i) {
    if (i == -1) {
      return 0;
    }
    return i < 0 ? -i * 3 : i;
  }

  public static void main(String[] args) throws InterruptedException {
    String mode = args.length == 0 ? "" : args[0];
    IntUnaryOperator lambda = i -> i + 1;
    long sum = 0;
    for (int i = 0; i < 30_000; i++) {
      sum += hot(i) + lambda.applyAsInt(i) + gr\u00f6\u00dfe(i) + flip(i) + (i < 500 ? warm(i) : 0);
    }
    if (mode.equals("trap")) {
      // One surprise costs a recompilation; then another comes a hundred times.
      for (int i = -1; i < 30_000; i++) {
        sum += flip(i);
      }
      for (int i = 0; i < 100; i++) {
        sum += flip(-2);
      }
    }
    // The JVM buffers its log. More compilations push the ones above out to the file.
    for (int i = 0; mode.equals("hang") && i < 500; i++) {
      sum += String.format("%5d", i).length();
    }
    System.out.println(sum == 0 ? "nothing" : "done");
    if (mode.equals("hang")) {
      Thread.sleep(60_000);
    }
    System.exit(mode.equals("trap") ? 7 : 0);
  }
}
