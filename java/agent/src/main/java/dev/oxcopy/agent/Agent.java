package dev.oxcopy.agent;

import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** What the JVM calls for {@code -javaagent} and for a dynamic attach. See docs/agent.md. */
public final class Agent {
  private Agent() {}

  /** Starts the agent before {@code main}. A bad option ends the JVM, and so does {@code help}. */
  public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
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
    Options options = Catalog.checked(new Options(arguments));
    if (options.has(Options.HELP)) {
      Stderr.say(Catalog.help());
    } else {
      Startup.begin(options, instrumentation, true);
    }
  }
}
