package dev.oxcopy.internal.utf8;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.oxcopy.Oxcopy;
import dev.oxcopy.Utf8;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;

/** The pool of scratch memory. */
class ScratchTest {
  @Test
  void whenAllScratchIsTakenTheJdkStandsIn() throws Exception {
    String s = "한é".repeat(500);
    byte[] utf8 = s.getBytes(UTF_8);
    long before = Oxcopy.status().utf8Bytes();
    List<Slot> all = claimAll();
    try {
      assertThat(Utf8.encode(s)).isEqualTo(utf8);
      assertThat(Utf8.encodedLength(s)).isEqualTo(utf8.length);
      assertThat(Utf8.decode(utf8)).isEqualTo(s);
      ByteBuffer direct = ByteBuffer.allocateDirect(utf8.length);
      assertThat(Utf8.encode(s, direct)).isEqualTo(utf8.length);
      assertThat(Utf8.isValid(direct.flip())).isTrue();
      assertThat(Utf8.decode(direct)).isEqualTo(s);
      assertThat(Utf8.newDecoder().decode(direct.flip()).toString()).isEqualTo(s);
      // A downcall needs no scratch.
      assertThat(Oxcopy.status().utf8Bytes() > before).isEqualTo(Steps.DOWNCALLS);
      // Rust has as many slots as Java hands out.
      all.forEach(
          slot ->
              assertThat(Step.read(slot.scratch().step(Job.VALIDATE, utf8, 0, 3, 0, 0)))
                  .isEqualTo(3));
    } finally {
      all.forEach(slot -> slot.taken = 0);
    }
  }

  @Test
  void aCallThatThrowsGivesItsScratchBack() {
    assertThatThrownBy(() -> Utf8.encode("한".repeat(500), ByteBuffer.allocateDirect(1499)))
        .isInstanceOf(BufferOverflowException.class);
    claimAll().forEach(slot -> slot.taken = 0);
  }

  @Test
  void anOverflowAtAnyDepthLeavesNoSlotTaken() throws InterruptedException {
    Oxcopy.status();
    ByteBuffer direct = ByteBuffer.allocateDirect(1500).put("한".repeat(500).getBytes(UTF_8));
    int[] overflows = {0};
    // Under Wine an overflow takes milliseconds.
    int rounds = OS.WINDOWS.isCurrentOs() ? 30 : 300;
    Runnable dives =
        () -> {
          for (int round = 0; round < rounds; round++) {
            dive(direct, new int[] {3}, overflows);
          }
        };
    Thread deep = new Thread(null, dives, "deep", 160 << 10);
    deep.start();
    deep.join();
    assertThat(overflows[0]).isGreaterThan(rounds);
    claimAll().forEach(slot -> slot.taken = 0);
  }

  @Test
  void aSliceIsAsLongAsTheTestsOfItsEdgesAssume() {
    assertThat(Offload.start()).isNull();
    assertThat(Scratch.INPUT).isEqualTo(16 << 10);
  }

  /** A direct buffer goes through scratch on every JDK. */
  private static void dive(ByteBuffer direct, int[] left, int[] overflows) {
    try {
      dive(direct, left, overflows);
    } catch (StackOverflowError e) {
      // The end of the stack.
    }
    try {
      if (left[0] > 0) {
        Utf8.encode(Utf8.decode(direct.clear()), direct.clear());
        left[0]--;
      }
    } catch (StackOverflowError e) {
      overflows[0]++;
    }
  }

  private static List<Slot> claimAll() {
    Offload.start();
    List<Slot> all = Stream.generate(Scratch::claim).takeWhile(Objects::nonNull).toList();
    assertThat(all).hasSize(Utf8Natives.slots()).doesNotHaveDuplicates();
    return all;
  }
}
