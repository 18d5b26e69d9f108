package dev.oxcopy.bench.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.bench.report.Result.Timing;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WarmupTest {
  private static boolean isLevel(IntToDoubleFunction score, double compiling) {
    return Warmup.isLevel(
        new Timing(1, 4, 5, 50),
        IntStream.range(0, 9).mapToDouble(score).boxed().toList(),
        compiling);
  }

  @Test
  void scoresThatOnlyScatterAreLevel() {
    assertThat(isLevel(i -> 10 + i % 3, 0.05)).isTrue();
  }

  @Test
  void aPlateauIsNotLevelWhileTheJitWorks() {
    assertThat(isLevel(i -> 30, 0.2)).isFalse();
  }

  @Test
  void scoresThatKeepImprovingAreNotLevel() {
    assertThat(isLevel(i -> 1000 * Math.pow(0.98, i), 0)).isFalse();
    assertThat(isLevel(i -> i < 5 ? 11 : 10, 0)).isFalse();
  }

  @Test
  void aForkIsNotLevelAsABurstOfNoiseBegins() {
    assertThat(isLevel(i -> i >= 6 ? 20 : 10, 0)).isFalse();
  }
}
