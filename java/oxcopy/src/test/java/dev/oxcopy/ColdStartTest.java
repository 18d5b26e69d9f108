package dev.oxcopy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.internal.load.Build;
import dev.oxcopy.testing.Fork;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The call that loads the library comes when there is no room for that. */
@Tag(Fork.TAG)
class ColdStartTest {
  /** Takes what is short, the heap or the stack, and what is called first, a copy or an encode. */
  public static final class Cramped {
    private static final byte[] SRC = new byte[4 << 20];
    private static final byte[] DEST = new byte[SRC.length];
    private static final String TEXT = "한글".repeat(500);
    private static boolean copies;
    private static Object[] ballast;

    public static void main(String[] args) {
      // No Java class survives an overflow in its own first use, so the small calls come first.
      Intrinsics.arraycopy(SRC, 0, DEST, 0, 8);
      Utf8.isValid(Utf8.encode("more than a word", 0, 16));
      Utf8.decode(Utf8.encode(TEXT, 0, 8));
      copies = args[1].equals("copy");
      if (args[0].equals("heap")) {
        fillHeap();
        call();
        ballast = null;
      } else {
        dive();
      }
      SRC[SRC.length - 1] = 7;
      Intrinsics.arraycopy(SRC, 0, DEST, 0, SRC.length);
      System.out.println(DEST[SRC.length - 1] + " " + Utf8.decode(Utf8.encode(TEXT)).equals(TEXT));
      System.out.println(Oxcopy.status());
    }

    private static void call() {
      if (copies) {
        Intrinsics.arraycopy(SRC, 0, DEST, 0, SRC.length);
      } else {
        Utf8.encode(TEXT);
      }
    }

    /** Leaves about 100 KB. */
    private static void fillHeap() {
      ballast = new Object[] {null, new byte[100_000]};
      Object[] spare = ballast;
      for (int size = 1 << 16; size > 0; size /= 4) {
        try {
          while (true) {
            ballast = new Object[] {ballast, new byte[size]};
          }
        } catch (OutOfMemoryError expected) {
          // Full.
        }
      }
      spare[1] = null;
    }

    private static void dive() {
      try {
        dive();
      } catch (StackOverflowError e) {
        call();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"heap, copy", "heap, encode", "stack, copy", "stack, encode"})
  void theLibraryIsLoadedLaterInstead(String lacking, String first) {
    assertThat(
            Fork.run(Cramped.class, List.of("-Xmx32m", "-XX:+UseSerialGC"), lacking, first)
                .success())
        .startsWith("7 true")
        .contains("oxcopy " + Build.VERSION + ": kernel", "long UTF-8: in Rust");
  }
}
