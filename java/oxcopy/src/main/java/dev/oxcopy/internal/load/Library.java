package dev.oxcopy.internal.load;

import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.config.Machine;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.config.Threshold;
import dev.oxcopy.internal.config.Tuning;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The native library, loaded, started and tried out when it is first asked for.
 *
 * <p>A library that is missing, refused or set up wrongly stays so, and that is the outcome. One
 * that failed for want of a file or of room on disk is tried again after a wait that doubles. Any
 * other {@link Error} is the moment's: it reaches the caller, and the next call goes on from the
 * step that failed.
 */
public final class Library {
  private static volatile @Nullable Outcome outcome;
  private static volatile boolean available;

  /** When a failure of I/O may be tried again, by {@code System.nanoTime}; 0 if there was none. */
  private static volatile long retryAt;

  // How far the attempts have got. The class's lock guards these.
  private static boolean attempting;
  private static @Nullable Found found;
  private static boolean started;
  private static int retries;
  private static @Nullable Tuning tuning;

  private record Found(String origin, List<String> notes) {}

  /** Either the origin and kernel are null, or the failure is. */
  public record Outcome(
      @Nullable String origin,
      @Nullable String kernel,
      @Nullable Throwable failure,
      List<String> notes) {
    /** The origin, with the call that loaded the library if that was not {@code System.load}. */
    public @Nullable String source() {
      return LibraryPath.PROPERTY.equals(origin) ? origin + ", by System.loadLibrary" : origin;
    }

    public String reason() {
      return failure instanceof UnsatisfiedLinkError || failure instanceof IllegalArgumentException
          ? failure.getMessage()
          : failure.toString();
    }
  }

  private Library() {}

  /** Loads the library if nothing has yet. */
  public static Outcome outcome() {
    Outcome known = outcome;
    return known != null && !isDue() ? known : attempt();
  }

  /** Whether loading has failed in a way that is worth another attempt by now. */
  private static boolean isDue() {
    return retryAt != 0 && System.nanoTime() - retryAt > 0;
  }

  /** Whether asking would now find the library, or at least look for it. */
  public static boolean mayBeAvailable() {
    return available || isDue();
  }

  /** The values in force. Loads the library if nothing has yet. */
  public static Tuning tuning() {
    outcome();
    return tuning;
  }

  /** Whether the library is in use. Loads it if nothing has yet. */
  public static boolean isAvailable() {
    return available || outcome().failure() == null;
  }

  /** Comes before every native call of a class that has no fallback. */
  public static void require() {
    if (!isAvailable()) {
      throw unavailable();
    }
  }

  private static UnsatisfiedLinkError unavailable() {
    UnsatisfiedLinkError error =
        new UnsatisfiedLinkError("oxcopy has no native library: " + outcome().reason());
    error.initCause(outcome().failure());
    return error;
  }

  private static synchronized Outcome attempt() {
    if (outcome != null && !isDue()) {
      return outcome;
    } else if (attempting) {
      throw new UnsatisfiedLinkError("oxcopy was called by code that its own loading runs");
    }
    Headroom.require();
    attempting = true;
    try {
      Settings settings = Settings.current();
      tuning = new Tuning(settings, Machine.current());
      Outcome result = start(settings);
      boolean byIo = result.failure() != null && result.failure().getCause() instanceof IOException;
      retryAt = byIo ? (System.nanoTime() + (1_000_000_000L << Math.min(retries++, 20))) | 1 : 0;
      outcome = result;
      available = result.failure() == null;
      return result;
    } finally {
      attempting = false;
    }
  }

  private static Outcome start(Settings settings) {
    List<String> notes = found != null ? found.notes() : new ArrayList<>();
    try {
      if (settings.problem() != null) {
        throw new IllegalArgumentException(settings.problem());
      } else if (found == null) {
        found = new Found(new Loader(settings, notes).load(), notes);
      }
      List<String> kernels = List.of(ControlNatives.kernels().split(",", -1));
      String kernel = settings.kernel() != null ? settings.kernel() : kernels.get(0);
      if (!kernels.contains(kernel)) {
        String choices = "one of " + String.join(", ", kernels) + " on this CPU";
        throw Settings.bad(Settings.KERNEL, kernel, choices);
      }
      if (!started) {
        ControlNatives.start(
            tuning.machine.jdk(),
            kernels.indexOf(kernel),
            tuning.threads,
            tuning.get(Threshold.STREAM_FROM),
            tuning.get(Threshold.SHARE_FROM),
            tuning.slice,
            settings.pins(),
            settings.crossing().allowsDowncalls());
        started = true;
      }
      selfTest();
      return new Outcome(found.origin(), kernel, null, notes);
    } catch (IllegalCallerException e) {
      Module ours = Library.class.getModule();
      String module = ours.isNamed() ? ours.getName() : "ALL-UNNAMED";
      Throwable failure =
          new UnsatisfiedLinkError("native access is denied; add --enable-native-access=" + module);
      return new Outcome(null, null, failure.initCause(e), notes);
    } catch (RuntimeException | UnsatisfiedLinkError e) {
      return new Outcome(null, null, e, notes);
    }
  }

  /** Tries the kernels, then what the library assumes of this JVM's arrays and strings. */
  private static void selfTest() {
    String kernel = ControlNatives.failingKernel();
    if (kernel != null) {
      throw new UnsatisfiedLinkError(
          "the library failed its self-test of the " + kernel + " kernel on this CPU");
    }
    if (!ControlNatives.copiesRightly()
        || ControlNatives.lastChar("café") != 'é'
        || ControlNatives.lastChar("a한") != '한') {
      throw new UnsatisfiedLinkError("the library failed its self-test on this JVM");
    }
  }
}
