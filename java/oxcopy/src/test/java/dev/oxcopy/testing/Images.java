package dev.oxcopy.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The copies of the native library that Linux has mapped into this process. */
public final class Images {
  private Images() {}

  /** Whether the C library is musl, which never unmaps one. */
  public static boolean stay() {
    return files().anyMatch(file -> file.contains("musl/libc.so") || file.contains("/ld-musl-"));
  }

  public static long count() {
    return files().filter(file -> file.contains("/liboxcopy.so")).count();
  }

  /** Collects garbage until none is mapped or, where they stay, until the JVM has closed them. */
  public static void awaitUnloading() throws InterruptedException {
    for (int round = stay() ? 15 : 500; round > 0 && count() > 0; round--) {
      System.gc();
      Thread.sleep(10);
    }
  }

  private static Stream<String> files() {
    try {
      return Files.readAllLines(Path.of("/proc/self/maps")).stream()
          .filter(line -> line.contains("/"))
          .map(line -> line.substring(line.indexOf('/')))
          .distinct();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
