package dev.oxcopy.bench.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.bench.report.Result.Timing;
import dev.oxcopy.bench.run.Warmup.Tick;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class WarmupTest {
  /** After how many iterations of 50 ms a fork is level, or 0 if it never is. */
  private static int stop(IntToDoubleFunction score, IntToDoubleFunction compilingMillis) {
    List<Double> scores = new ArrayList<>();
    List<Tick> ticks = new ArrayList<>(List.of(new Tick(0, 0)));
    for (int i = 0; i < Warmup.PATIENCE; i++) {
      scores.add(score.applyAsDouble(i));
      ticks.add(
          new Tick(50 * (i + 1), ticks.get(i).compiling() + compilingMillis.applyAsDouble(i)));
      if (Warmup.isLevel(new Timing(1, 4, 5, 50), scores, ticks)) {
        return i + 1;
      }
    }
    return 0;
  }

  @Test
  void codeThatIsCompiledAtOnceStopsEarly() {
    assertThat(stop(i -> i == 0 ? 500 : 10, i -> i == 0 ? 50 : 0)).isEqualTo(10);
  }

  @Test
  void aPlateauIsNotLevelWhileTheJitWorks() {
    assertThat(stop(i -> i < 60 ? 30 : 10, i -> i < 60 ? 45 : 0)).isBetween(80, 90);
  }

  @Test
  void scoresThatKeepImprovingAreNeverLevel() {
    assertThat(stop(i -> 1000 * Math.pow(0.98, i), i -> 0)).isZero();
  }

  @Test
  void aForkDoesNotStopAsABurstOfNoiseBegins() {
    assertThat(stop(i -> i >= 6 && i < 10 ? 20 : 10, i -> 0)).isGreaterThanOrEqualTo(13);
  }
}
