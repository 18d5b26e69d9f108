package dev.oxcopy.internal.load;

import java.nio.file.Path;

/**
 * Loads one file and has it register the natives.
 *
 * <p>The library knows none of our classes by name, so that the jar can be relocated. Its {@code
 * JNI_OnLoad} registers {@link #bindOxcopy} on whichever class is loading it, which is why the
 * calls to {@code System.load} must stay in this class.
 */
final class Binding {
  static final String NAME = "oxcopy";

  /** How an attempt ended, short of an error. */
  enum Result {
    BOUND,
    /** Another class loader, or another relocated copy of these classes, may be using the file. */
    TAKEN
  }

  /** The file is a working library of oxcopy's, but not the one that was built with this jar. */
  static final class Mismatch extends UnsatisfiedLinkError {
    private static final long serialVersionUID = 1;

    Mismatch(String message) {
      super(message);
    }
  }

  private Binding() {}

  /**
   * Loads {@code file} and binds the natives of {@code classes}, or throws the JVM's reason or a
   * {@link Mismatch}.
   */
  static Result load(Path file, Class<?>[] classes) {
    try {
      System.load(file.toString());
    } catch (UnsatisfiedLinkError | NoClassDefFoundError e) {
      return refused(e);
    }
    return bind(classes);
  }

  /** The same for the file that {@code System.loadLibrary} finds. */
  static Result loadLibrary(Class<?>[] classes) {
    try {
      System.loadLibrary(NAME);
    } catch (UnsatisfiedLinkError | NoClassDefFoundError e) {
      return refused(e);
    }
    return bind(classes);
  }

  private static Result refused(LinkageError e) {
    String message = String.valueOf(e.getMessage());
    // The JVM gives a file to one class loader only.
    if (message.contains("another classloader")) {
      return Result.TAKEN;
    }
    // The first release looked for its jar's version in a class that has since moved.
    if (e instanceof NoClassDefFoundError && message.endsWith("/Build")) {
      throw new Mismatch(
          "the native library is version 0.1.0 but the jar is version " + Build.VERSION);
    }
    throw e;
  }

  private static Result bind(Class<?>[] classes) {
    try {
      return bindOxcopy(Build.VERSION, classes) ? Result.BOUND : Result.TAKEN;
    } catch (UnsatisfiedLinkError e) {
      String message = String.valueOf(e.getMessage());
      // Nothing registered the method. Either this class loader had the file already, so that
      // JNI_OnLoad did not run, or the file is not ours. Loading a copy of it tells which.
      if (message.contains("bindOxcopy")) {
        return Result.TAKEN;
      }
      throw new Mismatch(message);
    }
  }

  /** Returns false if another copy of these classes is using the library. */
  private static native boolean bindOxcopy(String version, Class<?>[] classes);
}
