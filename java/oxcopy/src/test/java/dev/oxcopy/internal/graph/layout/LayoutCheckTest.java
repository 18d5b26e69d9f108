package dev.oxcopy.internal.graph.layout;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.oxcopy.internal.graph.Graphs;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** No JVM at hand stores fields flat, so these give the checks what such a JVM would show them. */
class LayoutCheckTest {
  private record Pointers(Integer number, Object sameNumber) {}

  /** Its first field has the bits of the value, where a pointer to the value is expected. */
  private record Flat(int number, Object sameNumber) {}

  @BeforeAll
  static void load() {
    Graphs.prepare();
  }

  @Test
  void aFieldThatHoldsItsValuesBitsIsRefused() {
    Integer number = 1001;
    LayoutCheck.confirmPointer(new Pointers(number, number), "number", "sameNumber");
    assertThatThrownBy(
            () -> LayoutCheck.confirmPointer(new Flat(number, number), "number", "sameNumber"))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("does not store the field number as a pointer");
  }

  @Test
  void aReferenceWithNoRoomForAPointerIsRefused() {
    Slot flag = new Slot(0, "flag", "Ljava/lang/Boolean;", 0, 0, 16);
    LayoutCheck.confirmApart(Flat.class, List.of(flag, new Slot(1, "next", "B", 0, 0, 24)));
    for (Slot other :
        List.of(
            new Slot(1, "next", "B", 0, 0, 18),
            new Slot(1, "next", "Ljava/lang/Short;", 0, 0, 26))) {
      assertThatThrownBy(() -> LayoutCheck.confirmApart(Flat.class, List.of(flag, other)))
          .isInstanceOf(UnsupportedOperationException.class)
          .hasMessageContaining("Flat.next");
    }
  }
}
