import java.lang.management.ManagementFactory;
import java.util.function.IntUnaryOperator;

/**
 * Programs with one JIT fault each. The arguments are the fault, {@code faulty} or {@code cured},
 * and the least CPU time to loop for, in milliseconds. The test generates {@code Lengthy}.
 */
public final class Faults {
  private static final IntUnaryOperator[] STEPS = {new Add(), new Shift(), new Flip(), new Mask()};
  private static final int CALLS = 30_000;

  private static long sum;

  private Faults() {}

  static final class Add implements IntUnaryOperator {
    @Override
    public int applyAsInt(int i) {
      return i + 1;
    }
  }

  static final class Shift implements IntUnaryOperator {
    @Override
    public int applyAsInt(int i) {
      return i << 1;
    }
  }

  static final class Flip implements IntUnaryOperator {
    @Override
    public int applyAsInt(int i) {
      return ~i;
    }
  }

  static final class Mask implements IntUnaryOperator {
    @Override
    public int applyAsInt(int i) {
      return i & 7;
    }
  }

  static int dispatch(IntUnaryOperator step, int i) {
    return step.applyAsInt(i); // megamorphic
  }

  static int callBig(int i) {
    return Lengthy.big(i); // not-inlined
  }

  static int swapBytes(int i) {
    return Integer.reverseBytes(i); // missed-intrinsic
  }

  static int sign(int i) {
    if (i == -1) {
      return 0;
    }
    return i < 0 ? -i * 3 : i; // deopt-loop
  }

  static int step(String fault, boolean cured, int i) {
    return switch (fault) {
      case "megamorphic" -> dispatch(STEPS[i & (cured ? 1 : 3)], i);
      case "not-inlined" -> cured ? Lengthy.split(i) : callBig(i);
      case "not-c2" -> cured ? Lengthy.split(i) : Lengthy.huge(i);
      case "gave-up" -> cured ? Lengthy.split(i) : Lengthy.callWide(i);
      case "missed-intrinsic" -> swapBytes(i);
      default -> sign(i);
    };
  }

  static void repeat(String fault, boolean cured, int from) {
    for (int i = from; i < CALLS; i++) {
      sum += step(fault, cured, i);
    }
  }

  static long cpuTime() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  public static void main(String[] args) {
    String fault = args[0];
    boolean cured = args[1].equals("cured");
    long nanos = Long.parseLong(args[2]) * 1_000_000;
    long end = nanos > 0 ? cpuTime() + nanos : 0;
    do {
      repeat(fault, cured, 0);
    } while (nanos > 0 && cpuTime() < end);
    if (fault.equals("deopt-loop")) {
      // One surprise costs a recompilation; then another comes a thousand times.
      repeat(fault, cured, -1);
      for (int i = 0; i < 1000; i++) {
        sum += sign(-2);
      }
    }
    System.out.println(sum == 0 ? "nothing" : "done");
  }
}
