package dev.oxcopy;

import dev.oxcopy.internal.config.Crossing;
import dev.oxcopy.internal.config.Machine;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.config.Tuning;
import dev.oxcopy.internal.copy.CopyRouter;
import dev.oxcopy.internal.copy.NativeCopies;
import dev.oxcopy.internal.graph.Graphs;
import dev.oxcopy.internal.load.Build;
import dev.oxcopy.internal.load.ControlNatives;
import dev.oxcopy.internal.load.Library;
import dev.oxcopy.internal.utf8.StringRouter;
import dev.oxcopy.internal.utf8.Utf8Router;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A snapshot of how oxcopy runs in this JVM. {@link #toString} gives all of it, fit for a log. */
public final class Status {
  /**
   * A value in force.
   *
   * @param property the system property that overrides it
   * @param value in the form that the property takes
   * @param reason why it has this value
   */
  public record Setting(String property, String value, String reason) {}

  /** Whether the public classes have been linked. A stale false only repeats that. */
  static boolean rehearsed;

  private final Library.Outcome outcome;
  private final List<Setting> settings;
  private final boolean downcalls;
  private final long copiedBytes;
  private final long bufferedBytes;
  private final long utf8Bytes;
  private final long stringBytes;

  /** Lines on the machine, and on where big work goes. */
  private final List<String> routing;

  Status() {
    outcome = Library.outcome();
    boolean available = outcome.failure() == null;
    List<Setting> values = new ArrayList<>();
    for (Tuning.Value it : Library.tuning().describe()) {
      values.add(new Setting(it.property(), it.value(), it.reason()));
    }
    settings = List.copyOf(values);
    String copies = CopyRouter.start();
    String utf8 = Utf8Router.describe();
    String strings = StringRouter.describe();
    String graphs = available ? prepareGraphs() : "they need the library";
    if (available && !rehearsed) {
      rehearse();
    }
    Crossing crossing = Settings.current().crossing();
    String linkFailure = NativeCopies.linkFailure();
    downcalls = crossing.isDowncall() && linkFailure == null;
    copiedBytes = available ? ControlNatives.copiedBytes() : 0;
    bufferedBytes = available ? ControlNatives.bufferedBytes() : 0;
    utf8Bytes = available ? Utf8Router.bytesRead() : 0;
    stringBytes = available ? StringRouter.bytesRead() : 0;
    Machine machine = Library.tuning().machine;
    String jni =
        linkFailure != null
            ? "JNI, as downcalls could not be linked: " + linkFailure
            : "JNI (" + crossing.reason + ")";
    String text = Settings.current().textUsesDowncalls() ? "" : ", but JNI for text";
    routing =
        List.of(
            "JDK " + machine.jdk() + ", processors " + machine.processors(),
            "crossing: " + (!available ? "none" : downcalls ? "critical downcalls" + text : jni),
            "big copies: " + copies,
            "long UTF-8: " + utf8,
            "long strings: " + strings,
            "Sizes and DeepCopy: " + graphs);
  }

  /** For an attempt to set up that an error ended, so that nothing else is known. */
  Status(Throwable error) {
    outcome = new Library.Outcome(null, null, error, List.of());
    settings = List.of();
    downcalls = false;
    copiedBytes = 0;
    bufferedBytes = 0;
    utf8Bytes = 0;
    stringBytes = 0;
    routing = List.of();
  }

  /** Linking a class takes heap, where these calls may later come with none. */
  private static void rehearse() {
    String text = "привет".repeat(50);
    byte[] utf8 = new byte[2 * text.length()];
    Utf8.encode(text, utf8, 0);
    Intrinsics.arraycopy(utf8, 0, utf8, 0, 1);
    NativeIntrinsics.getChars(text, 0, 1, new char[1], 0);
    rehearsed = Utf8.decode(utf8).equals(text);
  }

  /** Copies and text work whatever happens here. */
  private static String prepareGraphs() {
    try {
      Graphs.prepare();
      return "ready";
    } catch (UnsupportedOperationException | Error e) {
      return "not set up: " + e;
    }
  }

  /**
   * Returns the version of the jar, which a loaded native library shares.
   *
   * @return a version such as {@code 0.2.0}
   */
  public String version() {
    return Build.VERSION;
  }

  /**
   * Returns whether the native library is in use.
   *
   * @return true if it loaded and passed its self-test
   */
  public boolean isNativeAvailable() {
    return outcome.failure() == null;
  }

  /**
   * Returns where the native library came from, if it is in use.
   *
   * @return the jar, a file or {@code java.library.path}; empty without the library
   */
  public Optional<String> origin() {
    return Optional.ofNullable(outcome.origin());
  }

  /**
   * Returns the name of the copy kernel, if the native library is in use.
   *
   * @return a name such as {@code avx2}; empty without the library
   */
  public Optional<String> kernel() {
    return Optional.ofNullable(outcome.kernel());
  }

  /**
   * Returns how calls on arrays and text get into Rust.
   *
   * @return {@code downcall}, which needs JDK 22 and pins nothing, or {@code jni}; empty without
   *     the library
   */
  public Optional<String> crossing() {
    return isNativeAvailable() ? Optional.of(downcalls ? "downcall" : "jni") : Optional.empty();
  }

  /**
   * Returns why the native library is not in use.
   *
   * @return the cause and its remedy; empty if the library is in use
   */
  public Optional<String> failure() {
    return isNativeAvailable() ? Optional.empty() : Optional.of(outcome.reason());
  }

  /**
   * Returns why each place that was searched earlier gave no library.
   *
   * @return one line for each, in order
   */
  public List<String> notes() {
    return List.copyOf(outcome.notes());
  }

  /**
   * Returns the route, the number of threads and the thresholds, each with its reason.
   *
   * @return one entry for each tuning property
   */
  public List<Setting> settings() {
    return settings;
  }

  /**
   * Returns how many bytes of primitives Rust has written, in calls of 64 KiB and more.
   *
   * @return the total since the library was loaded
   */
  public long copiedBytes() {
    return copiedBytes;
  }

  /**
   * Returns how many bytes Rust has read for {@link Utf8}. A text read twice counts twice.
   *
   * @return the total since the library was loaded
   */
  public long utf8Bytes() {
    return utf8Bytes;
  }

  /**
   * Returns how many bytes of strings Rust was given for case, {@code replace} and searches.
   *
   * @return the total since the library was loaded
   */
  public long stringBytes() {
    return stringBytes;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("oxcopy " + version());
    if (isNativeAvailable()) {
      text.append(": kernel ").append(outcome.kernel()).append(", from ").append(outcome.source());
    } else {
      text.append(": no native library: ").append(outcome.reason());
    }
    for (String note : outcome.notes()) {
      text.append("\n  note: ").append(note);
    }
    routing.forEach(line -> text.append("\n  ").append(line));
    for (Setting setting : settings) {
      text.append("\n  ").append(setting.property()).append('=').append(setting.value());
      text.append(" (").append(setting.reason()).append(')');
    }
    text.append("\n  bytes copied in Rust: ").append(copiedBytes);
    return text.append(", of them through a buffer: ").append(bufferedBytes).toString();
  }
}
