package dev.oxcopy.agent.core.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.agent.core.profile.Timeline.Point;
import dev.oxcopy.agent.core.report.Advice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** The verdicts on made-up runs, whose true gain is known. */
class AdviceTest {
  private static final double MILLI = 1e6;
  private static final Totals NONE = Totals.NONE;
  private static final List<Advice.Choice> CHOICES =
      List.of(
          new Advice.Choice("new String", true, List.of()),
          new Advice.Choice("Deflater", false, List.of("deflate")));

  /** A stretch of a run: the CPU time outside the two replacements, and what each of them did. */
  private record Step(double otherMillis, Totals text, Totals zip) {}

  @Test
  void aSteadySavingIsTheGainOfTheWholeProgram() {
    // With no agent a step takes 100 ms. The text saves 30 of them, and deflating 20.
    assertThat(advice(80, i -> new Step(20, split(40, 10, 50), twinned(40, 20))).lines())
        .satisfies(lines -> assertThat(lines.get(0)).startsWith("Expected gain: 1.79x to 2.27x"))
        .anyMatch(line -> line.endsWith("most likely 2.00x."))
        .anyMatch(line -> line.endsWith("-javaagent:oxcopy-agent.jar=deflate"))
        .anyMatch(line -> line.matches("  With no option. Expected gain: .* likely 1.43x."))
        .anyMatch(line -> line.matches("  new String +40.0% +10.0% +30.0%"));
  }

  @Test
  void workAtStartUpIsNoGainHoweverLongItTook() {
    assertThat(advice(80, i -> new Step(100, i == 0 ? split(385, 8, 50) : NONE, NONE)))
        .startsWith("No gain")
        .doesNotContain("Use:")
        .contains("new String had work only in the first half");
  }

  @Test
  void aBigShareThatRustDoesNoFasterIsNoGain() {
    assertThat(advice(80, i -> new Step(20, NONE, twinned(80, 80))))
        .startsWith("No gain")
        .doesNotContain("=deflate");
  }

  @Test
  void aReplacementThatLosesIsLeftOut() {
    assertThat(advice(80, i -> new Step(30, split(10, 20, 50), twinned(60, 30))))
        .contains("=without=newString,deflate\n");
  }

  @Test
  void tooLittleEvidenceGivesNoVerdict() {
    assertThat(advice(20, i -> new Step(20, split(80, 10, 50), NONE)))
        .startsWith("No verdict: the program used 1.3 s");
    assertThat(advice(80, i -> new Step(100, i == 70 ? split(900, 9, 50) : NONE, NONE)))
        .startsWith("No verdict, as the work was too uneven");
    assertThat(advice(80, i -> new Step(100, i == 70 ? split(900, 9, 2) : NONE, NONE)))
        .startsWith("No verdict, as too few calls were timed");
  }

  /** Work that would take so long on either side, and of which each side did half. */
  private static Totals split(double jdkMillis, double rustMillis, int samples) {
    return new Totals(
        new Totals.Side(jdkMillis, samples, jdkMillis, jdkMillis * MILLI / 2),
        new Totals.Side(jdkMillis, samples, jdkMillis, rustMillis * MILLI / 2),
        0);
  }

  /** Work that the JDK did, and of which a twin repeated a tenth. */
  private static Totals twinned(double jdkMillis, double rustMillis) {
    Comparison comparison = new Comparison(0);
    comparison.addJdk((long) (jdkMillis * MILLI));
    comparison.addTwin((long) (jdkMillis * MILLI / 10), (long) (rustMillis * MILLI / 10));
    return comparison.totals();
  }

  private static String advice(int steps, IntFunction<Step> run) {
    List<Point> points = new ArrayList<>(List.of(new Point(0, List.of(NONE, NONE))));
    for (int i = 0; i < steps; i++) {
      Step step = run.apply(i);
      Point last = points.get(i);
      double nanos = step.otherMillis * MILLI + nanos(step.text) + nanos(step.zip);
      List<Totals> totals =
          List.of(sum(last.totals().get(0), step.text), sum(last.totals().get(1), step.zip));
      points.add(new Point(last.cpuNanos() + Math.round(nanos), totals));
    }
    return Advice.of(new Estimate(points), CHOICES);
  }

  private static double nanos(Totals totals) {
    return totals.jdk().work() * totals.jdk().cost()
        + totals.rust().work() * totals.rust().cost()
        + (double) totals.wastedNanos();
  }

  private static Totals sum(Totals one, Totals other) {
    return new Totals(
        one.jdk().plus(other.jdk(), 1),
        one.rust().plus(other.rust(), 1),
        one.wastedNanos() + other.wastedNanos());
  }
}
