package dev.oxcopy.agent.core.profile;

import dev.oxcopy.agent.core.profile.Timeline.Point;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * What the replacements would save. It goes by the second half of the run's CPU time, so that
 * neither start-up nor cold code counts. The parts of that half show how steady the saving is.
 */
public final class Estimate {
  /** With less CPU time than this, the second half is still start-up. */
  public static final long LEAST_NANOS = 2_000_000_000L;

  private static final int PARTS = 4;

  // What timing single calls can't see, as in caches and in inlining: of the saving, and of all.
  private static final double RELATIVE_ERROR = 0.1;
  private static final double ABSOLUTE_ERROR = 0.01;

  /** Keeps a speed finite. */
  private static final double MOST_SAVED = 0.95;

  /** The whole program's speed beside no agent. */
  public record Speed(double low, double likely, double high) {}

  /**
   * One replacement. The shares are of the program's CPU time with no agent.
   *
   * @param compared false if too few calls were timed. It is then taken to save nothing.
   */
  public record Share(double jdk, double rust, boolean compared) {
    public double saved() {
      return jdk - rust;
    }
  }

  /** The points that bound the parts. */
  private final List<Point> marks = new ArrayList<>();

  private final Point first;
  private final Point middle;
  private final Point last;

  public Estimate(Timeline timeline) {
    this(timeline.points());
  }

  Estimate(List<Point> points) {
    first = points.get(0);
    last = points.get(points.size() - 1);
    for (int part = 0; part <= PARTS; part++) {
      long most = last.cpuNanos() * (PARTS + part) / (2 * PARTS);
      marks.add(points.stream().filter(p -> p.cpuNanos() <= most).reduce(first, (a, b) -> b));
    }
    middle = marks.get(0);
  }

  public long cpuNanos() {
    return last.cpuNanos();
  }

  /** Each replacement's share of the second half. */
  public List<Share> steady() {
    return shares(middle, last);
  }

  /** The same for the first half. */
  public List<Share> early() {
    return shares(first, middle);
  }

  /** With the replacements of these indexes. */
  public Speed speed(Collection<Integer> chosen) {
    double saved = saved(steady(), chosen);
    double squares = 0;
    for (int part = 0; part < PARTS; part++) {
      squares += Math.pow(saved(shares(marks.get(part), marks.get(part + 1)), chosen) - saved, 2);
    }
    double standardError = Math.sqrt(squares / (PARTS - 1) / PARTS);
    double error = 2 * standardError + RELATIVE_ERROR * Math.abs(saved) + ABSOLUTE_ERROR;
    return new Speed(speedIf(saved - error), speedIf(saved), speedIf(saved + error));
  }

  private static double speedIf(double saved) {
    return 1 / (1 - Math.min(saved, MOST_SAVED));
  }

  private static double saved(List<Share> shares, Collection<Integer> chosen) {
    return chosen.stream().map(shares::get).mapToDouble(Share::saved).sum();
  }

  private List<Share> shares(Point from, Point to) {
    double withNoAgent = (double) (to.cpuNanos() - from.cpuNanos());
    List<Share> nanos = new ArrayList<>();
    for (int i = 0; i < last.totals().size(); i++) {
      Totals span = between(from, to, i);
      // Costs come from the narrowest span that has enough samples.
      Totals costs = span.compares() ? span : between(middle, last, i);
      costs = costs.compares() ? costs : between(first, last, i);
      double jdk = costs.jdk().cost();
      double rust = costs.compares() ? costs.rust().cost() : jdk;
      nanos.add(new Share(span.work() * jdk, span.work() * rust, costs.compares()));
      withNoAgent += span.rust().work() * (jdk - rust) - (double) span.wastedNanos();
    }
    double whole = Math.max(Math.max(withNoAgent, 1), nanos.stream().mapToDouble(Share::jdk).sum());
    return nanos.stream()
        .map(each -> new Share(each.jdk / whole, each.rust / whole, each.compared))
        .toList();
  }

  private static Totals between(Point from, Point to, int index) {
    return to.totals().get(index).since(from.totals().get(index));
  }
}
