package dev.oxcopy.internal.config;

import dev.oxcopy.Status;
import dev.oxcopy.internal.config.Defaults.Choice;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The values in force: a property where one is set, else the default for this machine. */
public final class Tuning {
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
    slice = settings.slice().orElse(defaults.slice().value());
  }

  public long get(Threshold threshold) {
    return choice(threshold).value();
  }

  public List<Status.Setting> describe() {
    List<Status.Setting> all = new ArrayList<>();
    String route = settings.route().name().toLowerCase(Locale.ROOT);
    all.add(new Status.Setting(Settings.ROUTE, route, routeReason()));
    all.add(new Status.Setting(Settings.THREADS, Integer.toString(threads), threadsReason()));
    String why = settings.slice().isPresent() ? BY_PROPERTY : defaults.slice().reason();
    all.add(new Status.Setting(Settings.SLICE, Settings.formatSize(slice), why));
    for (Threshold threshold : Threshold.values()) {
      Choice choice = choice(threshold);
      String value = Settings.formatSize(choice.value());
      all.add(new Status.Setting(threshold.property, value, choice.reason()));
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
