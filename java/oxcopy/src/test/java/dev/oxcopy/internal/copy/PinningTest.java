package dev.oxcopy.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.internal.config.Machine;
import dev.oxcopy.internal.config.Settings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where a copy that crosses by JNI may pin. */
class PinningTest {
  @ParameterizedTest
  @CsvSource({
    "17, G1, GUARDED",
    "21, G1, GUARDED",
    "22, G1, SPLITS_HEAP",
    "17, SHENANDOAH, SPLITS_HEAP",
    "17, ZGC, FREE",
    "17, SERIAL, GUARDED",
    "21, SERIAL, STALLS_CODE_CACHE",
    "24, PARALLEL, STALLS_CODE_CACHE",
    "25, PARALLEL, FREE",
    "25, OTHER, UNKNOWN_COLLECTOR",
    "17, UNKNOWN, UNKNOWN_COLLECTOR"
  })
  void followsTheJdkAndTheCollector(int jdk, Machine.Collector collector, Pinning expected) {
    Machine machine = new Machine(jdk, collector, 2, 0, List.of());
    assertThat(Pinning.of(new Settings(name -> null), machine, true)).isEqualTo(expected);
    assertThat(Pinning.of(new Settings(name -> null), machine, false).allowsPins()).isFalse();
    assertThat(
            Pinning.of(new Settings(Map.of("oxcopy.pins", "never")::get), machine, true)
                .allowsPins())
        .isFalse();
  }
}
