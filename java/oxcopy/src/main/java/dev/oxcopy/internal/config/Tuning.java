package dev.oxcopy.internal.config;

import dev.oxcopy.internal.config.Defaults.Choice;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The values in force: a property where one is set, else the default for this machine. */
public final class Tuning {
  /** One value in force, in the form that its property takes. */
  public record Value(String property, String value, String reason) {}

  private static final String BY_PROPERTY = "set by the property";

  public final Machine machine;
  public final int threads;
  public final long slice;

  private final Settings settings;
  private final Defaults defaults;

  public Tuning(Settings settings, Machine machine) {
    this.settings = settings;
    this.machine = machine;
    threads = Math.min(settings.threads().orElse(Defaults.MAX_THREADS), machine.processors());
    defaults = new Defaults(machine, threads);
    slice = settings.slice().orElse(Defaults.SLICE);
  }

  public long get(Threshold threshold) {
    return choice(threshold).value();
  }

  /** The bytes from which a copy goes to Rust even if no worker can help with it. */
  public long aloneFrom() {
    boolean isFixed = threads == 1 || settings.overrides(Threshold.NATIVE_FROM);
    return get(isFixed ? Threshold.NATIVE_FROM : Threshold.STREAM_FROM);
  }

  public List<Value> describe() {
    List<Value> all = new ArrayList<>();
    String route = settings.route().name().toLowerCase(Locale.ROOT);
    all.add(new Value(Settings.ROUTE, route, routeReason()));
    Crossing crossing = settings.crossing();
    all.add(
        crossing == Crossing.JNI_BY_PROPERTY
            ? new Value(Settings.CROSSING, "jni", BY_PROPERTY)
            : new Value(
                Settings.CROSSING,
                "auto",
                crossing.isDowncall() ? "this JDK has downcalls" : crossing.reason));
    String pins = settings.pins();
    all.add(
        new Value(
            Settings.PINS,
            pins,
            pins.equals("auto") ? "only where they fail nobody" : BY_PROPERTY));
    all.add(new Value(Settings.THREADS, Integer.toString(threads), threadsReason()));
    String why =
        settings.slice().isPresent() ? BY_PROPERTY : "other threads may have to wait for a slice";
    all.add(new Value(Settings.SLICE, Settings.formatSize(slice), why));
    for (Threshold threshold : Threshold.values()) {
      Choice choice = choice(threshold);
      String value = Settings.formatSize(choice.value());
      all.add(new Value(threshold.property, value, choice.reason()));
    }
    return all;
  }

  private Choice choice(Threshold threshold) {
    return settings.overrides(threshold)
        ? new Choice(settings.get(threshold, 0), BY_PROPERTY)
        : defaults.of(threshold);
  }

  private String routeReason() {
    if (settings.problem() != null) {
      return "a property has a bad value";
    }
    return settings.route() == Settings.Route.AUTO
        ? "each call takes the faster side"
        : BY_PROPERTY;
  }

  private String threadsReason() {
    if (threads < settings.threads().orElse(Defaults.MAX_THREADS)) {
      return "as many as there are processors";
    }
    return settings.threads().isPresent() ? BY_PROPERTY : "enough to use the memory's bandwidth";
  }
}
