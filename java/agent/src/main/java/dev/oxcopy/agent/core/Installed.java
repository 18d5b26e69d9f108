package dev.oxcopy.agent.core;

import dev.oxcopy.agent.Stderr;
import dev.oxcopy.agent.core.profile.Comparison;
import dev.oxcopy.agent.core.replacements.Replacement;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.agent.core.report.Meter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One replacement in this JVM. Its hook is off, or idle until it has been linked and has passed its
 * self-test, or live.
 */
final class Installed implements Service.Waker, Runnable {
  static final String REFUSED = "the JVM did not let the class be rewritten";
  static final String UNKNOWN_CODE = "the agent does not recognize this JDK's code";

  final Replacement replacement;

  /** Counts the application's work alone. The self-test has a meter of its own. */
  final Meter meter = new Meter();

  /** Null unless this is a profile. */
  final @Nullable Comparison comparison;

  private final Linker linker;
  private final Service service;
  private final Class<?> hook;

  /** Why the hook is not in each class that lacks it, as that class now stands. */
  private final Map<String, String> absent = new ConcurrentHashMap<>();

  private volatile Map<String, Integer> thresholds = Map.of();
  private volatile boolean on;
  private volatile boolean linked;
  private volatile @Nullable String failure;

  /** Whether {@link #run} is to tell the user of a failure, as nobody else will ask. */
  private volatile boolean woken;

  /** Defines the hook, which declines every call as yet. */
  Installed(
      Replacement replacement, BootClasses boot, Linker linker, @Nullable Comparison comparison)
      throws IOException, ReflectiveOperationException {
    this.replacement = replacement;
    this.linker = linker;
    this.comparison = comparison;
    service = new Service(replacement.kind, linker.thread, this, comparison);
    hook = boot.define(replacement, service);
    for (String owner : replacement.owners()) {
      absent.put(owner, REFUSED);
    }
  }

  /** Why it can't serve a call, or null. */
  @Nullable String whyOff() {
    for (String why : absent.values()) {
      return why;
    }
    return failure;
  }

  boolean isOn() {
    return on && whyOff() == null;
  }

  boolean isIdle() {
    return isOn() && !linked;
  }

  /** The sizes from which it takes a call, least first. */
  String thresholds() {
    return thresholds.values().stream()
        .sorted()
        .distinct()
        .map(String::valueOf)
        .collect(Collectors.joining("/"));
  }

  /** Notes how a rewriting of one class went. Returns true if that has just cost it its place. */
  boolean placed(String owner, @Nullable String whyNot) {
    boolean wasOn = isOn();
    if (whyNot == null) {
      absent.remove(owner);
    } else {
      absent.put(owner, whyNot);
    }
    if (wasOn != isOn()) {
      // What is left of the hook in another class must take nothing new.
      updateService();
    }
    return wasOn && whyNot != null;
  }

  /** Takes the sizes from which the guard is to pass a call on. */
  synchronized void switchOn(Map<String, Integer> sizes) {
    thresholds = sizes;
    on = true;
    update();
  }

  synchronized void switchOff() {
    on = false;
    update();
  }

  @Override
  public void wake() {
    woken = true;
    linker.runForCaller(this);
  }

  /** Links the replacement and tests it, on the linker's thread. */
  @Override
  public synchronized void run() {
    if (!isIdle()) {
      return;
    }
    try {
      String why = replacement.link();
      failure = why != null ? why : passesTest() ? null : "the self-test did not pass";
      linked = true;
    } catch (Exception | LinkageError | AssertionError e) {
      failure = "the self-test threw " + e;
    } finally {
      update();
    }
    if (failure != null && woken) {
      Stderr.say("the JDK's own code runs for " + replacement.name + " (" + failure + ").");
    }
  }

  /**
   * The JDK's method must reach the worker, and give the same answers as when that declines. Only
   * the testing thread is served meanwhile.
   */
  private boolean passesTest() throws Exception {
    List<Object> expected = replacement.answers();
    Meter trial = new Meter();
    service.openForTest(trial);
    for (String name : thresholds.keySet()) {
      BootClasses.setThreshold(hook, name, 1);
    }
    return replacement.answers().equals(expected) && trial.bytes() > 0;
  }

  private void update() {
    for (Map.Entry<String, Integer> each : thresholds.entrySet()) {
      boolean passes = on && failure == null;
      BootClasses.setThreshold(hook, each.getKey(), passes ? each.getValue() : Integer.MAX_VALUE);
    }
    updateService();
  }

  private void updateService() {
    if (!isOn()) {
      service.close();
    } else if (linked) {
      service.open(meter);
    } else {
      service.idle();
    }
  }
}
