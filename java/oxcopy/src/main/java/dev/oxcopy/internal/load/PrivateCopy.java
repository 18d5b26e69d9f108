package dev.oxcopy.internal.load;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/** A place for one file, in a new folder that only this user can enter. Closing removes both. */
final class PrivateCopy implements AutoCloseable {
  static final String PREFIX = "oxcopy-lib-";

  /** Loading takes milliseconds, so an older folder was left by a JVM that could not remove it. */
  private static final int ABANDONED_MILLIS = 60_000;

  private final Path folder;
  private final String name;

  /** The folder's name ends in {@code suffix}, or if that is null, in one that is free. */
  PrivateCopy(Path parent, @Nullable String suffix, String name) throws IOException {
    this.folder = newFolder(parent.toAbsolutePath(), suffix);
    this.name = name;
    sweep();
  }

  /**
   * {@code Files.createTempDirectory} would start the JDK's security providers. Under the agent
   * that comes before {@code main}, which may yet mean to configure them. The name need not be
   * secret: the folder is created with its permissions in one step, or not at all.
   */
  private static Path newFolder(Path parent, @Nullable String suffix) throws IOException {
    FileAttribute<?>[] ownerOnly = {};
    if (parent.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      ownerOnly =
          new FileAttribute<?>[] {
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))
          };
    }
    if (suffix != null) {
      return Files.createDirectory(parent.resolve(PREFIX + suffix), ownerOnly);
    }
    while (true) {
      try {
        return Files.createDirectory(parent.resolve(PREFIX + System.nanoTime()), ownerOnly);
      } catch (FileAlreadyExistsException taken) {
        // The clock gives another name.
      }
    }
  }

  /** Not with {@code Files}, whose channels take direct memory that the application may need. */
  static byte[] read(Path file) throws IOException {
    try (InputStream in = new FileInputStream(file.toFile())) {
      return in.readAllBytes();
    }
  }

  Path file() {
    return folder.resolve(name);
  }

  /** Writes the file through a stream that, unlike a channel, an interrupt does not close. */
  void write(byte[] bytes) throws IOException {
    try (OutputStream out = new FileOutputStream(file().toFile())) {
      out.write(bytes);
    }
  }

  /** Whether the file system lets the file be run, which one mounted {@code noexec} does not. */
  boolean mayRun() {
    return file().toFile().setExecutable(true) && Files.isExecutable(file());
  }

  /** Windows can't delete a loaded file, so there this marks it for the next sweep. */
  @Override
  public void close() {
    if (!remove(folder)) {
      folder.toFile().setLastModified(0);
    }
  }

  /**
   * Removes what a killed JVM left, or one on Windows. This comes before loading, so that starts
   * which never get further still clear up after each other.
   */
  private void sweep() {
    try (DirectoryStream<Path> all = Files.newDirectoryStream(folder.getParent(), PREFIX + "*")) {
      for (Path other : all) {
        if (isAbandoned(other)) {
          remove(other);
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      // A folder that can't be listed keeps its litter.
    }
  }

  private boolean isAbandoned(Path other) {
    try {
      long changed = Files.getLastModifiedTime(other, NOFOLLOW_LINKS).toMillis();
      return changed < System.currentTimeMillis() - ABANDONED_MILLIS
          && Files.isDirectory(other, NOFOLLOW_LINKS)
          && Files.getOwner(other, NOFOLLOW_LINKS).equals(Files.getOwner(folder));
    } catch (IOException justRemoved) {
      return false;
    }
  }

  private boolean remove(Path doomed) {
    try {
      Files.deleteIfExists(doomed.resolve(name));
      Files.deleteIfExists(doomed);
      return true;
    } catch (IOException stillInUse) {
      return false;
    }
  }
}
