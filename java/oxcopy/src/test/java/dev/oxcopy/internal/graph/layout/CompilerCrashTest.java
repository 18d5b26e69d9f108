package dev.oxcopy.internal.graph.layout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.testing.Fork;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses of {@link Memory} that crash C2 unless they are guarded. */
@Tag(Fork.TAG)
class CompilerCrashTest {
  private static class Plain {
    Object text = "a";
    int number = 1;
  }

  private static final class Other extends Plain {}

  static Object kept;
  private static Shape shape;

  private static int reference(Slot text, int turn) {
    return shape.read(turn % 2 == 0 ? new Plain() : new Other(), text) == null ? 0 : 1;
  }

  private static int bits(Slot number, int turn) {
    return shape.readInt(turn % 2 == 0 ? new Plain() : new Other(), number);
  }

  private record Left(Object text) {}

  private record Right(Object text) {}

  /** An immutable root is read, but never recorded as visited. */
  private static int root(int turn) {
    return DeepCopy.of(turn % 2 == 0 ? new Left("a") : new Right("a")) == null ? 0 : 1;
  }

  private static int blank(Object sample, boolean isArray) {
    kept = isArray ? sample : Memory.allocate(sample.getClass());
    return 1;
  }

  /** Inlined here, the allocation is of an array class, in a branch that only others take. */
  private static int blankArray(boolean isArray) {
    return blank(new int[1], isArray);
  }

  public static void main(String[] args) {
    DeepCopy.of(null);
    shape = Shape.ofClass(Plain.class);
    Slot text = shape.slot("text");
    Slot number = shape.slot("number");
    int sum = 0;
    for (int turn = 0; turn < 50_000; turn++) {
      sum +=
          switch (args[0]) {
            case "reference" -> reference(text, turn);
            case "bits" -> bits(number, turn);
            case "root" -> root(turn);
            default -> blank(new Plain(), false) * blankArray(true);
          };
    }
    System.out.println(sum);
  }

  @ParameterizedTest
  @ValueSource(strings = {"reference", "bits", "root", "allocation"})
  void theJvmSurvives(String use) {
    List<String> flags = List.of("-Xbatch", "-XX:+SuppressFatalErrorMessage");
    assertThat(Fork.run(CompilerCrashTest.class, flags, use).success()).isEqualTo("50000");
  }
}
