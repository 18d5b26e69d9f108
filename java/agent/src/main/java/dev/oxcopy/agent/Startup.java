package dev.oxcopy.agent;

import java.lang.instrument.Instrumentation;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Runs the set-up for each flag on a thread of its own, in the order of the flags. */
final class Startup implements Runnable {
  private static final long EXIT_WAIT_SECONDS = 10;

  /**
   * Held during the steps that an exit must not cut short: one would leave a temporary file, and
   * the other makes the JVM print an assertion. The exit takes it for good.
   */
  private static final Lock NO_EXIT = new ReentrantLock();

  private static volatile @Nullable Thread latest;
  private static volatile @Nullable Engine engine;
  private static volatile boolean writesReport;

  private final Options options;
  private final Instrumentation instrumentation;
  private final @Nullable Thread previous;

  private Startup(Options options, Instrumentation instrumentation, @Nullable Thread previous) {
    this.options = options;
    this.instrumentation = instrumentation;
    this.previous = previous;
  }

  static synchronized void begin(Options options, Instrumentation instrumentation, boolean wait) {
    try {
      if (latest == null) {
        Runtime.getRuntime().addShutdownHook(thread(new Exit(), "oxcopy-agent-exit"));
      }
      if (options.writesReport()) {
        writesReport = true;
      }
      Thread thread = thread(new Startup(options, instrumentation, latest), "oxcopy-agent-start");
      thread.start();
      latest = thread;
      if (wait) {
        thread.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException | Error e) {
      giveUp(e);
    }
  }

  @Override
  public void run() {
    try {
      if (previous != null) {
        previous.join();
      }
      Engine current = engine;
      if (current == null) {
        current =
            PrivateLoader.get()
                .loadClass(PrivateLoader.CORE + "Session")
                .asSubclass(Engine.class)
                .getConstructor(Instrumentation.class, Lock.class, boolean.class)
                .newInstance(instrumentation, NO_EXIT, options.profile());
        engine = current;
      }
      current.apply(options);
    } catch (Exception | Error e) {
      giveUp(e);
    }
  }

  static void giveUp(Throwable cause) {
    Stderr.say("the JDK's own code runs, because the agent could not start: " + cause);
  }

  /** In the JVM's own thread group, where the application does not count it among its threads. */
  private static Thread thread(Runnable task, String name) {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    Thread thread = new Thread(group, task, name, 0, false);
    thread.setDaemon(true);
    return thread;
  }

  private static final class Exit implements Runnable {
    @Override
    @SuppressWarnings("LockNotBeforeTry") // It is never released.
    public void run() {
      try {
        Thread starting = latest;
        if (writesReport && starting != null) {
          starting.join(TimeUnit.SECONDS.toMillis(EXIT_WAIT_SECONDS));
        }
        boolean settled = NO_EXIT.tryLock(EXIT_WAIT_SECONDS, TimeUnit.SECONDS);
        Engine current = engine;
        if (settled && current != null) {
          current.finish();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      } catch (RuntimeException | Error e) {
        if (writesReport) {
          Stderr.say("the report could not be made: " + e);
        }
      }
    }
  }
}
