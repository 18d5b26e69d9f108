package dev.oxcopy.bench.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.bench.report.Result.Jit;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Proves from real JIT logs what oxcopy's calls compile to. */
class JitVerdictTest {
  /** Makes small calls, with some big ones from elsewhere if asked, as a real program would. */
  public static final class Calls {
    private static final int[] SMALL = new int[32];
    private static Object result;

    public static void main(String[] args) {
      int[] big = new int[1 << 20];
      int[] other = new int[big.length];
      for (int i = 0; i < 40_000; i++) {
        arraycopy(i & 15);
        copyOf(i & 15);
        copyOfRange(i & 15);
        charAt(i & 1);
        rust(i & 15);
        if (Boolean.parseBoolean(args[0]) && i % 100 == 0) {
          Intrinsics.arraycopy(big, 0, other, 0, big.length);
          result = Intrinsics.copyOf(big, big.length);
        }
      }
    }

    static void arraycopy(int length) {
      Intrinsics.arraycopy(SMALL, 0, SMALL, 16, length);
    }

    static void copyOf(int length) {
      result = Intrinsics.copyOf(SMALL, length);
    }

    static void copyOfRange(int to) {
      result = Intrinsics.copyOfRange(SMALL, 0, to);
    }

    static char charAt(int index) {
      return Intrinsics.charAt("한글", index);
    }

    static void rust(int length) {
      NativeIntrinsics.arraycopy(SMALL, 0, SMALL, 16, length);
    }
  }

  static Stream<Arguments> runs() {
    return Stream.of(System.getenv("OXCOPY_TEST_JDKS").split(File.pathSeparator))
        .flatMap(jdk -> Stream.of(Arguments.of(jdk, false), Arguments.of(jdk, true)));
  }

  @ParameterizedTest
  @MethodSource("runs")
  void smallRoutedCallsCompileToTheJdksIntrinsic(String jdk, boolean bigToo, @TempDir Path folder)
      throws Exception {
    Path log = folder.resolve("jit.xml");
    List<String> command = new ArrayList<>(List.of(Path.of(jdk, "bin", "java").toString()));
    command.addAll(JitVerdict.flags(log));
    command.addAll(List.of("-Xbatch", "--enable-native-access=ALL-UNNAMED", "-cp"));
    command.addAll(List.of(System.getProperty("java.class.path"), Calls.class.getName()));
    command.add(Boolean.toString(bigToo));
    assertThat(new ProcessBuilder(command).inheritIO().start().waitFor()).isZero();

    for (String method : List.of("arraycopy", "copyOf", "copyOfRange", "charAt")) {
      Jit verdict = JitVerdict.read(log, Calls.class, method);
      assertThat(verdict.tier()).as(method).isEqualTo(4);
      assertThat(verdict.intrinsics())
          .as(method)
          .contains(
              method.equals("charAt")
                  ? "java.lang.StringUTF16::getChar"
                  : "java.lang.System::arraycopy");
    }
    Jit rust = JitVerdict.read(log, Calls.class, "rust");
    assertThat(rust.intrinsics()).isEmpty();
    // Critical downcalls came with JDK 22.
    boolean downcalls =
        !Files.readString(Path.of(jdk, "release")).matches("(?s).*JAVA_VERSION=\"(17|21).*");
    assertThat(rust.wrappers())
        .containsExactly(
            downcalls ? Jit.DOWNCALL : "dev.oxcopy.internal.copy.ArrayNatives::arraycopy0");
  }
}
