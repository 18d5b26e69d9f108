package dev.oxcopy.internal.load;

/** Filled in by the build. The native library reads it before it registers anything. */
public final class Build {
  public static final String VERSION = "${version}";

  private Build() {}
}
