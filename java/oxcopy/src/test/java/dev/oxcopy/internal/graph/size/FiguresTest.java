package dev.oxcopy.internal.graph.size;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FiguresTest {
  @ParameterizedTest
  @ValueSource(longs = {0, 7, 999, -999, 1000, -1000, -100_000, Long.MAX_VALUE, Long.MIN_VALUE})
  void numbersAreWrittenAsTheJdkWouldWriteThem(long number) {
    assertThat(Figures.padded(Figures.grouped(number), 11))
        .isEqualTo(String.format(Locale.ROOT, "%,11d", number));
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1, 2, 999, 1500, 2999, 3000})
  void soAreShares(long part) {
    assertThat(Figures.percent(part, 3000))
        .isEqualTo(String.format(Locale.ROOT, "%.1f%%", part / 30.0));
  }
}
