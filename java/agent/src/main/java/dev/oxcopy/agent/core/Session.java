package dev.oxcopy.agent.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.agent.Engine;
import dev.oxcopy.agent.Options;
import dev.oxcopy.agent.Stderr;
import dev.oxcopy.agent.core.profile.Estimate;
import dev.oxcopy.agent.core.profile.Timeline;
import dev.oxcopy.agent.core.replacements.Replacement;
import dev.oxcopy.agent.core.replacements.Replacements;
import dev.oxcopy.agent.core.report.Advice;
import dev.oxcopy.agent.core.report.HookCounts;
import dev.oxcopy.agent.core.report.JmxWatch;
import dev.oxcopy.agent.core.report.Meter;
import dev.oxcopy.agent.core.report.Report;
import dev.oxcopy.agent.core.report.Snapshot;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.load.Library;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** The agent in one JVM, from the first flag to the last report. */
public final class Session implements Engine, Supplier<Snapshot> {
  private final Instrumentation instrumentation;
  private final boolean profile;
  private final Choices choices;
  private final Trouble trouble = new Trouble();
  private final Set<File> reports = new LinkedHashSet<>();

  private boolean started;
  private boolean training;

  // The flags write these, one after another. Reports read them at any time.
  private volatile String whyNothing = "the agent has not started";
  private volatile @Nullable String noLibrary = "the library did not load";
  private volatile @Nullable BootClasses boot;
  private volatile @Nullable Installer installer;
  private volatile @Nullable CopyInstaller copies;

  /** Null unless this is a profile. */
  private volatile @Nullable Timeline timeline;

  public Session(Instrumentation instrumentation, boolean profile) {
    this.instrumentation = instrumentation;
    this.profile = profile;
    choices = new Choices(profile);
  }

  @Override
  public void apply(Options options, boolean attached) {
    boolean first = !started;
    started = true;
    if (first && Training.isUnderWay(instrumentation)) {
      training = true;
      Stderr.say("the JDK's own code runs, because this JVM is making a cache of its classes.");
    }
    if (training) {
      return;
    }
    reports.addAll(options.reports());
    choices.add(options);
    if (options.profile() != profile) {
      Stderr.say(
          profile
              ? "an earlier flag began a profile, so this one adds to that."
              : "no profile is taken, as an earlier flag has switched the hooks on.");
    }
    try {
      if (first) {
        start(options.has("wait") && !attached);
      } else if (installer != null) {
        place(installer);
      }
      Installer hooks = installer;
      if (hooks != null) {
        hooks.switchOn(wanted(), attached || options.has("wait"));
        replaceCopies(hooks, options.copies(), first && profile && options.copies().isEmpty());
      }
      if (first && hooks != null && profile) {
        timeline.start();
      }
    } catch (IOException | ReflectiveOperationException | AnalyzerException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The library loads on another thread, while this one rewrites the JDK's classes. */
  private void start(boolean linksEarly) throws IOException, ReflectiveOperationException {
    Linker linker = new Linker();
    linker.thread.start();
    linker.submit(new Preparation(linksEarly));
    Installer hooks;
    List<Class<?>> rewritten;
    try {
      boot = new BootClasses(instrumentation, trouble);
      Module management = ModuleLayer.boot().findModule("java.management").orElse(null);
      if (profile && management != null) {
        Insides.open(instrumentation, management, Timeline.INSIDES);
        timeline = new Timeline(Replacements.ALL.size());
        boot.connectProfile();
      }
      hooks = new Installer(boot, linker, timeline);
      instrumentation.addTransformer(hooks, true);
      rewritten = place(hooks);
    } finally {
      linker.awaitAll();
    }
    if (noLibrary != null || (profile && timeline == null)) {
      whyNothing = noLibrary != null ? noLibrary : "a profile needs the module java.management";
      Stderr.say("the JDK's own code runs, because " + whyNothing.replaceAll("\\R", " "));
      instrumentation.removeTransformer(hooks);
      retransform(rewritten, hooks);
    } else {
      installer = hooks;
    }
  }

  private final class Preparation implements Runnable {
    private final boolean linksEarly;

    Preparation(boolean linksEarly) {
      this.linksEarly = linksEarly;
    }

    @Override
    public void run() {
      try {
        if (!linksEarly) {
          Settings.current().keepTextOnJni();
        }
        // Oxcopy.status() would tell too, but it sets up parts that the agent has no use for.
        String why = Library.isAvailable() ? null : Library.outcome().reason();
        if (why == null && Settings.current().route() == Settings.Route.JDK) {
          why = "oxcopy.route is set to jdk";
        }
        Linker.prepare();
        JmxWatch.install(instrumentation, Session.this);
        noLibrary = why;
      } catch (RuntimeException | Error e) {
        noLibrary = "the agent could not start: " + e;
      }
    }
  }

  private List<Replacement> wanted() {
    List<Replacement> wanted = new ArrayList<>();
    for (Replacement replacement : Replacements.ALL) {
      if (choices.whyUnwanted(replacement) == null) {
        wanted.add(replacement);
      }
    }
    return wanted;
  }

  /** Puts in the hooks that the flags now ask for. Returns the classes that it has rewritten. */
  private List<Class<?>> place(Installer hooks) throws IOException, ReflectiveOperationException {
    List<Class<?>> owners = hooks.add(wanted());
    retransform(owners, hooks);
    return owners;
  }

  /** With {@code survey}, takes the classes in which a profile looks for big copies. */
  private void replaceCopies(Installer hooks, List<String> patterns, boolean survey)
      throws IOException, AnalyzerException {
    Map<String, String> calls = hooks.hooksByCall();
    if ((patterns.isEmpty() && !survey) || calls.isEmpty()) {
      return;
    }
    if (copies == null) {
      CopyInstaller created = new CopyInstaller(calls, survey);
      instrumentation.addTransformer(created, true);
      copies = created;
    }
    retransform(copies.add(patterns, instrumentation), copies);
  }

  /** The JVM refuses a whole batch for one class, so a refused batch is halved and tried again. */
  private void retransform(List<Class<?>> classes, Transformer transformer) {
    try {
      instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      if (classes.size() > 1) {
        retransform(classes.subList(0, classes.size() / 2), transformer);
        retransform(classes.subList(classes.size() / 2, classes.size()), transformer);
      } else if (!classes.isEmpty()) {
        transformer.refused(classes.get(0), e);
      }
    }
  }

  @Override
  public void finish() {
    Throwable failure = lastFailure();
    if (failure != null) {
      trouble.accept(failure);
    }
    try {
      if (!training && (profile || !reports.isEmpty())) {
        write(Report.of(get()).getBytes(UTF_8));
      }
    } catch (RuntimeException | Error e) {
      Stderr.say("the report could not be made: " + e);
    }
  }

  private void write(byte[] report) {
    if (reports.isEmpty()) {
      Stderr.write(report);
    }
    for (File file : reports) {
      try (OutputStream out = new FileOutputStream(file)) {
        out.write(report);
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

  @Override
  public Snapshot get() {
    List<HookCounts> hooks = new ArrayList<>();
    Map<String, String> thresholds = new HashMap<>();
    for (Replacement replacement : Replacements.ALL) {
      Installed installed = installer == null ? null : installer.find(replacement);
      String whyOff = choices.whyUnwanted(replacement);
      if (whyOff == null) {
        whyOff = installed != null ? installed.whyOff() : whyNothing;
      }
      boolean idle = installed != null && installed.isIdle();
      Meter meter = installed == null ? new Meter() : installed.meter;
      hooks.add(HookCounts.of(replacement.name, whyOff, idle, meter));
      if (whyOff == null && !installed.thresholds().isEmpty()) {
        thresholds.put(replacement.name, installed.thresholds());
      }
    }
    CopyInstaller callers = copies;
    return new Snapshot(
        profile ? advice() : null,
        hooks,
        thresholds,
        callers == null ? List.of() : callers.patterns(),
        callers == null ? Map.of() : callers.sitesByClass(),
        lastFailure());
  }

  private String advice() {
    if (installer == null) {
      return "No verdict, as Rust could not be timed.\n";
    }
    List<Advice.Choice> all = new ArrayList<>();
    for (Replacement each : Replacements.ALL) {
      all.add(new Advice.Choice(each.name, each.option() == null, each.advisedOptions()));
    }
    return Advice.of(new Estimate(timeline), all);
  }
}
