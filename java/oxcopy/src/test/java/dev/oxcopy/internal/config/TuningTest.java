package dev.oxcopy.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The defaults on machines of every kind. */
class TuningTest {
  private static final int MIB = 1 << 20;

  @Test
  void threadsNeverExceedTheProcessors() {
    Properties properties = new Properties();
    properties.setProperty("oxcopy.threads", "8");
    assertThat(new Tuning(new Settings(properties), new Machine(21, 3, 0, List.of())).threads)
        .isEqualTo(3);
    assertThat(
            new Tuning(new Settings(new Properties()), new Machine(21, 64, 0, List.of())).threads)
        .isEqualTo(4);
  }

  @Test
  void streamingStartsWhereTheCacheEnds() {
    for (long cache : new long[] {8 * MIB, 96 * MIB}) {
      Tuning tuning =
          new Tuning(new Settings(new Properties()), new Machine(21, 1, cache, List.of()));
      assertThat(tuning.get(Threshold.STREAM_FROM)).isBetween(cache / 4, cache);
      assertThat(tuning.get(Threshold.NATIVE_FROM)).isEqualTo(tuning.get(Threshold.STREAM_FROM));
    }
  }

  @Test
  void withNoWorkerOnlyAStreamedCopyGoesToRust() {
    Machine machine = new Machine(25, 8, 32 * MIB, List.of("avx512bw"));
    Tuning tuning = new Tuning(new Settings(new Properties()), machine);
    assertThat(tuning.get(Threshold.NATIVE_FROM)).isEqualTo(2 * MIB);
    assertThat(tuning.aloneFrom()).isEqualTo(16 * MIB);
  }

  @ParameterizedTest
  @CsvSource({
    "17, avx512bw erms, 32m",
    "25, erms, 32m",
    "17, avx2, never",
    "25, avx512bw erms, never"
  })
  void copyOfFollowsTheJdkAndTheCpu(int jdk, String cpu, String copyOfFrom) {
    Machine machine = new Machine(jdk, 8, 32 * MIB, List.of(cpu.split(" ")));
    Tuning tuning = new Tuning(new Settings(new Properties()), machine);
    assertThat(Settings.formatSize(tuning.get(Threshold.COPY_OF_FROM))).isEqualTo(copyOfFrom);
  }
}
