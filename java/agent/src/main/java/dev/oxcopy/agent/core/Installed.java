package dev.oxcopy.agent.core;

import dev.oxcopy.agent.core.replacements.Limits;
import dev.oxcopy.agent.core.replacements.Replacement;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.agent.core.report.Census;
import dev.oxcopy.agent.core.report.Meter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One replacement in this JVM: its hook, its self-test, and whether it is on. */
final class Installed {
  final Replacement replacement;

  /** Counts the application's work alone. The self-test has a meter of its own. */
  final Meter meter = new Meter();

  private final boolean profile;
  private final Service service;
  private final Class<?> hook;

  /** Why the hook is not in each class that lacks it, as that class now stands. */
  private final Map<String, String> absent = new ConcurrentHashMap<>();

  private volatile boolean passed;
  private volatile boolean on;

  /** Defines the hook, which declines every call as yet. */
  Installed(Replacement replacement, BootClasses boot, Limits limits, boolean profile)
      throws IOException, ReflectiveOperationException {
    this.replacement = replacement;
    this.profile = profile;
    service = new Service(replacement.kind, limits);
    hook = boot.define(replacement, service, profile);
    for (String owner : replacement.owners()) {
      absent.put(owner, "the JVM did not let the class be rewritten");
    }
  }

  /** Why it can't be switched on, or null. */
  @Nullable String whyOff() {
    for (String why : absent.values()) {
      return why;
    }
    return passed ? null : "the self-test did not pass";
  }

  /** Notes how a rewriting of one class went. Returns true if that has just cost a live hook. */
  boolean placed(String owner, boolean placed) {
    if (placed) {
      absent.remove(owner);
      if (on && absent.isEmpty()) {
        service.resume();
      }
      return false;
    }
    // What is left of the hook in another class must take nothing new.
    service.close();
    return absent.put(owner, "the agent does not recognize this JDK's code") == null && on;
  }

  /**
   * Tries the hook before the application gets it: the JDK's method must reach the worker, and give
   * the same answers as when that declines. Only the testing thread is served meanwhile.
   *
   * @param census null unless this is a profile
   */
  void test(@Nullable Census census) throws ReflectiveOperationException {
    if (!absent.isEmpty()) {
      return;
    }
    Meter trial = new Meter();
    try {
      List<Object> expected = replacement.answers(profile);
      setThresholds(1);
      service.openForTest(trial, census);
      passed = replacement.answers(profile).equals(expected) && trial.bytes() > 0;
    } catch (Exception e) {
      passed = false;
    } finally {
      switchOff();
    }
  }

  void switchOn(@Nullable Census census) throws ReflectiveOperationException {
    for (var threshold : replacement.thresholds(service.limits, profile).entrySet()) {
      BootClasses.setThreshold(hook, threshold.getKey(), threshold.getValue());
    }
    service.open(meter, census);
    on = true;
  }

  void switchOff() throws ReflectiveOperationException {
    on = false;
    service.close();
    setThresholds(Integer.MAX_VALUE);
  }

  boolean isOn() {
    return on;
  }

  private void setThresholds(int size) throws ReflectiveOperationException {
    for (String name : replacement.thresholds(service.limits, profile).keySet()) {
      BootClasses.setThreshold(hook, name, size);
    }
  }
}
