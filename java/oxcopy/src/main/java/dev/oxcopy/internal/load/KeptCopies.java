package dev.oxcopy.internal.load;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The private copies that earlier class loaders left mapped. musl never unmaps a library, and macOS
 * none that has thread-locals, as Rust's all do.
 *
 * <p>Loading one of them again gives back its image, so a process has only as many as were ever in
 * use at once. musl knows an image by its file, which is deleted but held open: see {@code
 * musl.rs}. macOS knows it by its path.
 */
final class KeptCopies {
  /** So many copies at once can be reused on macOS. */
  static final int FOLDERS = 16;

  private static final String DESCRIPTORS = "/proc/self/fd";

  private KeptCopies() {}

  /** For macOS: the end of a folder's name, which is the same for each class loader of a JVM. */
  static String folder(byte[] library, int turn) {
    return ProcessHandle.current().pid()
        + "-"
        + Integer.toHexString(Arrays.hashCode(library))
        + "-"
        + turn;
  }

  /**
   * For musl: binds {@code classes} to a copy of {@code library} that is no longer in use, if any.
   */
  static boolean reuse(byte[] library, Class<?>[] classes) {
    String musl = "/lib/ld-musl-" + Bundled.architecture() + ".so.1";
    String[] descriptors = new File(musl).exists() ? new File(DESCRIPTORS).list() : null;
    for (String descriptor : descriptors != null ? descriptors : new String[0]) {
      Path link = Path.of(DESCRIPTORS, descriptor);
      try {
        if (isHeldByAnImage(link)
            && Arrays.equals(PrivateCopy.read(link), library)
            && Binding.load(link, classes)) {
          return true;
        }
      } catch (Binding.Mismatch e) {
        throw e;
      } catch (IOException | UnsatisfiedLinkError closedOrInUse) {
        // Another may serve.
      }
    }
    return false;
  }

  /** Such a descriptor allows neither reading nor writing, which its link's permissions show. */
  private static boolean isHeldByAnImage(Path link) throws IOException {
    String target = Files.readSymbolicLink(link).toString();
    return target.contains("/" + PrivateCopy.PREFIX)
        && target.endsWith(" (deleted)")
        && Files.getPosixFilePermissions(link, NOFOLLOW_LINKS).isEmpty();
  }
}
