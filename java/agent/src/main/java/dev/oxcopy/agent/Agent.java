package dev.oxcopy.agent;

import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** What the JVM calls for {@code -javaagent} and for a dynamic attach. See docs/agent.md. */
public final class Agent {
  private Agent() {}

  /** Starts the agent before {@code main}. A bad option ends the JVM with status 1. */
  public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
    Options options;
    try {
      options = new Options(arguments);
    } catch (IllegalArgumentException e) {
      // An exception would make the JVM abort and dump core.
      Stderr.say(e.getMessage() + "\n" + Options.USAGE);
      System.exit(1);
      return;
    } catch (SecurityException e) {
      Startup.giveUp(e);
      return;
    }
    Startup.begin(options, instrumentation, options.waits());
  }

  /**
   * Starts the agent in a running JVM, and returns once the hooks are live.
   *
   * @throws IllegalArgumentException for a bad option; the application runs on
   */
  public static void agentmain(@Nullable String arguments, Instrumentation instrumentation) {
    Startup.begin(new Options(arguments), instrumentation, true);
  }
}
