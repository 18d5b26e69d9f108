package dev.oxcopy.agent.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.agent.Stderr;
import dev.oxcopy.agent.core.rewrite.Hook;
import dev.oxcopy.agent.core.rewrite.TextRewriter;
import dev.oxcopy.agent.core.work.Meter;
import dev.oxcopy.agent.core.work.Metered;
import dev.oxcopy.agent.core.work.RustTranscoder;
import dev.oxcopy.agent.core.work.TextCensus;
import dev.oxcopy.agent.core.work.TextProfiler;
import dev.oxcopy.agent.core.work.Transcoder;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Puts the text hooks in, tests them and switches them on. It stays registered as a transformer, or
 * another agent's retransformation of these classes would erase the hooks.
 */
final class TextInstaller implements ClassFileTransformer {
  private static final String UNRECOGNIZED = "the agent does not recognize this JDK's code";

  private final List<Class<?>> targets =
      List.of(String.class, UTF_8.newDecoder().getClass(), UTF_8.newEncoder().getClass());

  private final Map<Hook, Meter> meters = new EnumMap<>(Hook.class);

  /** Why a hook is not in its class as that now stands. */
  private final Map<Hook, String> absent = new ConcurrentHashMap<>();

  private final Map<Hook, Boolean> passed = new ConcurrentHashMap<>();

  TextInstaller() {
    for (Hook hook : Hook.values()) {
      meters.put(hook, new Meter());
      absent.put(hook, "the JVM did not let the class be rewritten");
    }
  }

  List<Class<?>> targets() {
    return targets;
  }

  Meter meter(Hook hook) {
    return meters.get(hook);
  }

  /** Null if the hook is live. */
  @Nullable String whyOff(Hook hook) {
    String why = absent.get(hook);
    return why != null || passed.getOrDefault(hook, false) ? why : "the self-test did not pass";
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (redefined == null || !targets.contains(redefined)) {
      return null;
    }
    byte[] result = null;
    List<Hook> placed = List.of();
    try {
      TextRewriter rewriter = new TextRewriter(classFile);
      result = rewriter.toByteArray();
      placed = List.copyOf(rewriter.placed());
    } catch (RuntimeException unreadable) {
      // Such as a class file that is newer than ASM.
    }
    for (Hook hook : Hook.values()) {
      if (placed.contains(hook)) {
        absent.remove(hook);
      } else if (hook.owner.equals(name)
          && absent.put(hook, UNRECOGNIZED) == null
          && passed.containsKey(hook)) {
        Stderr.say("the JDK's own code runs for " + hook.label + ", as another agent changed it.");
      }
    }
    return placed.isEmpty() ? null : result;
  }

  /**
   * Switches on each hook that is in place and passes its test, and says which are not.
   *
   * @param census null, unless this is a profile
   */
  void switchOn(BootClasses boot, Switchboard board, Limits limits, @Nullable TextCensus census)
      throws ReflectiveOperationException {
    for (Hook hook : Hook.values()) {
      if (absent.containsKey(hook)) {
        continue;
      }
      int from = hook.encodes() ? limits.encodeFrom() : limits.decodeFrom();
      // The test has counters of its own, so that reports show the application's work alone.
      Transcoder candidate =
          serve(hook, new Meter(), limits, census == null ? null : new TextCensus());
      boot.setThreshold(hook, 1);
      if (SelfTest.passes(hook, candidate, board)) {
        boot.setThreshold(hook, census == null ? from : 1);
        passed.put(hook, true);
      } else {
        boot.setThreshold(hook, Integer.MAX_VALUE);
      }
    }
    boot.setWideThresholds(limits.encodeWideFrom(), limits.decodeWideFrom());
    List<String> off = new ArrayList<>();
    for (Hook hook : Hook.values()) {
      if (passed.containsKey(hook)) {
        board.set(hook, serve(hook, meter(hook), limits, census));
      } else {
        off.add(hook.label + " (" + whyOff(hook) + ")");
      }
    }
    if (!off.isEmpty()) {
      Stderr.say("the JDK's own code runs for " + String.join(", ", off) + ".");
    }
  }

  private static Transcoder serve(
      Hook hook, Meter meter, Limits limits, @Nullable TextCensus census) {
    int from = hook.encodes() ? limits.encodeFrom() : limits.decodeFrom();
    int wideFrom = hook.encodes() ? limits.encodeWideFrom() : limits.decodeWideFrom();
    return census == null
        ? new Metered(new RustTranscoder(), meter)
        : new TextProfiler(meter, from, wideFrom, census);
  }
}
