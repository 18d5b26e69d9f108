package dev.oxcopy.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Carries out each flag or attach, one at a time, and has the reports written at exit. */
public final class Startup implements Runnable {
  private static final long EXIT_WAIT_SECONDS = 10;

  /**
   * Held during a set-up. An exit that cut one short could leave a temporary file, or make the JVM
   * print an assertion. The exit takes it for good.
   */
  private static final Lock BUSY = new ReentrantLock();

  private static @Nullable Engine engine;

  private Startup() {}

  static void beforeMain(@Nullable String arguments, Instrumentation instrumentation) {
    Options options;
    try {
      options = Catalog.checked(new Options(arguments));
      if (options.has(Options.HELP)) {
        System.out.println(Catalog.help());
        System.exit(0);
      }
    } catch (IllegalArgumentException e) {
      // An exception would make the JVM abort and dump core.
      Stderr.say(e.getMessage() + "\n" + Options.USAGE);
      System.exit(1);
      return;
    } catch (RuntimeException | LinkageError e) {
      giveUp(e);
      return;
    }
    apply(options, instrumentation, false);
  }

  static void attached(@Nullable String arguments, Instrumentation instrumentation) {
    Options options = Catalog.checked(new Options(arguments));
    if (options.has(Options.HELP)) {
      Stderr.say(Catalog.help());
    } else {
      apply(options, instrumentation, true);
    }
  }

  /** A daemon in the JVM's own thread group, which the application does not count as its own. */
  public static Thread thread(Runnable task, String name) {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    Thread thread = new Thread(group, task, name, 1 << 20, false);
    thread.setDaemon(true);
    return thread;
  }

  private static void apply(Options options, Instrumentation instrumentation, boolean attached) {
    BUSY.lock();
    try {
      // This is no reason to stop: a JVM that inherits the flag may have another user or folder.
      if (options.unwritableReport() != null) {
        Stderr.say(options.unwritableReport() + " needs a folder that exists, and permission.");
      }
      if (engine == null) {
        Runtime.getRuntime().addShutdownHook(thread(new Startup(), "oxcopy-agent-exit"));
        engine = newEngine(instrumentation, options.profile());
      }
      engine.apply(options, attached);
    } catch (Exception | Error e) {
      giveUp(e);
    } finally {
      BUSY.unlock();
    }
  }

  private static Engine newEngine(Instrumentation instrumentation, boolean profile)
      throws IOException, URISyntaxException, ReflectiveOperationException {
    return PrivateLoader.get()
        .loadClass(PrivateLoader.CORE + "Session")
        .asSubclass(Engine.class)
        .getConstructor(Instrumentation.class, boolean.class)
        .newInstance(instrumentation, profile);
  }

  private static void giveUp(Throwable cause) {
    Stderr.say("the JDK's own code runs, because the agent could not start: " + cause);
  }

  /** Runs as the JVM exits. */
  @Override
  @SuppressWarnings("LockNotBeforeTry") // It is never released.
  public void run() {
    try {
      if (BUSY.tryLock(EXIT_WAIT_SECONDS, TimeUnit.SECONDS) && engine != null) {
        engine.finish();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
