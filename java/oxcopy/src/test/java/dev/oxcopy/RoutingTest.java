package dev.oxcopy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.testing.Isolated;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which side {@code Intrinsics} picks, seen by the bytes that Rust counts. */
class RoutingTest {
  private static final boolean HAS_DOWNCALLS = Runtime.version().feature() >= 22;
  private static final int MIB = 1 << 20;

  @ParameterizedTest
  @CsvSource({"auto, 1, false", "auto, 2, true", "native, 1, true", "jdk, 8, false"})
  void theThresholdAndTheRouteDecide(String route, int mebibytes, boolean inRust) throws Exception {
    Isolated oxcopy =
        new Isolated(
            Map.of(
                "oxcopy.route",
                route,
                "oxcopy.pins",
                "always",
                "oxcopy.copy.nativeFrom",
                "2m",
                "oxcopy.copy.copyOfFrom",
                "2m"));
    boolean inPlace = !oxcopy.status().toString().contains("-Xcheck:jni turns pins into copies");
    boolean expected = inRust && (route.equals("native") || inPlace);
    int bytes = mebibytes * MIB;
    Class<?> intrinsics = oxcopy.twin(Intrinsics.class);
    byte[] array = new byte[bytes];
    char[] chars = new char[bytes / 2];
    String text = "한".repeat(chars.length);
    new Subject(route, intrinsics).arraycopy(array, 0, new byte[bytes], 0, bytes);
    assertThat(oxcopy.copiedBytes()).isEqualTo(expected ? bytes : 0);
    intrinsics
        .getMethod("getChars", String.class, int.class, int.class, char[].class, int.class)
        .invoke(null, text, 0, chars.length, chars, 0);
    assertThat(oxcopy.copiedBytes()).isEqualTo(expected ? 2L * bytes : 0);
    intrinsics.getMethod("copyOf", byte[].class, int.class).invoke(null, array, bytes);
    assertThat(oxcopy.copiedBytes()).isEqualTo(expected ? 3L * bytes : 0);
  }

  @ParameterizedTest
  @CsvSource({"native, true", "auto, false"})
  void onlyAForcedRouteSendsSmallCallsToRust(String route, boolean inRust) {
    Class<?> intrinsics = new Isolated(Map.of("oxcopy.route", route)).twin(Intrinsics.class);
    Throwable thrown =
        new Subject(route, intrinsics).arraycopy(new int[1], 0, new int[1], 0, 2).thrown();
    assertThat(thrown.getStackTrace()[0].getClassName())
        .isEqualTo(inRust ? "dev.oxcopy.internal.copy.ArrayNatives" : "java.lang.System");
  }

  /** The arrays are too small for G1 to leave in place. */
  @ParameterizedTest
  @ValueSource(strings = {"auto", "jni"})
  void withNoPinOnlyADowncallReachesRust(String crossing) {
    Isolated oxcopy =
        new Isolated(
            Map.of(
                "oxcopy.crossing",
                crossing,
                "oxcopy.pins",
                "never",
                "oxcopy.copy.nativeFrom",
                "64k"));
    boolean critical = HAS_DOWNCALLS && crossing.equals("auto");
    boolean trivial = Runtime.version().feature() == 21 && crossing.equals("auto");
    assertThat(oxcopy.status("crossing")).isEqualTo(Optional.of(critical ? "downcall" : "jni"));
    assertThat(oxcopy.status().toString()).doesNotContain("pinned");
    Subject intrinsics = new Subject("", oxcopy.twin(Intrinsics.class));
    int size = MIB / 4;
    intrinsics.arraycopy(new byte[size], 0, new byte[size], 0, size);
    // No critical downcall takes these, and they are not pinned instead.
    intrinsics.arraycopy(new boolean[size], 0, new boolean[size], 0, size);
    assertThat(oxcopy.copiedBytes()).isEqualTo(critical ? size : trivial ? 2 * size : 0);
  }

  @Test
  void theStatusShowsEachValueWithItsReason() {
    Isolated oxcopy =
        new Isolated(
            Map.of(
                "oxcopy.threads",
                "1",
                "oxcopy.copy.streamFrom",
                "3072K",
                "oxcopy.kernel",
                "portable"));
    assertThat(oxcopy.status().toString())
        .contains(
            "kernel portable",
            "oxcopy.threads=1 (set by the property)",
            "oxcopy.copy.streamFrom=3m (set by the property)")
        .containsPattern("oxcopy.copy.nativeFrom=\\d+[km] \\(.*cache.*\\)");
  }

  @ParameterizedTest
  @CsvSource({
    "oxcopy.route, fast, 'auto, native, jdk'",
    "oxcopy.crossing, ffm, 'auto, jni'",
    "oxcopy.pins, off, 'auto, never, always'",
    "oxcopy.kernel, mmx, portable",
    "oxcopy.threads, 0, from 1 to 64",
    "oxcopy.threads, many, from 1 to 64",
    "oxcopy.copy.slice, 100, from 1k to 1g",
    "oxcopy.copy.nativeFrom, -1, never",
    "oxcopy.copy.shareFrom, 99999999999999999999, never",
    "oxcopy.library, /no/such/file, the path of",
    "oxcopy.tmpdir, /no/such/folder, writable"
  })
  void aBadValueIsNamedAndTheRoutedClassFallsBack(String property, String value, String choices) {
    Isolated oxcopy = new Isolated(Map.of(property, value));
    assertThat(oxcopy.status("isNativeAvailable")).isEqualTo(false);
    assertThat(oxcopy.status().toString()).contains(property, value, choices);
    long[] big = new long[MIB];
    big[0] = 7;
    assertThat(
            new Subject("", oxcopy.twin(Intrinsics.class))
                .arraycopy(big, 0, big, 1, MIB - 1)
                .thrown())
        .isNull();
    assertThat(big[1]).isEqualTo(7);
    for (int call = 0; call < 2; call++) {
      assertThat(
              new Subject("", oxcopy.twin(NativeIntrinsics.class))
                  .arraycopy(big, 0, big, 0, 1)
                  .thrown())
          .isInstanceOf(UnsatisfiedLinkError.class)
          .hasMessageContainingAll(property, choices);
    }
  }
}
