package dev.oxcopy.internal.load;

import dev.oxcopy.internal.config.Machine;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.config.Threshold;
import dev.oxcopy.internal.config.Tuning;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The native library, loaded, started and tried out when this class is first used. */
public final class Library {
  public static final Tuning TUNING = new Tuning(Settings.CURRENT, Machine.current());

  private static final Outcome OUTCOME = start(Settings.CURRENT);

  /** A constant, so that compiled code pays nothing to ask. */
  public static final boolean AVAILABLE = OUTCOME.failure() == null;

  /** Either the origin and kernel are null, or the failure is. */
  public record Outcome(
      @Nullable String origin,
      @Nullable String kernel,
      @Nullable Throwable failure,
      List<String> notes) {
    /** The origin, with the call that loaded the library if that was not {@code System.load}. */
    public @Nullable String source() {
      return Loader.LIBRARY_PATH.equals(origin) ? origin + ", by System.loadLibrary" : origin;
    }

    public String reason() {
      return failure instanceof UnsatisfiedLinkError || failure instanceof IllegalArgumentException
          ? failure.getMessage()
          : failure.toString();
    }
  }

  private Library() {}

  public static Outcome outcome() {
    return OUTCOME;
  }

  /** Comes before every native call of a class that has no fallback. */
  public static void require() {
    if (!AVAILABLE) {
      throw unavailable();
    }
  }

  private static UnsatisfiedLinkError unavailable() {
    UnsatisfiedLinkError error =
        new UnsatisfiedLinkError("oxcopy has no native library: " + OUTCOME.reason());
    error.initCause(OUTCOME.failure());
    return error;
  }

  private static Outcome start(Settings settings) {
    List<String> notes = new ArrayList<>();
    try {
      if (settings.problem() != null) {
        throw new IllegalArgumentException(settings.problem());
      }
      String origin = new Loader(settings, notes).load();
      List<String> kernels = List.of(ControlNatives.kernels().split(",", -1));
      String kernel = settings.kernel() != null ? settings.kernel() : kernels.get(0);
      if (!kernels.contains(kernel)) {
        String choices = "one of " + String.join(", ", kernels) + " on this CPU";
        throw Settings.bad(Settings.KERNEL, kernel, choices);
      }
      ControlNatives.start(
          TUNING.machine.jdk(),
          kernels.indexOf(kernel),
          TUNING.threads,
          TUNING.get(Threshold.STREAM_FROM),
          TUNING.get(Threshold.SHARE_FROM));
      selfTest();
      return new Outcome(origin, kernel, null, notes);
    } catch (IllegalCallerException e) {
      Module ours = Library.class.getModule();
      String module = ours.isNamed() ? ours.getName() : "ALL-UNNAMED";
      Throwable failure =
          new UnsatisfiedLinkError("native access is denied; add --enable-native-access=" + module);
      return new Outcome(null, null, failure.initCause(e), notes);
    } catch (RuntimeException | Error e) {
      // Whatever left a static initializer would break the routed classes for good.
      return new Outcome(null, null, e, notes);
    }
  }

  /** Tries what the library assumes of this JVM: raw arrays, and the insides of a string. */
  private static void selfTest() {
    if (!ControlNatives.copiesRightly()
        || ControlNatives.lastChar("café") != 'é'
        || ControlNatives.lastChar("a한") != '한') {
      throw new UnsatisfiedLinkError("the library failed its self-test on this JVM");
    }
  }
}
