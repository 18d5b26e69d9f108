package dev.oxcopy.internal.load;

/**
 * Filled in by the build. It holds only constants, which javac copies into their users, so nothing
 * is lost when a minimized jar drops this class.
 */
public final class Build {
  public static final String VERSION = "${version}";

  private Build() {}
}
