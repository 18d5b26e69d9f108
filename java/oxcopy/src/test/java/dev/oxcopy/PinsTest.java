package dev.oxcopy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.oxcopy.testing.BesideCollections;
import dev.oxcopy.testing.Fork;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How arrays are reached under each collector, and that the collector loses nothing by it. */
@Tag(Fork.TAG)
class PinsTest {
  private static final int JDK = Runtime.version().feature();

  /** The columns say whether copies are made in place on JDK 17, on 21, and later. */
  @ParameterizedTest
  @CsvSource({
    "-XX:+UseG1GC, true, true, true",
    "-XX:+UseG1GC -XX:-UseCompressedClassPointers -Xshare:off -Xcheck:jni, true, true, true",
    "-XX:+UseG1GC -XX:G1HeapRegionSize=16m -Doxcopy.crossing=jni, false, false, false",
    "-XX:+UseSerialGC, false, true, true",
    "-XX:+UseZGC, true, true, true",
    "-XX:+UseShenandoahGC, false, false, true"
  })
  void noCollectionIsDropped(String flags, boolean on17, boolean on21, boolean later) {
    Fork fork = run(flags, 25);
    assumeTrue(!fork.output().contains("not supported"), "the JDK has the collector");
    boolean inPlace = JDK == 17 ? on17 : JDK == 21 ? on21 : later;
    assertThat(fork.success())
        .containsPattern(
            "(?m)^0 dropped, bytes copied in Rust: ([1-9]\\d+), of them through a buffer: "
                + (inPlace ? "0$" : "\\1$"));
  }

  /** This shows too that the test above can fail. */
  @Test
  @EnabledForJreRange(maxVersion = 20)
  void thoseWhoAskGetPinsAndWhatPinsDo() {
    assertThat(run("-XX:+UseSerialGC -Doxcopy.pins=always", 150).success())
        .matches("[1-9]\\d* dropped, .* through a buffer: 0");
  }

  private static Fork run(String flags, int collections) {
    String all = flags + " -Xmx256m -Doxcopy.copy.nativeFrom=2m";
    return Fork.run(BesideCollections.class, List.of(all.split(" ")), "" + collections);
  }
}
