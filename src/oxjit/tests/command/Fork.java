import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/** Starts a second JVM as JMH does, which runs a method that is named as JMH's loops are. */
public final class Fork {
  private Fork() {}

  public static void main(String[] args) throws Exception {
    if (args.length > 0) {
      for (int i = 0; i < 50_000; i++) {
        B_run_jmhTest.run_avgt_jmhStub();
      }
      return;
    }
    var command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), "Fork", "child"));
    System.exit(new ProcessBuilder(command).inheritIO().start().waitFor());
  }
}

final class B_run_jmhTest {
  private static int calls;

  private B_run_jmhTest() {}

  static void run_avgt_jmhStub() {
    calls++;
  }
}
