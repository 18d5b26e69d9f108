package dev.oxcopy.agent.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.Oxcopy;
import dev.oxcopy.agent.Engine;
import dev.oxcopy.agent.Options;
import dev.oxcopy.agent.Stderr;
import dev.oxcopy.agent.core.replacements.Limits;
import dev.oxcopy.agent.core.replacements.Replacement;
import dev.oxcopy.agent.core.replacements.Replacements;
import dev.oxcopy.agent.core.report.Census;
import dev.oxcopy.agent.core.report.HookCounts;
import dev.oxcopy.agent.core.report.JmxWatch;
import dev.oxcopy.agent.core.report.Kind;
import dev.oxcopy.agent.core.report.Meter;
import dev.oxcopy.agent.core.report.Report;
import dev.oxcopy.agent.core.report.Snapshot;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.load.Library;
import dev.oxcopy.internal.utf8.Offload;
import dev.oxcopy.internal.utf8.StringOffload;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.locks.Lock;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** The agent in one JVM, from the first flag to the last report. */
public final class Session implements Engine {
  private final Instrumentation instrumentation;
  private final Lock noExit;
  private final boolean profile;
  private final Choices choices;
  private final Trouble trouble = new Trouble();
  private final Set<File> reports = new CopyOnWriteArraySet<>();

  // The start-up threads write these, one after another. Reports read them at any time.
  private volatile boolean started;
  private volatile Limits limits = Limits.TYPICAL;
  private volatile @Nullable String noLibrary = "the agent is still starting";
  private volatile @Nullable BootClasses boot;
  private volatile @Nullable Installer installer;
  private volatile @Nullable CopyInstaller copies;

  /** Null unless this is a profile. */
  private volatile @Nullable Census census;

  /** {@code noExit} holds off the JVM's exit. */
  public Session(Instrumentation instrumentation, Lock noExit, boolean profile) {
    this.instrumentation = instrumentation;
    this.noExit = noExit;
    this.profile = profile;
    choices = new Choices(profile);
  }

  @Override
  public void apply(Options options) {
    reports.addAll(options.reports());
    choices.add(options);
    if (options.profile() != profile) {
      Stderr.say(
          profile
              ? "an earlier flag began a profile, so nothing is replaced."
              : "no profile is taken, as an earlier flag has switched the hooks on.");
    }
    try {
      boolean first = !started;
      started = true;
      if (first) {
        start();
      }
      Installer hooks = installer;
      if (hooks != null) {
        install(hooks);
        boolean everywhere = first && profile && options.copies().isEmpty();
        replaceCopies(hooks, everywhere ? List.of("*") : options.copies());
      }
    } catch (IOException | ReflectiveOperationException | AnalyzerException e) {
      throw new IllegalStateException(e);
    }
  }

  private void start() throws IOException, ReflectiveOperationException {
    // Loading makes a temporary file. Linking, which comes next, can be cut short at any point.
    holdingOffExit(Oxcopy::isNativeAvailable);
    noLibrary = startLibrary();
    holdingOffExit(() -> JmxWatch.install(instrumentation, this::snapshot));
    if (noLibrary == null) {
      limits = Limits.current();
    } else if (!profile) {
      Stderr.say("the JDK's own code runs, because " + noLibrary.replaceAll("\\R", " "));
      return;
    }
    census = profile ? limits.newCensus() : null;
    BootClasses defined = new BootClasses(instrumentation, trouble);
    boot = defined;
    Installer hooks = new Installer(defined, limits, profile);
    holdingOffExit(() -> instrumentation.addTransformer(hooks, true));
    installer = hooks;
  }

  /** Puts in what the flags now ask for, and switches off what the latest has left out. */
  private void install(Installer hooks) throws IOException, ReflectiveOperationException {
    List<Replacement> added = new ArrayList<>();
    for (Replacement replacement : Replacements.ALL) {
      boolean wanted = choices.whyUnwanted(replacement) == null;
      Installed installed = hooks.find(replacement);
      if (wanted && installed == null) {
        added.add(replacement);
      } else if (!wanted && installed != null) {
        installed.switchOff();
      }
    }
    retransform(hooks.add(added), (type, cause) -> {});
    hooks.switchOn(added, census);
  }

  /**
   * Gives why Rust can't be used, or null. {@code Oxcopy.status()} would tell too, but it sets up
   * parts of the library that the agent has no use for.
   */
  private static @Nullable String startLibrary() {
    if (!Library.isAvailable()) {
      return Library.outcome().reason();
    }
    if (Settings.current().route() == Settings.Route.JDK) {
      return "oxcopy.route is set to jdk";
    }
    StringOffload.start();
    return Offload.start();
  }

  private void replaceCopies(Installer hooks, List<String> patterns)
      throws IOException, AnalyzerException {
    Map<String, String> calls = hooks.hooksByCall();
    if (patterns.isEmpty() || calls.isEmpty()) {
      return;
    }
    if (copies == null) {
      CopyInstaller created = new CopyInstaller(calls);
      holdingOffExit(() -> instrumentation.addTransformer(created, true));
      copies = created;
    }
    CopyInstaller callers = copies;
    retransform(
        callers.add(patterns, instrumentation),
        (type, cause) -> callers.refused(type.getName(), cause));
  }

  /** The JVM refuses a whole batch for one class, so a refused batch is halved and tried again. */
  private void retransform(List<Class<?>> classes, BiConsumer<Class<?>, Throwable> refused) {
    noExit.lock();
    try {
      instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      if (classes.size() == 1) {
        refused.accept(classes.get(0), e);
      } else if (!classes.isEmpty()) {
        retransform(classes.subList(0, classes.size() / 2), refused);
        retransform(classes.subList(classes.size() / 2, classes.size()), refused);
      }
    } finally {
      noExit.unlock();
    }
  }

  private void holdingOffExit(Runnable step) {
    noExit.lock();
    try {
      step.run();
    } finally {
      noExit.unlock();
    }
  }

  @Override
  public void finish() {
    Throwable failure = lastFailure();
    if (failure != null) {
      trouble.accept(failure);
    }
    if (reports.isEmpty() && !profile) {
      return;
    }
    byte[] report = Report.of(snapshot()).getBytes(UTF_8);
    if (reports.isEmpty()) {
      Stderr.write(report);
    }
    for (File file : reports) {
      try {
        Files.write(file.toPath(), report);
      } catch (IOException e) {
        Stderr.say("the report follows here, as " + file + " can't be written: " + e);
        Stderr.write(report);
      }
    }
  }

  private @Nullable Throwable lastFailure() {
    BootClasses defined = boot;
    return defined == null ? null : defined.failure();
  }

  private Snapshot snapshot() {
    Map<Kind, List<HookCounts>> hooks = new EnumMap<>(Kind.class);
    for (Replacement replacement : Replacements.ALL) {
      hooks.computeIfAbsent(replacement.kind, kind -> new ArrayList<>()).add(counts(replacement));
    }
    CopyInstaller callers = copies;
    Census noted = census;
    return new Snapshot(
        profile,
        noLibrary,
        limits.encodeFrom(),
        limits.decodeFrom(),
        limits.encodeWideFrom(),
        limits.decodeWideFrom(),
        hooks,
        callers == null ? List.of() : callers.patterns(),
        callers == null ? Map.of() : callers.sitesByClass(),
        noted == null ? List.of() : noted.texts().rows(),
        noted == null ? List.of() : noted.copies().rows(),
        lastFailure());
  }

  private HookCounts counts(Replacement replacement) {
    Installer hooks = installer;
    Installed installed = hooks == null ? null : hooks.find(replacement);
    String whyOff = choices.whyUnwanted(replacement);
    if (whyOff == null && installed != null) {
      whyOff = installed.whyOff();
    } else if (whyOff == null) {
      whyOff = noLibrary != null ? noLibrary : "the agent has not put it in";
    }
    return HookCounts.of(
        replacement.name, whyOff, installed == null ? new Meter() : installed.meter);
  }
}
