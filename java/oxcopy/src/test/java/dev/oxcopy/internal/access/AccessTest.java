package dev.oxcopy.internal.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.Utf8;
import dev.oxcopy.internal.load.Library;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

/** The gates on private access, and downcalls that go wrong. */
class AccessTest {
  static {
    Library.require();
  }

  @Test
  void aBorrowedLookupOpensNothing() throws Exception {
    for (Lookup stranger :
        List.of(
            MethodHandles.publicLookup(),
            MethodHandles.lookup().in(Utf8.class),
            MethodHandles.privateLookupIn(Unlocked.class, MethodHandles.lookup()))) {
      assertThatThrownBy(() -> StringStorage.access(stranger))
          .isInstanceOf(IllegalCallerException.class);
      assertThatThrownBy(() -> Unlocked.getter(stranger, String.class, "value"))
          .isInstanceOf(IllegalCallerException.class);
      assertThatThrownBy(() -> Downcalls.link(stranger, "char_at"))
          .isInstanceOf(IllegalCallerException.class);
    }
  }

  @Test
  @EnabledForJreRange(minVersion = 22)
  void aWrongSignatureIsNeverLinked() {
    assertThatThrownBy(
            () -> Downcalls.link(MethodHandles.lookup(), "char_at", Object.class, int.class))
        .isInstanceOf(UnsatisfiedLinkError.class)
        .hasMessageStartingWith("the library has no downcall char_at(");
  }

  @Test
  @EnabledForJreRange(minVersion = 22)
  void aPanicInADowncallBecomesAnError() {
    MethodHandle panic = Downcalls.link(MethodHandles.lookup(), "panic_on_purpose").taking();
    assertThatThrownBy(() -> Downcalls.checked((long) panic.invokeExact()))
        .isInstanceOf(InternalError.class)
        .hasMessage("oxcopy panicked: on purpose");
    assertThat(NativeIntrinsics.charAt("ab", 1)).isEqualTo('b');
  }
}
