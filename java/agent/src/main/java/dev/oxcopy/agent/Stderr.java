package dev.oxcopy.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * The process's standard error. {@code System.err} may be the application's own stream, whose code
 * must not run inside a hook or a class's loading.
 */
public final class Stderr {
  private static final OutputStream STREAM = open();

  private Stderr() {}

  public static void say(String message) {
    write(line(message));
  }

  /** Prepares a line for a time when there may be no memory to do so. */
  public static byte[] line(String message) {
    return ("oxcopy agent: " + message + System.lineSeparator()).getBytes(UTF_8);
  }

  /** Allocates nothing. */
  public static void write(byte[] bytes) {
    try {
      STREAM.write(bytes);
    } catch (IOException closed) {
      // There is nowhere else to say it.
    }
  }

  private static OutputStream open() {
    try {
      return new FileOutputStream(FileDescriptor.err);
    } catch (SecurityException e) {
      // Under such a policy no hook goes in, and all there is to say is why.
      return System.err;
    }
  }
}
