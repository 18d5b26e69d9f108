package dev.oxcopy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.oxcopy.testing.Isolated;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.function.Executable;

/** Shows which side does the work, and what the native side costs. */
class Utf8RoutingTest {
  private static final String LONG = "한é".repeat(500);

  @Test
  void theForcedRouteSendsEvenOneAsciiCharToRust() throws Throwable {
    assertThat(everyForm(Utf8Route.NATIVE, "a")).doesNotContain(0L);
  }

  @Test
  void longTextGoesToRustAndShortTextDoesNot() throws Throwable {
    assertThat(everyForm(Utf8Route.AUTO, LONG)).doesNotContain(0L);
    assertThat(everyForm(Utf8Route.AUTO, "é".repeat(1000))).doesNotContain(0L);
    assertThat(everyForm(Utf8Route.AUTO, "한é")).containsOnly(0L);
    assertThat(everyForm(Utf8Route.JDK, LONG)).containsOnly(0L);
  }

  @Test
  void asciiInArraysIsOnlyCopied() throws Throwable {
    assumeTrue(NativeIntrinsics.isLatin1("a"), "strings are compact");
    // Longer than the slices in which it is scanned and copied.
    String ascii = "0123456789".repeat(500_000);
    long before = Utf8Route.AUTO.bytesReadInRust();
    Utf8Route.AUTO.checkBothWays(ascii);
    assertThat(Utf8Route.AUTO.bytesReadInRust()).isEqualTo(before);
    ByteBuffer direct = ByteBuffer.allocateDirect(ascii.length());
    Utf8Route.AUTO.call("encode", ascii, direct);
    assertThat(direct.flip()).isEqualTo(ByteBuffer.wrap(ascii.getBytes(UTF_8)));
    Utf8Route.AUTO.checkBothWays(ascii + "é");
    Utf8Route.AUTO.checkBothWays("é" + ascii);
  }

  @Test
  void propertiesMoveTheThresholds() throws Exception {
    Isolated library =
        new Isolated(Map.of("oxcopy.utf8.encodeFrom", "2", "oxcopy.utf8.decodeFrom", "never"));
    Class<?> utf8 = library.twin(Utf8.class);
    long before = (long) library.status("utf8Bytes");
    utf8.getMethod("decode", byte[].class).invoke(null, LONG.getBytes(UTF_8));
    utf8.getMethod("encode", String.class).invoke(null, "한");
    assertThat(library.status("utf8Bytes")).isEqualTo(before);
    utf8.getMethod("encode", String.class).invoke(null, "한글");
    assertThat(library.status("utf8Bytes")).isEqualTo(before + 4);
    assertThat(library.status().toString()).contains("oxcopy.utf8.encodeFrom=2 (set by");
  }

  @Test
  void theStatusSaysWhereLongTextGoes() {
    assertThat(Utf8Route.AUTO.library.status().toString()).contains("long UTF-8: in Rust");
    assertThat(Utf8Route.JDK.library.status().toString())
        .contains("long UTF-8: in the JDK, as oxcopy.route says");
    assertThat(Utf8Route.NO_LIBRARY.library.status().toString())
        .contains("long UTF-8: in the JDK, as there is no native library");
  }

  @Test
  void stringsStayClosedToEveryoneElse() throws Exception {
    assertThat(Oxcopy.status().toString()).contains("long UTF-8: in Rust");
    Field value = String.class.getDeclaredField("value");
    assertThat(value.canAccess("")).isFalse();
    assertThatThrownBy(() -> value.setAccessible(true))
        .isInstanceOf(InaccessibleObjectException.class);
  }

  /** A needed library's name, and each symbol version taken from it, is a string in the file. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void theLibraryNeedsNoCppRuntime() throws Exception {
    String platform = "linux-" + System.getProperty("os.arch").replace("amd64", "x86_64");
    try (InputStream in = Utf8.class.getResourceAsStream("native/" + platform + "/liboxcopy.so")) {
      String binary = new String(in.readAllBytes(), ISO_8859_1);
      List<String> names = List.of("libc.", "libstdc++.so", "libc++.so", "GLIBCXX_3", "CXXABI_1");
      assertThat(names.stream().filter(binary::contains)).containsExactly("libc.");
    }
  }

  /** The bytes that Rust read for each way of calling. */
  private static List<Long> everyForm(Utf8Route route, String s) throws Throwable {
    byte[] utf8 = s.getBytes(UTF_8);
    ByteBuffer direct = ByteBuffer.allocateDirect(utf8.length);
    List<Executable> calls =
        List.of(
            () -> route.call("encode", s),
            () -> route.call("encode", s, 0, s.length()),
            () -> route.call("encode", s, utf8, 0),
            () -> route.call("encode", s, ByteBuffer.wrap(utf8)),
            () -> route.call("encode", s, direct),
            () -> route.call("encodedLength", s),
            () -> route.call("decode", utf8),
            () -> route.call("decode", ByteBuffer.wrap(utf8).asReadOnlyBuffer()),
            () -> route.call("decode", direct.clear()),
            () -> route.call("isValid", utf8),
            () -> route.call("isValid", direct.clear()));
    List<Long> bytes = new ArrayList<>();
    for (Executable call : calls) {
      long before = route.bytesReadInRust();
      call.execute();
      bytes.add(route.bytesReadInRust() - before);
    }
    return bytes;
  }
}
