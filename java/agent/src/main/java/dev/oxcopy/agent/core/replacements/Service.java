package dev.oxcopy.agent.core.replacements;

import dev.oxcopy.agent.Loading;
import dev.oxcopy.agent.core.report.Census;
import dev.oxcopy.agent.core.report.Kind;
import dev.oxcopy.agent.core.report.Meter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a worker needs besides its call: whether to take it, and where to count it. */
public final class Service {
  /**
   * Marks a thread that is in the JDK's code on a profiler's behalf, and so meets the hook again.
   */
  public static final class Visit {
    /** The profiler clears this itself: with the stack full, a call to do so could fail. */
    public boolean active;
  }

  private static final Object EVERYONE = new Object();

  /** Shared, as the JDK may do one hook's work through another's method. */
  private static final ThreadLocal<Visit> VISITS = new ThreadLocal<>();

  /** Counts what no report shows. */
  private static final Meter UNREAD = new Meter();

  public final Kind kind;
  public final Limits limits;

  /** {@link #EVERYONE}, the one thread that is testing, or null. */
  private volatile @Nullable Object admitted;

  private volatile Meter meter = UNREAD;
  private volatile @Nullable Census census;

  public Service(Kind kind, Limits limits) {
    this.kind = kind;
    this.limits = limits;
  }

  /** Serves the current thread alone, and not while it is loading a class that the worker needs. */
  public void openForTest(Meter testMeter, @Nullable Census testCensus) {
    admit(Thread.currentThread(), testMeter, testCensus);
  }

  /** The census is null unless this is a profile. */
  public void open(Meter liveMeter, @Nullable Census liveCensus) {
    admit(EVERYONE, liveMeter, liveCensus);
  }

  /** Opens it again after {@link #close}, as it was. */
  public void resume() {
    admitted = EVERYONE;
  }

  public void close() {
    admitted = null;
  }

  /** Whether to take a call on the current thread. */
  public boolean isOpen() {
    Object who = admitted;
    return who == EVERYONE || (who == Thread.currentThread() && !Loading.isUnderWay());
  }

  public boolean isTesting() {
    return admitted instanceof Thread;
  }

  public Meter meter() {
    return meter;
  }

  /** For a profiler, which sees every call but reports only those that Rust would take. */
  public Meter meterIf(boolean taken) {
    return taken ? meter : UNREAD;
  }

  /** Only a profiler may ask. */
  public Census census() {
    return Objects.requireNonNull(census);
  }

  /** For a profiler that calls the hooked method. Null means that it must decline. */
  public @Nullable Visit visit() {
    if (!isOpen()) {
      return null;
    }
    Visit visit = VISITS.get();
    if (visit == null) {
      visit = new Visit();
      VISITS.set(visit);
    } else if (visit.active) {
      return null;
    }
    visit.active = true;
    return visit;
  }

  private void admit(Object who, Meter newMeter, @Nullable Census newCensus) {
    meter = newMeter;
    census = newCensus;
    admitted = who;
  }
}
