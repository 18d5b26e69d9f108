package dev.oxcopy.bench.run;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Samples which methods a benchmark runs. It stops the JVM to look, so nothing is timed meanwhile.
 */
final class StackSampler {
  /** Ends the name of a frame that is a native method. */
  static final String NATIVE = " native";

  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
  private final List<List<String>> stacks = new ArrayList<>();
  private final Thread thread = new Thread(this::sample, "stack sampler");
  private volatile boolean stop;

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  List<List<String>> finish() throws InterruptedException {
    stop = true;
    LockSupport.unpark(thread);
    thread.join();
    return stacks;
  }

  private void sample() {
    // The pause grows, so that a call of several seconds gives hundreds of samples and no more.
    for (long pause = 200_000; !stop; pause += pause / 32) {
      for (ThreadInfo info : threads.dumpAllThreads(false, false)) {
        List<String> stack = new ArrayList<>();
        for (StackTraceElement frame : info.getStackTrace()) {
          String method = frame.getClassName().concat("::").concat(frame.getMethodName());
          stack.add(frame.isNativeMethod() ? method.concat(NATIVE) : method);
          // Only the measuring loop and what it calls count. Set-up and checks are outside it.
          if (method.endsWith("_jmhStub") || method.startsWith(Site.class.getName())) {
            stacks.add(stack);
            break;
          }
        }
      }
      LockSupport.parkNanos(pause);
    }
  }
}
