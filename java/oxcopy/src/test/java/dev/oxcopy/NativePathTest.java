package dev.oxcopy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.oxcopy.internal.load.ControlNatives;
import dev.oxcopy.internal.load.Library;
import dev.oxcopy.testing.Isolated;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.spi.ToolProvider;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Shows that the work is done in Rust, and that Rust failing harms nothing. */
class NativePathTest {
  @Test
  void everyRefusalIsThrownByANativeFrame() {
    List<ThrowingCallable> calls =
        List.of(
            () -> NativeIntrinsics.arraycopy(null, 0, null, 0, 0),
            () -> NativeIntrinsics.arraycopy(new int[1], 0, new long[1], 0, 1),
            () -> NativeIntrinsics.arraycopy(new int[1], 0, new int[1], 0, 2),
            () -> NativeIntrinsics.arraycopy(new Object[] {1}, 0, new String[1], 0, 1),
            () -> NativeIntrinsics.copyOf(new int[1], -1),
            () -> NativeIntrinsics.copyOf(new String[1], -1),
            () -> NativeIntrinsics.copyOf((String[]) null, 1),
            () -> NativeIntrinsics.copyOfRange(new String[1], 2, 3),
            () -> NativeIntrinsics.charAt("a", 1),
            () -> NativeIntrinsics.charAt(null, 1),
            () -> NativeIntrinsics.codePointAt("a", 1),
            () -> NativeIntrinsics.getChars("a", 0, 1, new char[0], 0),
            () -> NativeIntrinsics.isLatin1(null),
            () -> NativeIntrinsics.utf16CharAt(new byte[1], 0));
    for (ThrowingCallable call : calls) {
      StackTraceElement top = catchThrowable(call).getStackTrace()[0];
      assertThat(top.isNativeMethod()).as("%s", top).isTrue();
      assertThat(top.getClassName()).startsWith("dev.oxcopy.");
    }
  }

  @Test
  void rustCountsWhatItCopies() {
    long before = Oxcopy.status().copiedBytes();
    NativeIntrinsics.arraycopy(new int[100_000], 0, new int[100_000], 0, 100_000);
    NativeIntrinsics.copyOf(new long[100_000], 100_001);
    NativeIntrinsics.getChars("x".repeat(100_000), 0, 100_000, new char[100_000], 0);
    assertThat(Oxcopy.status().copiedBytes() - before).isEqualTo(400_000 + 800_000 + 200_000);
  }

  @Test
  void theJavaSideNeverCallsWhatItReplaces() {
    assertThat(
            bytecode("NativeIntrinsics")
                + bytecode("internal/copy/NativeCopies")
                + bytecode("internal/copy/NativeCopies$InRust")
                + bytecode("internal/copy/CopyDowncalls")
                + bytecode("internal/copy/Slices")
                + bytecode("internal/copy/ArrayNatives")
                + bytecode("internal/copy/StringNatives"))
        .contains("Method arraycopy0")
        .doesNotContain("System.arraycopy", "java/util/Arrays", "clone")
        .doesNotContain("String.charAt", "String.codePointAt", "String.getChars");
    assertThat(bytecode("Intrinsics")).contains("System.arraycopy", "String.charAt");
  }

  @Test
  void aPanicBecomesAnErrorAndLeavesNothingPinned() {
    Library.require();
    assertThatThrownBy(ControlNatives::panicWhilePinned)
        .isInstanceOf(InternalError.class)
        .hasMessage("oxcopy panicked: on purpose");
    // A leaked pin would make this collection be skipped, or wait for ever.
    WeakReference<Object> garbage = new WeakReference<>(new Object());
    System.gc();
    assertThat(garbage.get()).isNull();
    assertThat(NativeIntrinsics.copyOf(new int[] {1, 2}, 3)).containsExactly(1, 2, 0);
  }

  private static String bytecode(String name) {
    StringWriter text = new StringWriter();
    String file = "jar:" + Isolated.JAR + "!/dev/oxcopy/" + name + ".class";
    PrintWriter out = new PrintWriter(text);
    assertThat(ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-c", "-p", file))
        .isZero();
    return text.toString();
  }
}
