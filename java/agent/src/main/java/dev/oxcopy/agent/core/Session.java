package dev.oxcopy.agent.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.Oxcopy;
import dev.oxcopy.agent.Engine;
import dev.oxcopy.agent.Options;
import dev.oxcopy.agent.Stderr;
import dev.oxcopy.agent.core.report.HookCounts;
import dev.oxcopy.agent.core.report.JmxWatch;
import dev.oxcopy.agent.core.report.Report;
import dev.oxcopy.agent.core.report.Snapshot;
import dev.oxcopy.agent.core.rewrite.Hook;
import dev.oxcopy.agent.core.work.Copier;
import dev.oxcopy.agent.core.work.CopyCensus;
import dev.oxcopy.agent.core.work.TextCensus;
import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.copy.CopyRouter;
import dev.oxcopy.internal.load.Library;
import dev.oxcopy.internal.utf8.Offload;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Files;
import java.util.ArrayList;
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
  private final Switchboard board = new Switchboard();
  private final TextInstaller text = new TextInstaller();
  private final Set<File> reports = new CopyOnWriteArraySet<>();

  /** Null unless this is a profile. */
  private final @Nullable TextCensus textCensus;

  // The start-up threads write these, one after another. Reports read them at any time.
  private volatile boolean started;
  private volatile Limits limits = Limits.TYPICAL;
  private volatile @Nullable String noLibrary = "the agent is still starting";
  private volatile @Nullable BootClasses boot;
  private volatile @Nullable CopyInstaller copies;
  private volatile @Nullable CopyCensus copyCensus;

  /** {@code noExit} holds off the JVM's exit. */
  public Session(Instrumentation instrumentation, Lock noExit, boolean profile) {
    this.instrumentation = instrumentation;
    this.noExit = noExit;
    textCensus = profile ? new TextCensus() : null;
  }

  @Override
  public void apply(Options options) {
    reports.addAll(options.reports());
    boolean profile = textCensus != null;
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
      boolean everywhere = first && profile && options.copies().isEmpty();
      List<String> patterns = everywhere ? List.of("*") : options.copies();
      BootClasses defined = boot;
      if (defined != null && !patterns.isEmpty()) {
        replaceCopies(defined, patterns);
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
    } else if (textCensus == null) {
      Stderr.say("the JDK's own code runs, because " + noLibrary.replaceAll("\\R", " "));
      return;
    }
    BootClasses defined = new BootClasses(instrumentation, board);
    boot = defined;
    holdingOffExit(() -> instrumentation.addTransformer(text, true));
    retransform(text.targets(), (type, cause) -> {});
    text.switchOn(defined, board, limits, textCensus);
  }

  /**
   * Gives why Rust can't be used, or null. {@code Oxcopy.status()} would tell too, but it looks up
   * the collector: see {@link #linkCopier}.
   */
  private static @Nullable String startLibrary() {
    if (!Library.AVAILABLE) {
      return Library.outcome().reason();
    }
    return Settings.CURRENT.route() == Settings.Route.JDK
        ? "oxcopy.route is set to jdk"
        : Offload.start();
  }

  /**
   * Loads and links what the copier will need. The library's first big copy looks up the collector,
   * and before JDK 24 that makes the JDK read its security properties, whose file the application
   * may yet choose. So there the trial is too small to count as big, and the library does the rest
   * at the application's first big copy that finds stack and heap to spare.
   */
  private void linkCopier() {
    Copier trial = new Copier(newCopyCensus());
    if (textCensus != null || Runtime.version().feature() >= 24) {
      long[] sample = new long[Copier.BIG_BYTES / Long.BYTES];
      trial.arraycopy(sample, 0, trial.copyOfRange(sample, 0, sample.length), 0, sample.length);
    } else {
      byte[] sample = new byte[Math.max(CopyRouter.SMALL, 1)];
      Intrinsics.arraycopy(
          sample, 0, Intrinsics.copyOfRange(sample, 0, sample.length), 0, sample.length);
      Headroom.isEnough();
    }
  }

  private void replaceCopies(BootClasses defined, List<String> patterns)
      throws IOException, ReflectiveOperationException, AnalyzerException {
    if (copies == null) {
      linkCopier();
      copyCensus = newCopyCensus();
      board.copier = new Copier(copyCensus);
      defined.setCopyThreshold(Copier.BIG_BYTES / Long.BYTES);
      CopyInstaller installer = new CopyInstaller();
      holdingOffExit(() -> instrumentation.addTransformer(installer, true));
      copies = installer;
    }
    CopyInstaller installer = copies;
    retransform(
        installer.add(patterns, instrumentation),
        (type, cause) -> installer.refused(type.getName(), cause));
  }

  private @Nullable CopyCensus newCopyCensus() {
    return textCensus == null ? null : new CopyCensus(limits.arraycopyFrom(), limits.copyOfFrom());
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
      board.trouble.tell(failure);
    }
    if (reports.isEmpty() && textCensus == null) {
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
    List<HookCounts> hooks = new ArrayList<>();
    for (Hook hook : Hook.values()) {
      String whyOff = boot == null && noLibrary != null ? noLibrary : text.whyOff(hook);
      hooks.add(HookCounts.of(hook.label, whyOff, text.meter(hook)));
    }
    List<HookCounts> copyHooks = new ArrayList<>();
    Copier copier = board.copier;
    if (copier != null) {
      copyHooks.add(HookCounts.of("System.arraycopy", null, copier.arraycopies()));
      copyHooks.add(HookCounts.of("Arrays.copyOf", null, copier.newArrays()));
    }
    CopyInstaller installer = copies;
    CopyCensus sites = copyCensus;
    return new Snapshot(
        textCensus != null,
        noLibrary,
        limits.encodeFrom(),
        limits.decodeFrom(),
        limits.encodeWideFrom(),
        limits.decodeWideFrom(),
        hooks,
        copyHooks,
        installer == null ? List.of() : installer.patterns(),
        installer == null ? Map.of() : installer.sitesByClass(),
        textCensus == null ? List.of() : textCensus.rows(),
        sites == null ? List.of() : sites.rows(),
        lastFailure());
  }
}
