package dev.oxcopy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.internal.utf8.JdkTranscoder;
import dev.oxcopy.testing.Fork;
import dev.oxcopy.testing.Images;
import dev.oxcopy.testing.Isolated;
import dev.oxcopy.testing.Outcome;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs a JVM of its own: loading and unloading, gigabytes, and memory that vanishes. */
@Tag(Fork.TAG)
class Utf8ForksTest {
  private static final String LOADED = "dev.oxcopy.internal.load.Library ";

  @ParameterizedTest
  @ValueSource(strings = {"encode", "decode", "encodedLength", "isValid"})
  void onlyLongTextBeyondAsciiLoadsTheLibrary(String method) {
    String[] log = Fork.run(Loading.class, List.of("-verbose:class"), method).success().split("@@");
    assertThat(log[0]).contains("dev.oxcopy.internal.utf8.Utf8Router ").doesNotContain(LOADED);
    assertThat(log[1]).contains(LOADED);
    assertThat(log[2]).contains("right=true");
  }

  @Test
  void aFormPastTwoGibibytesIsMeasuredButNotMade() {
    assertThat(Fork.run(Huge.class, List.of("-Xmx1300m", "-XX:+UseG1GC")).success().lines())
        .containsExactly(
            "returned 2147483650",
            "java.lang.OutOfMemoryError: The result takes 2147483650 bytes, more than an array"
                + " holds",
            "java.nio.BufferOverflowException",
            "java.lang.OutOfMemoryError: The result takes 2147483650 bytes, more than an array"
                + " holds");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aMappedFileThatShrinksThrowsAndDoesNotCrash(@TempDir Path folder) {
    assertThat(Fork.run(Shrinking.class, List.of(), folder.resolve("text").toString()).success())
        .startsWith("java.lang.InternalError")
        .endsWith("true");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theLibraryStillUnloads() {
    assertThat(Fork.run(Unloading.class, List.of()).success().lines())
        .containsExactly("1", Images.stay() ? "1" : "0");
  }

  static final class Loading {
    public static void main(String[] arguments) {
      boolean right = true;
      for (String s : List.of("한é", "a".repeat(100_000), "a".repeat(999) + "é", "한".repeat(999))) {
        byte[] utf8 = s.getBytes(UTF_8);
        System.out.print(s.length() == 1000 || s.length() == 999 ? "@@" : "");
        right &=
            switch (arguments[0]) {
              case "encode" -> Arrays.equals(Utf8.encode(s), utf8);
              case "decode" -> Utf8.decode(utf8).equals(s);
              case "encodedLength" -> Utf8.encodedLength(s) == utf8.length;
              default -> Utf8.isValid(utf8);
            };
      }
      System.out.println("right=" + right);
    }
  }

  static final class Huge {
    public static void main(String[] arguments) {
      String s = "é".repeat((1 << 30) + 1);
      System.out.println(Outcome.of(() -> Utf8.encodedLength(s)));
      System.out.println(Outcome.of(() -> Utf8.encode(s)));
      System.out.println(Outcome.of(() -> Utf8.encode(s, new byte[1 << 20], 0)));
      System.out.println(Outcome.of(() -> JdkTranscoder.encode(s, 0, s.length())));
    }
  }

  static final class Shrinking {
    public static void main(String[] arguments) throws Exception {
      String s = "한".repeat(100_000);
      Path file = Files.writeString(Path.of(arguments[0]), s);
      try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
        ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
        Utf8.decode(Utf8.encode(s));
        channel.truncate(0);
        System.out.println(Outcome.of(() -> Utf8.decode(mapped)));
      }
      System.out.println(Utf8.decode(Utf8.encode(s)).equals(s));
    }
  }

  static final class Unloading {
    public static void main(String[] arguments) throws Exception {
      transcodeInALoaderOfItsOwn();
      Images.awaitUnloading();
      System.out.println(Images.count());
    }

    private static void transcodeInALoaderOfItsOwn() throws Exception {
      Class<?> utf8 = new Isolated(Map.of()).twin(Utf8.class);
      System.out.println(Images.count());
      for (int i = 0; i < 10; i++) {
        utf8.getMethod("encode", String.class).invoke(null, "한".repeat(999));
      }
    }
  }
}
