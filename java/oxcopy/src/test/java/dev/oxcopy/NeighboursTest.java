package dev.oxcopy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.oxcopy.testing.Fork;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What one pinned slice could do to other threads, and {@code System.arraycopy} never does. */
@Tag(Fork.TAG)
class NeighboursTest {
  private static final int JDK = Runtime.version().feature();

  /** Needs all of the free heap in one piece, while two arrays in the middle of it are copied. */
  public static final class SplitHeap {
    static byte[] hole;
    static byte[] big;

    public static void main(String[] args) throws InterruptedException {
      Oxcopy.status();
      hole = new byte[100 << 20];
      copyForEver(12 << 20);
      hole = null;
      Thread.sleep(200);
      big = new byte[160 << 20];
      System.out.print(Oxcopy.status().copiedBytes() > 0);
    }
  }

  /** Each direct buffer fits only once a collection has freed the one before, which is old. */
  public static final class DirectBuffers {
    static ByteBuffer buffer;

    public static void main(String[] args) throws InterruptedException {
      Oxcopy.status();
      copyForEver(32 << 20);
      for (int round = 0; round < 3; round++) {
        buffer = ByteBuffer.allocateDirect(40 << 20);
        for (int i = 0; i < 4; i++) {
          System.gc();
        }
        buffer = null;
        Thread.sleep(300);
      }
      System.out.print(Oxcopy.status().copiedBytes() > 0);
    }
  }

  /** Prints whether a copy goes to Rust before and after a tenth of the mappings are used up. */
  public static final class Mappings {
    public static void main(String[] args) throws IOException {
      System.out.print(reachesRust() + " ");
      List<ByteBuffer> mapped = new ArrayList<>();
      try (FileChannel file = FileChannel.open(Path.of(args[0]))) {
        while (mapped.size() < Integer.parseInt(args[1]) / 10) {
          mapped.add(file.map(FileChannel.MapMode.READ_ONLY, 0, 1));
        }
      }
      System.out.print(reachesRust() + " " + mapped.isEmpty());
    }

    private static boolean reachesRust() {
      long before = Oxcopy.status().copiedBytes();
      Intrinsics.arraycopy(new byte[8 << 20], 0, new byte[8 << 20], 0, 8 << 20);
      return Oxcopy.status().copiedBytes() > before;
    }
  }

  @ParameterizedTest
  @CsvSource({"G1, auto", "G1, jni", "Shenandoah, auto"})
  void theFreeHeapIsNeverSplit(String collector, String crossing) {
    String gc = "-XX:+Use" + collector + "GC";
    assumeTrue(JDK >= 22 || crossing.equals("auto"), "there is a choice of crossing");
    assumeTrue(JDK >= 21 || !collector.equals("G1"), "the collector can move big arrays at all");
    assumeTrue(Fork.java(List.of(gc, "-version")).exitCode() == 0, "the JDK has the collector");
    boolean inRust = JDK >= 22 ? crossing.equals("auto") : collector.equals("G1");
    List<String> flags =
        List.of(
            gc,
            "-Xms256m",
            "-Xmx256m",
            "-Doxcopy.crossing=" + crossing,
            "-Doxcopy.copy.nativeFrom=2m");
    assertThat(Fork.run(SplitHeap.class, flags).success()).isEqualTo(String.valueOf(inRust));
  }

  @Test
  void aDirectBufferGetsTheCollectionThatItAsksFor() {
    String gc = JDK == 17 ? "-XX:+UseSerialGC" : "-XX:+UseG1GC";
    List<String> flags =
        List.of(gc, "-Xmx512m", "-XX:MaxDirectMemorySize=64m", "-Doxcopy.copy.nativeFrom=2m");
    assertThat(Fork.run(DirectBuffers.class, flags).success()).isEqualTo("true");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  @EnabledForJreRange(maxVersion = 20)
  void nothingIsPinnedWhileManyFilesAreMapped(@TempDir Path folder) throws IOException {
    String limit = Files.readAllLines(Path.of("/proc/sys/vm/max_map_count")).get(0);
    assumeTrue(Long.parseLong(limit) <= 2 << 20);
    String file = Files.writeString(folder.resolve("file"), "x").toString();
    List<String> flags = List.of("-XX:+UseSerialGC", "-Xmn256m", "-Doxcopy.copy.nativeFrom=2m");
    assertThat(Fork.run(Mappings.class, flags, file, limit).success())
        .isEqualTo("true false false");
  }

  /** Copies once, and then again and again on another thread. */
  private static void copyForEver(int size) {
    byte[] from = new byte[size];
    byte[] to = new byte[size];
    Intrinsics.arraycopy(from, 0, to, 0, size);
    Thread copier =
        new Thread(
            () -> {
              while (true) {
                Intrinsics.arraycopy(from, 0, to, 0, size);
              }
            });
    copier.setDaemon(true);
    copier.start();
  }
}
