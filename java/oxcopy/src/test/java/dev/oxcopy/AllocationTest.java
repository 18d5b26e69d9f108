package dev.oxcopy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.testing.Allocation;
import dev.oxcopy.testing.Fork;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Calls that allocate nothing once they are compiled. Each has a JVM of its own, because whether C2
 * removes a downcall's objects depends on what else has run.
 */
@Tag(Fork.TAG)
class AllocationTest {
  /** Prints the bytes that a call allocates. */
  public static final class CharAt {
    public static void main(String[] args) {
      String text = "é".repeat(1 << 20);
      int calls = 100_000;
      Runnable round =
          () -> {
            for (int i = 0; i < calls; i++) {
              if (NativeIntrinsics.charAt(text, i) != 'é') {
                throw new AssertionError(i);
              }
            }
          };
      System.out.print(Allocation.settled(calls, round) / calls);
    }
  }

  /** Prints the bytes of a round for each text, in units that no object for each call fits in. */
  public static final class Encode {
    public static void main(String[] args) {
      for (String unit : List.of("한é", "한é".repeat(20), "éé", "aa")) {
        String s = unit.repeat(500);
        byte[] array = s.getBytes(UTF_8);
        ByteBuffer direct = ByteBuffer.allocateDirect(array.length);
        Runnable round =
            () -> {
              for (int i = 0; i < 500; i++) {
                Utf8.encode(s, array, 0);
                Utf8.encode(s, direct.clear());
              }
            };
        System.out.print(Allocation.settled(4000, round) / 4000 + " ");
      }
    }
  }

  @Test
  void charAtAllocatesNothing() {
    assertThat(Fork.run(CharAt.class, List.of("-Xbatch")).success()).isEqualTo("0");
  }

  @Test
  void encodingIntoADestinationAllocatesNothing() {
    assertThat(Fork.run(Encode.class, List.of("-Xbatch")).success()).isEqualTo("0 0 0 0");
  }
}
