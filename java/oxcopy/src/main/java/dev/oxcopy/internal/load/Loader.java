package dev.oxcopy.internal.load;

import dev.oxcopy.internal.config.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Finds the native library and loads it. */
final class Loader {
  private static final String NAME = "oxcopy";
  private static final String FILE = System.mapLibraryName(NAME);

  private final Settings settings;
  private final List<String> notes;

  /** Each place that is tried in vain adds its reason to {@code notes}. */
  Loader(Settings settings, List<String> notes) {
    this.settings = settings;
    this.notes = notes;
  }

  /** Loads the library and says where it came from, or throws an error that names the remedy. */
  String load() {
    if (settings.library() != null) {
      return loadNamed();
    }
    try {
      System.loadLibrary(NAME);
      bindOurs();
      return "java.library.path";
    } catch (LinkageError e) {
      notes.add("System.loadLibrary failed: " + e.getMessage());
    }
    return loadBundled();
  }

  /** The folder of this platform's library in the jar, such as {@code linux-x86_64}. */
  static String platform() {
    String os = System.getProperty("os.name").split(" ", 2)[0].toLowerCase(Locale.ROOT);
    return os + "-" + System.getProperty("os.arch").replace("amd64", "x86_64");
  }

  /** Registers all other natives. The JVM finds this one by its name. */
  private static native void bind();

  /** Our library checks its own version. A stranger of the same name loads, but can't bind. */
  private static void bindOurs() {
    try {
      bind();
    } catch (UnsatisfiedLinkError e) {
      throw failure("the file is not oxcopy's library", e);
    }
  }

  /** Who names a file wants that file, so no other is tried. */
  private String loadNamed() {
    try {
      Path file = Path.of(settings.library()).toAbsolutePath();
      try {
        System.load(file.toString());
      } catch (UnsatisfiedLinkError e) {
        // The JVM gives a file to one class loader only.
        if (!String.valueOf(e.getMessage()).contains("another classloader")) {
          throw e;
        }
        try (InputStream bytes = Files.newInputStream(file)) {
          loadCopy(bytes);
        }
      }
      bindOurs();
      return file.toString();
    } catch (IOException | IllegalArgumentException | LinkageError e) {
      String choices = "the path of a " + FILE + " of version " + Build.VERSION;
      throw failure(Settings.bad(Settings.LIBRARY, settings.library(), choices).getMessage(), e);
    }
  }

  private String loadBundled() {
    try (InputStream bytes =
        Loader.class.getResourceAsStream("/dev/oxcopy/native/" + platform() + "/" + FILE)) {
      if (bytes == null) {
        throw new UnsatisfiedLinkError(
            "the jar has no library for "
                + platform()
                + "; build one and name it in "
                + Settings.LIBRARY);
      }
      loadCopy(bytes);
      bind();
      return "the jar (" + platform() + ")";
    } catch (IOException e) {
      throw failure("the library in the jar can't be read", e);
    }
  }

  private void loadCopy(InputStream bytes) {
    String parent =
        settings.tmpdir() != null ? settings.tmpdir() : System.getProperty("java.io.tmpdir");
    try (PrivateCopy copy = new PrivateCopy(Path.of(parent), FILE)) {
      Files.copy(bytes, copy.file());
      try {
        System.load(copy.file().toString());
      } catch (UnsatisfiedLinkError e) {
        if (!copy.mayRun()) {
          throw badFolder(parent, e);
        }
        throw failure(
            "the library does not load on this system; build one and name it in "
                + Settings.LIBRARY
                + ", or, if a policy forbids code in \""
                + parent
                + "\", set "
                + Settings.TMPDIR,
            e);
      }
    } catch (IOException | InvalidPathException e) {
      throw badFolder(parent, e);
    }
  }

  private static UnsatisfiedLinkError badFolder(String parent, Throwable cause) {
    return failure(
        "the library can't be loaded from a copy in \""
            + parent
            + "\"; "
            + Settings.TMPDIR
            + " must be a folder that is writable and not mounted noexec",
        cause);
  }

  private static UnsatisfiedLinkError failure(String what, Throwable cause) {
    UnsatisfiedLinkError error = new UnsatisfiedLinkError(what + " (" + cause + ")");
    error.initCause(cause);
    return error;
  }
}
