package dev.oxcopy.internal.load;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Loads one file and has it register the natives.
 *
 * <p>The library knows none of our classes by name, so that the jar can be relocated. Its {@code
 * JNI_OnLoad} registers {@link #bindOxcopy} on whichever class is loading it, which is why the
 * calls to {@code System.load} must stay in this class.
 */
final class Binding {
  static final String NAME = "oxcopy";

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
   * {@link Mismatch}. Returns false if the file is not oxcopy's, or if this class loader had it
   * already. The JVM refuses one that another class loader has. Loading a copy settles either.
   */
  static boolean load(Path file, Class<?>[] classes) {
    try {
      System.load(file.toString());
    } catch (LinkageError e) {
      throw refusal(e);
    }
    return bind(classes);
  }

  /** The same for the file that {@code System.loadLibrary} finds. */
  static boolean loadLibrary(Class<?>[] classes) {
    try {
      System.loadLibrary(NAME);
    } catch (LinkageError e) {
      throw refusal(e);
    }
    return bind(classes);
  }

  /** A file's {@code JNI_OnLoad} may fail to find a class or a member that it was built for. */
  private static UnsatisfiedLinkError refusal(LinkageError e) {
    return e instanceof UnsatisfiedLinkError refusal
        ? refusal
        : new Mismatch("the file was built for other classes: " + e);
  }

  private static boolean bind(Class<?>[] classes) {
    try {
      return bindOxcopy(Build.VERSION, classes);
    } catch (UnsatisfiedLinkError e) {
      if (isRegistered()) {
        throw new Mismatch(String.valueOf(e.getMessage()));
      }
      return false;
    }
  }

  /** Whether a library answers {@link #bindOxcopy} at all. With no arguments it binds nothing. */
  private static boolean isRegistered() {
    try {
      bindOxcopy(null, null);
      return true;
    } catch (NullPointerException answer) {
      return true;
    } catch (UnsatisfiedLinkError noAnswer) {
      return false;
    }
  }

  /** Returns false if another copy of these classes is using the library. */
  private static native boolean bindOxcopy(@Nullable String version, Class<?> @Nullable [] classes);
}
