package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.testing.Fork;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads a field of one of two new objects, which C2 in JDK 25 crashes on if it can see both. */
@Tag(Fork.TAG)
class CompilerCrashTest {
  private static class Plain {
    Object text = "a";
    int number = 1;
  }

  private static final class Other extends Plain {}

  private static int reference(Member text, int turn) {
    return text.get(turn % 2 == 0 ? new Plain() : new Other()) == null ? 0 : 1;
  }

  private static int bits(Member number, int turn) {
    return (int) number.bits(turn % 2 == 0 ? new Plain() : new Other());
  }

  public static void main(String[] args) {
    DeepCopy.of(null);
    Member field = Member.of(Plain.class, args[0]);
    int sum = 0;
    for (int turn = 0; turn < 50_000; turn++) {
      sum += field.slot().isReference() ? reference(field, turn) : bits(field, turn);
    }
    System.out.println(sum);
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "number"})
  void theJvmSurvives(String field) {
    List<String> flags = List.of("-Xbatch", "-XX:+SuppressFatalErrorMessage");
    assertThat(Fork.run(CompilerCrashTest.class, flags, field).success()).isEqualTo("50000");
  }
}
