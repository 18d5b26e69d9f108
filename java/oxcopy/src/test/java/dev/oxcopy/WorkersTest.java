package dev.oxcopy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.testing.Fork;
import dev.oxcopy.testing.Images;
import dev.oxcopy.testing.Isolated;
import dev.oxcopy.testing.Outcome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The life of the worker threads, as the operating system sees it. */
@Tag(Fork.TAG)
@EnabledOnOs(OS.LINUX)
class WorkersTest {
  /** Prints the workers and the mapped libraries at each stage of a class loader's life. */
  public static final class Lifecycle {
    public static void main(String[] args) throws Exception {
      copyInOwnLoader();
      for (int i = 0; i < 300 && !count().equals(unloaded()); i++) {
        System.gc();
        Thread.sleep(20);
      }
      System.out.print(count());
      // Leaves workers alive, which must not hold up the exit.
      NativeIntrinsics.copyOf(new byte[16 << 20], 16 << 20);
    }

    private static void copyInOwnLoader() throws Exception {
      Subject subject =
          new Subject("", new Isolated(Map.of("oxcopy.threads", "3")).twin(Intrinsics.class));
      byte[] array = new byte[32 << 20];
      System.out.print(count() + " ");
      subject.arraycopy(array, 0, array.clone(), 0, array.length);
      Thread.sleep(300);
      System.out.print(count() + " ");
    }

    private static String count() throws IOException {
      long workers = 0;
      for (File task : new File("/proc/self/task").listFiles()) {
        workers +=
            Outcome.of(() -> Files.readString(task.toPath().resolve("comm")))
                    .toString()
                    .contains("oxcopy-worker")
                ? 1
                : 0;
      }
      return workers + "/" + Images.count();
    }
  }

  /** Prints whether small calls loaded the library. */
  public static final class SmallCalls {
    public static void main(String[] args) throws IOException {
      byte[] array = Intrinsics.copyOf(new byte[500_000], 600_000);
      Intrinsics.arraycopy(array, 0, array, 1, 500_000);
      System.out.print(Intrinsics.charAt("x", 0) + Lifecycle.count());
    }
  }

  private static String unloaded() {
    return Images.stay() ? "0/1" : "0/0";
  }

  @ParameterizedTest
  @CsvSource({"8, 0/1 2/1", "2, 0/1 1/1", "1, 0/1 0/1"})
  void workersStartLateKeepToTheLimitAndGoWithTheClassLoader(int processors, String expected) {
    List<String> flags =
        List.of("-XX:ActiveProcessorCount=" + processors, "-XX:+UseG1GC", "-Xmx1g");
    assertThat(Fork.run(Lifecycle.class, flags).success()).isEqualTo(expected + " " + unloaded());
  }

  @Test
  void smallCallsLoadNoLibrary() {
    assertThat(Fork.run(SmallCalls.class, List.of()).success()).isEqualTo("x0/0");
  }
}
