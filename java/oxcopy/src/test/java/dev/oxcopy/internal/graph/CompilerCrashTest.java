package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.testing.Fork;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses of {@link Unlocked} that crash C2 unless they are guarded. */
@Tag(Fork.TAG)
class CompilerCrashTest {
  private static class Plain {
    Object text = "a";
    int number = 1;
  }

  private static final class Other extends Plain {}

  static Object kept;

  private static int reference(Member text, int turn) {
    return text.get(turn % 2 == 0 ? new Plain() : new Other()) == null ? 0 : 1;
  }

  private static int bits(Member number, int turn) {
    return (int) number.bits(turn % 2 == 0 ? new Plain() : new Other());
  }

  private static int blank(Object sample, boolean isArray) {
    kept = isArray ? sample : Unlocked.allocate(sample.getClass());
    return 1;
  }

  /** Inlined here, the allocation is of an array class, in a branch that only others take. */
  private static int blankArray(boolean isArray) {
    return blank(new int[1], isArray);
  }

  public static void main(String[] args) {
    DeepCopy.of(null);
    Member text = Member.of(Plain.class, "text");
    Member number = Member.of(Plain.class, "number");
    int sum = 0;
    for (int turn = 0; turn < 50_000; turn++) {
      sum +=
          switch (args[0]) {
            case "reference" -> reference(text, turn);
            case "bits" -> bits(number, turn);
            default -> blank(new Plain(), false) * blankArray(true);
          };
    }
    System.out.println(sum);
  }

  @ParameterizedTest
  @ValueSource(strings = {"reference", "bits", "allocation"})
  void theJvmSurvives(String use) {
    List<String> flags = List.of("-Xbatch", "-XX:+SuppressFatalErrorMessage");
    assertThat(Fork.run(CompilerCrashTest.class, flags, use).success()).isEqualTo("50000");
  }
}
