package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.oxcopy.Layout;
import dev.oxcopy.Sizes;
import java.util.AbstractList;
import org.junit.jupiter.api.Test;

/** The figures are those of a JVM with default flags. */
class LayoutTest {
  private static boolean initialized;

  static class Base {
    byte flag;
  }

  static class Sub extends Base {
    long count;
    String[] names;
  }

  static class Lazy extends Base {
    static {
      initialized = true;
    }

    long count;
  }

  @Test
  void theTableShowsEveryByte() {
    Layout layout = Sizes.layoutOf(new Sub());
    assertThat(layout)
        .hasToString(
            """
            dev.oxcopy.internal.graph.LayoutTest$Sub: 32 bytes
             offset    size
                  0      12  (header)
                 12       1  byte flag, from dev.oxcopy.internal.graph.LayoutTest$Base
                 13       3  (gap)
                 16       8  long count
                 24       4  String[] names
                 28       4  (padding)\
            """);
    assertThat(layout.unusedBytes()).isEqualTo(7);
    assertThat(Sizes.layout(Sub.class).parts()).isEqualTo(layout.parts());
  }

  @Test
  void anArrayHasALengthAndElements() {
    assertThat(Sizes.layoutOf(new short[3]))
        .hasToString(
            """
            short[]: 24 bytes
             offset    size
                  0      12  (header)
                 12       4  (length)
                 16       6  short elements
                 22       2  (padding)\
            """);
    assertThat(Sizes.layout(long[].class).size()).isEqualTo(16);
    assertThat(Sizes.layout(long[].class, 1 << 30).size()).isEqualTo(16 + (8L << 30));
  }

  @Test
  void noStaticInitializerRuns() {
    Layout before = Sizes.layout(Lazy.class);
    Sizes.layout(Lazy[].class, 3);
    Sizes.builder().skipField(Lazy.class, "count");
    assertThat(initialized).isFalse();
    assertThat(before.isMeasured()).isFalse();
    assertThat(before.toString()).contains("24 bytes, computed from its fields");

    assertThat(Sizes.shallow(new Lazy())).isEqualTo(24);
    assertThat(initialized).isTrue();
    assertThat(Sizes.layout(Lazy.class).isMeasured()).isTrue();
  }

  @Test
  void classesThatCannotBeWeighedAreLaidOutToo() {
    assertThat(Sizes.layout(AbstractList.class).size()).isEqualTo(16);
    assertThat(Sizes.layout(Class.class).isMeasured()).isFalse();
    assertThat(Sizes.layout(Class.class).parts())
        .extracting(Layout.Part::name)
        .contains("classLoader");
  }

  @Test
  void whatHasNoInstancesIsRefused() {
    assertThatIllegalArgumentException().isThrownBy(() -> Sizes.layout(int.class));
    assertThatIllegalArgumentException().isThrownBy(() -> Sizes.layout(Runnable.class));
    assertThatIllegalArgumentException().isThrownBy(() -> Sizes.layout(String.class, 1));
    assertThatIllegalArgumentException().isThrownBy(() -> Sizes.layout(int[].class, -1));
  }
}
