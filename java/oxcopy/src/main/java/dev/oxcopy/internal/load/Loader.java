package dev.oxcopy.internal.load;

import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.load.Binding.Mismatch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the native library: the file that is named, or else the library path, then the jar. */
final class Loader {
  private final String fileName = System.mapLibraryName(Binding.NAME);
  private final Class<?>[] classes = NativeClasses.present();
  private final Settings settings;
  private final List<String> notes;

  /** A library that is found but can't be used adds the reason to {@code notes}. */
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
      String origin = loadFromLibraryPath();
      if (origin != null) {
        return origin;
      }
    } catch (IOException | UnsatisfiedLinkError e) {
      notes.add("passed over the library on " + LibraryPath.PROPERTY + ": " + e.getMessage());
    }
    return loadBundled();
  }

  /** Null if there is no file, as for most users. */
  private @Nullable String loadFromLibraryPath() throws IOException {
    LibraryPath path = LibraryPath.current();
    UnsatisfiedLinkError refusal = null;
    try {
      if (path.isSafeToSearch(fileName) && Binding.loadLibrary(classes)) {
        return LibraryPath.PROPERTY;
      }
    } catch (UnsupportedOperationException classLoaderHasNoPath) {
      // So says the agent's, which leaves such a file to the application.
      return null;
    } catch (Mismatch e) {
      throw e;
    } catch (UnsatisfiedLinkError e) {
      refusal = e;
    }
    File file = path.find(fileName);
    if (file == null) {
      return null;
    }
    loadCopyOf(file.toPath(), refusal);
    return LibraryPath.PROPERTY + ", as a private copy";
  }

  /** A user who names a file wants that file, so no other is tried. */
  private String loadNamed() {
    try {
      Path file = Path.of(settings.library()).toAbsolutePath();
      if (!Files.isRegularFile(file)) {
        throw new UnsatisfiedLinkError("there is no such file as " + file);
      }
      loadOrCopy(file);
      return file.toString();
    } catch (BadFolder e) {
      throw e;
    } catch (IOException | IllegalArgumentException | UnsatisfiedLinkError e) {
      String choices = "the path of a " + fileName + " of version " + Build.VERSION;
      throw failure(Settings.bad(Settings.LIBRARY, settings.library(), choices).getMessage(), e);
    }
  }

  private void loadOrCopy(Path file) throws IOException {
    UnsatisfiedLinkError refusal = null;
    try {
      if (Binding.load(file, classes)) {
        return;
      }
    } catch (Mismatch e) {
      throw e;
    } catch (UnsatisfiedLinkError e) {
      refusal = e;
    }
    loadCopyOf(file, refusal);
  }

  /**
   * For a file that may only be in use elsewhere. If the JVM refuses the copy too, its {@code
   * refusal} of the original is the one that names the user's file.
   */
  private void loadCopyOf(Path file, @Nullable UnsatisfiedLinkError refusal) throws IOException {
    try {
      loadCopy(PrivateCopy.read(file));
    } catch (BadFolder | Mismatch e) {
      throw e;
    } catch (UnsatisfiedLinkError e) {
      throw refusal != null ? refusal : e;
    }
  }

  private String loadBundled() {
    String remedy = "build one and name it in " + Settings.LIBRARY;
    byte[] library;
    try {
      library = Bundled.read(fileName);
    } catch (IOException e) {
      throw failure("the library in the jar can't be read", e);
    }
    if (library == null) {
      throw new UnsatisfiedLinkError(
          "the jar has no library for "
              + Bundled.platform()
              + "; "
              + remedy
              + ", or, if the jar was repackaged, keep the resource "
              + Bundled.path(fileName));
    }
    if (Bundled.wasFilteredAsText(library)) {
      throw new UnsatisfiedLinkError(
          "the library in the jar is damaged: a build step has rewritten it as text; keep "
              + Bundled.path(fileName)
              + " out of resource filtering");
    }
    try {
      loadCopy(library);
      return "the jar (" + Bundled.platform() + ")";
    } catch (BadFolder e) {
      throw e;
    } catch (Mismatch e) {
      throw failure("the library in the jar was not built with these classes", e);
    } catch (UnsatisfiedLinkError e) {
      throw failure(
          "the library does not load on this system; "
              + remedy
              + ", or, if a policy forbids code in \""
              + tmpdir()
              + "\", set "
              + Settings.TMPDIR,
          e);
    }
  }

  /** Loads a file with these bytes that nothing else in the JVM is using. */
  private void loadCopy(byte[] library) {
    if (KeptCopies.reuse(library, classes)) {
      return;
    }
    for (int turn = 0; Bundled.isMac() && turn < KeptCopies.FOLDERS; turn++) {
      try {
        loadCopy(library, KeptCopies.folder(library, turn));
        return;
      } catch (UnsatisfiedLinkError inUse) {
        // If the cause is another, the last try meets it too.
      }
    }
    loadCopy(library, null);
  }

  private void loadCopy(byte[] library, @Nullable String folder) {
    try (PrivateCopy copy = new PrivateCopy(Path.of(tmpdir()), folder, fileName)) {
      copy.write(library);
      boolean bound;
      try {
        bound = Binding.load(copy.file(), classes);
      } catch (UnsatisfiedLinkError e) {
        throw copy.mayRun() ? e : new BadFolder(tmpdir(), e);
      }
      if (!bound) {
        throw new Mismatch("the file is not oxcopy's library");
      }
    } catch (IOException | InvalidPathException e) {
      throw new BadFolder(tmpdir(), e);
    }
  }

  private String tmpdir() {
    return settings.tmpdir() != null ? settings.tmpdir() : System.getProperty("java.io.tmpdir");
  }

  private static UnsatisfiedLinkError failure(String what, Throwable cause) {
    String why = cause instanceof UnsatisfiedLinkError ? cause.getMessage() : cause.toString();
    UnsatisfiedLinkError error = new UnsatisfiedLinkError(what + " (" + why + ")");
    error.initCause(cause);
    return error;
  }

  /** The fault is the temporary folder's, whichever library was to be copied there. */
  private static final class BadFolder extends UnsatisfiedLinkError {
    private static final long serialVersionUID = 1;

    BadFolder(String folder, Throwable cause) {
      super(
          "the library can't be loaded from a copy in \""
              + folder
              + "\"; "
              + Settings.TMPDIR
              + " must be a folder that is writable, has room and is not mounted noexec ("
              + cause
              + ")");
      initCause(cause);
    }
  }
}
