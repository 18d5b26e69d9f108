package dev.oxcopy.agent.core.boot;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The superclass of every hook. It has what the handler of a {@link Fallible} method needs. */
@SuppressWarnings("NonFinalStaticField")
public abstract class Hooks {
  /** The last error that made a hook leave its call to the JDK. */
  protected static volatile @Nullable Throwable failure;

  /** Set before any class is rewritten. */
  static Consumer<Throwable> trouble;

  /** Holds the mark of the replacement whose call a profile is timing, or 0. */
  static final int[] TIMED = new int[1];

  /** Set only for a profile. */
  static Runnable stopwatch;

  protected Hooks() {}

  /** In a profile, each of the JDK's methods that has a hook calls this as it returns. */
  @ForceInline
  public static void returned(int mark) {
    if (TIMED[0] == mark) {
      stop();
    }
  }

  @Fallible
  private static void stop() {
    stopwatch.run();
  }

  /** Tells the user of {@link #failure}. If it overflows the stack, the agent does so at exit. */
  protected static void tell(Throwable cause) {
    trouble.accept(cause);
  }
}
