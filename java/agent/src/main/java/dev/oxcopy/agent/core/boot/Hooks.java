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

  protected Hooks() {}

  /** Tells the user of {@link #failure}. If it overflows the stack, the agent does so at exit. */
  protected static void tell(Throwable cause) {
    trouble.accept(cause);
  }
}
