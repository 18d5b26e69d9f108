package dev.oxcopy.agent;

import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/**
 * What the JVM calls for {@code -javaagent} and for a dynamic attach. See docs/agent.md.
 *
 * <p>Any JVM may inherit the flag, so this class alone is compiled for Java 8. It loads no other
 * until it knows that the JVM can run them.
 */
public final class Agent {
  private static final int OLDEST = 17;

  private Agent() {}

  /** Starts the agent before {@code main}. A bad option ends the JVM, and so does {@code help}. */
  public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
    if (isSupported()) {
      Startup.beforeMain(arguments, instrumentation);
    }
  }

  /**
   * Starts the agent in a running JVM, and returns once the hooks are live.
   *
   * @throws IllegalArgumentException for a bad option; the application runs on
   */
  public static void agentmain(@Nullable String arguments, Instrumentation instrumentation) {
    if (isSupported()) {
      Startup.attached(arguments, instrumentation);
    }
  }

  private static boolean isSupported() {
    String release = System.getProperty("java.specification.version");
    String name = System.getProperty("java.vm.name");
    boolean isHotSpot = name.startsWith("OpenJDK ") || name.contains("HotSpot");
    if (isHotSpot && !release.startsWith("1.") && Integer.parseInt(release) >= OLDEST) {
      return true;
    }
    System.err.println(
        "oxcopy agent: the JDK's own code runs, because the agent needs HotSpot "
            + OLDEST
            + " or later, and this is "
            + name
            + " "
            + release
            + ".");
    return false;
  }
}
