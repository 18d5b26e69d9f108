package dev.oxcopy.internal.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;

/**
 * Reads Linux's files about the machine. {@code Files} would take a direct buffer, and keep it, out
 * of what the application may have.
 */
public final class SystemFiles {
  private SystemFiles() {}

  /** The first line that starts with {@code prefix}. It is empty if there is none, or no file. */
  public static String line(String path, String prefix) {
    try (BufferedReader file = new BufferedReader(new FileReader(path, ISO_8859_1))) {
      String line = file.readLine();
      while (line != null && !line.startsWith(prefix)) {
        line = file.readLine();
      }
      return line != null ? line : "";
    } catch (IOException notLinux) {
      return "";
    }
  }
}
