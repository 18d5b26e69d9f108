package dev.oxcopy.programs;

import dev.oxcopy.programs.apps.Catalog;
import dev.oxcopy.programs.apps.Data;
import dev.oxcopy.programs.apps.Program;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * The main class of a measured JVM. For each byte on its standard input it runs a round, checks it
 * if the byte is 1, and answers with the fields of a {@link Jvm.Round}. It uses no library for
 * this, as that would change how the JIT compiles the program's own use of it.
 */
public final class Worker {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private Worker() {}

  /** Takes the program's id, and the folders of texts, of inputs and for its own files. */
  public static void main(String[] args) {
    DataOutputStream answers = new DataOutputStream(new BufferedOutputStream(System.out));
    System.setOut(System.err);
    try {
      Data data = new Data(Path.of(args[1]));
      serve(
          Catalog.get(args[0]).starter().start(data, Path.of(args[2]), Path.of(args[3])), answers);
    } catch (Throwable e) {
      e.printStackTrace();
      System.exit(1);
    }
    // A server's threads would keep the JVM alive.
    System.exit(0);
  }

  private static void serve(Program program, DataOutputStream answers) throws Exception {
    var os =
        (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    Map<Long, Long> nanosByThread = new HashMap<>();
    int hash = 0;
    for (int order = System.in.read(); order >= 0; order = System.in.read()) {
      long before = javaNanos(nanosByThread);
      long callerBefore = THREADS.getCurrentThreadCpuTime();
      program.run();
      long caller = THREADS.getCurrentThreadCpuTime() - callerBefore;
      long all = javaNanos(nanosByThread) - before;
      hash = order == 1 ? program.check() : hash;
      answers.writeInt(hash);
      answers.writeLong(program.callerIsClient() ? all - caller : all);
      answers.writeLong(all);
      answers.writeLong(os.getProcessCpuTime() - javaNanos(nanosByThread));
      answers.flush();
    }
  }

  /** The CPU time of all Java threads so far. The map keeps that of those which have ended. */
  private static long javaNanos(Map<Long, Long> nanosByThread) {
    for (long id : THREADS.getAllThreadIds()) {
      nanosByThread.merge(id, THREADS.getThreadCpuTime(id), Math::max);
    }
    long sum = 0;
    for (long nanos : nanosByThread.values()) {
      sum += nanos;
    }
    return sum;
  }
}
