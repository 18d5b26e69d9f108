package dev.oxcopy.internal.load;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The native library that the jar carries for this platform. */
final class Bundled {
  private static final String PACKAGE = "internal.load";

  private Bundled() {}

  /** The folder of this platform's library in the jar, such as {@code linux-x86_64}. */
  static String platform() {
    String os = System.getProperty("os.name").split(" ", 2)[0].toLowerCase(Locale.ROOT);
    return os + "-" + architecture();
  }

  static boolean isMac() {
    return platform().startsWith("mac-");
  }

  static String architecture() {
    return System.getProperty("os.arch").replace("amd64", "x86_64");
  }

  /** Where the library is if it was moved along with the classes, as Maven's shade plugin does. */
  static String path(String file) {
    String ours = Bundled.class.getPackageName();
    if (!ours.endsWith(PACKAGE)) {
      return originalPath(file);
    }
    String root = ours.substring(0, ours.length() - PACKAGE.length());
    return root.replace('.', '/') + "native/" + platform() + "/" + file;
  }

  /** Joined at run time, because a shading tool would rewrite the whole path as a literal. */
  private static String originalPath(String file) {
    return String.join("/", "dev", "oxcopy", "native", platform(), file);
  }

  /**
   * Whether a build has read the library as UTF-8 and written it back, as Maven's resource
   * filtering does. Loading such a file can crash the JVM. UTF-8 has no byte 0xFF, and machine code
   * has many.
   */
  static boolean wasFilteredAsText(byte[] library) {
    for (byte b : library) {
      if (b == (byte) 0xFF) {
        return false;
      }
    }
    return true;
  }

  /** The library's bytes, or null if the jar has none for this platform. */
  static byte @Nullable [] read(String file) throws IOException {
    URL url = Bundled.class.getResource("/" + path(file));
    if (url == null) {
      url = Bundled.class.getResource("/" + originalPath(file));
    }
    if (url == null) {
      return null;
    }
    URLConnection connection = url.openConnection();
    // The JDK shares one cached JarFile among all class loaders, and closing any URLClassLoader
    // that has read from it closes it for the others, in the middle of their reads.
    if (connection instanceof JarURLConnection) {
      connection.setUseCaches(false);
    }
    try (InputStream bytes = connection.getInputStream()) {
      return bytes.readAllBytes();
    }
  }
}
