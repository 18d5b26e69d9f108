package dev.oxcopy.internal.load;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The private copies that earlier class loaders left mapped, as musl never unmaps a library.
 *
 * <p>Loading one of them again gives back its image, so a process has only as many as were ever in
 * use at once. Their files are deleted, but each image holds its own open: see {@code musl.rs}.
 */
final class KeptCopies {
  private static final String DESCRIPTORS = "/proc/self/fd";

  private KeptCopies() {}

  /** Binds {@code classes} to a copy of {@code library} that is no longer in use, if any. */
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
