package dev.oxcopy;

import dev.oxcopy.internal.config.Crossing;
import dev.oxcopy.internal.config.Machine;
import dev.oxcopy.internal.copy.CopyRouter;
import dev.oxcopy.internal.copy.LargeCopies;
import dev.oxcopy.internal.load.Build;
import dev.oxcopy.internal.load.ControlNatives;
import dev.oxcopy.internal.load.Library;
import dev.oxcopy.internal.utf8.Utf8Router;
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

  private final Library.Outcome outcome;
  private final List<Setting> settings;
  private final boolean downcalls;
  private final long copiedBytes;
  private final long utf8Bytes;

  /** Lines on the machine, and on where big work goes. */
  private final List<String> routing;

  Status() {
    outcome = Library.outcome();
    settings =
        Library.TUNING.describe().stream()
            .map(it -> new Setting(it.property(), it.value(), it.reason()))
            .toList();
    CopyRouter.start();
    String linkFailure = LargeCopies.linkFailure();
    downcalls = Crossing.CURRENT.isDowncall() && linkFailure == null;
    Machine machine = Library.TUNING.machine;
    String utf8 = Utf8Router.describe();
    copiedBytes = Library.AVAILABLE ? ControlNatives.copiedBytes() : 0;
    utf8Bytes = Library.AVAILABLE ? Utf8Router.bytesRead() : 0;
    routing =
        List.of(
            "JDK "
                + machine.jdk()
                + ", collector "
                + machine.collector()
                + ", processors "
                + machine.processors(),
            "crossing: "
                + (!Library.AVAILABLE
                    ? "none"
                    : downcalls
                        ? "critical downcalls"
                        : linkFailure != null
                            ? "JNI, as downcalls could not be linked: " + linkFailure
                            : "JNI (" + Crossing.CURRENT.reason + ")"),
            "big copies: " + LargeCopies.describe(),
            "long UTF-8: " + utf8);
  }

  /** For a start that failed so early, or so badly, that nothing else is known. */
  Status(LinkageError lost) {
    outcome =
        new Library.Outcome(
            null, null, lost.getCause() != null ? lost.getCause() : lost, List.of());
    settings = List.of();
    downcalls = false;
    copiedBytes = 0;
    utf8Bytes = 0;
    routing = List.of();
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
    return text.append("\n  bytes copied in Rust: ").append(copiedBytes).toString();
  }
}
