package dev.oxcopy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.oxcopy.testing.Fork;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Errors that a pin or a use of memory could cause, and that the JDK's own code never does. */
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

  /** Each big buffer fits only once a collection has freed the small one before, which is old. */
  public static final class DirectBuffers {
    static ByteBuffer buffer;

    public static void main(String[] args) throws InterruptedException {
      Oxcopy.status();
      copyForEver(32 << 20);
      for (int round = 0; round < 3; round++) {
        buffer = ByteBuffer.allocateDirect(3 << 20);
        for (int i = 0; i < 4; i++) {
          System.gc();
        }
        buffer = null;
        ByteBuffer.allocateDirect(62 << 20);
      }
      System.out.print(Oxcopy.status().copiedBytes() > 0);
    }
  }

  /** Loading leaves all direct memory to the application, and needs none itself. */
  public static final class AllDirectMemory {
    public static void main(String[] args) {
      ByteBuffer all = ByteBuffer.allocateDirect(16 << 20);
      System.out.print(Oxcopy.status().isNativeAvailable() && all.isDirect());
    }
  }

  /** Decodes long text with one stray byte, in a heap that is just enough for the JDK to. */
  public static final class StrayByte {
    public static void main(String[] args) {
      byte[] bytes = new byte[24 << 20];
      bytes[100] = (byte) 0x92;
      bytes[0] = (byte) (args[0].equals("wide") ? 0xFF : 0);
      System.out.print(Utf8.decode(bytes).length() == bytes.length);
    }
  }

  /** Makes calls for which the JDK allocates nothing, with no heap left at all. */
  public static final class FullHeap {
    private static Object[] ballast;

    public static void main(String[] args) {
      Oxcopy.status();
      byte[] from = new byte[4 << 20];
      byte[] to = new byte[from.length];
      ByteBuffer utf8 = ByteBuffer.wrap(Utf8.encode("한".repeat(1000)));
      CharBuffer chars = CharBuffer.allocate(3000);
      CharsetDecoder decoder = Utf8.newDecoder();
      boolean right = true;
      for (byte round = 1; round <= 2; round++) {
        from[9] = round;
        Intrinsics.arraycopy(from, 0, to, 0, from.length);
        decoder.reset().decode(utf8.clear(), chars.clear(), true);
        right &= to[9] == round && chars.position() == 1000 && Utf8.isValid(utf8.array());
        for (int size = 1 << 16; size > 0 && round == 1; size /= 16) {
          try {
            while (true) {
              Object[] more = new Object[size];
              more[0] = ballast;
              ballast = more;
            }
          } catch (OutOfMemoryError expected) {
            // Full.
          }
        }
      }
      ballast = null;
      System.out.print(right);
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
    List<String> flags =
        List.of(
            "-XX:+UseG1GC",
            "-Xmx512m",
            "-XX:MaxDirectMemorySize=64m",
            "-Doxcopy.copy.nativeFrom=2m");
    assertThat(Fork.run(DirectBuffers.class, flags).success()).isEqualTo("true");
  }

  @Test
  void loadingTakesNoDirectMemory() {
    assertThat(Fork.run(AllDirectMemory.class, List.of("-XX:MaxDirectMemorySize=16m")).success())
        .isEqualTo("true");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ascii", "wide"})
  void damagedTextTakesNoMoreHeapThanInTheJdk(String text) {
    List<String> flags = List.of("-XX:+UseSerialGC", "-Xmx112m", "-Xmn4m");
    assertThat(Fork.run(StrayByte.class, flags, text).success()).isEqualTo("true");
  }

  @Test
  void aFullHeapFailsNothingThatTheJdkCouldDo() {
    // After many vain collections, G1's limit fails an allocation even once the heap is free again.
    List<String> flags = List.of("-XX:+UseG1GC", "-Xmx48m", "-XX:-UseGCOverheadLimit");
    assertThat(Fork.run(FullHeap.class, flags).success()).isEqualTo("true");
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
