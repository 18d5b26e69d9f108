package dev.oxcopy.bench.copy;

import dev.oxcopy.bench.Table;
import java.util.List;
import java.util.Map;

/** {@code NativeIntrinsics}, which crosses into Rust on every call, beside the JDK. */
public final class NativeSuite {
  private static final String RUST = "NativeIntrinsics";

  private static final String BY_JNI = "JNI forced";
  private static final String FORCE_JNI = "-Doxcopy.crossing=jni";

  private NativeSuite() {}

  public static List<Table> tables() {
    return List.of(
        RoutedSuite.compiledEarly(
                "native-arraycopy", "NativeIntrinsics.arraycopy", ArrayCopyBench.class)
            .note(
                "An int[] into another. From JDK 22 a call is a downcall, unless JNI is forced."
                    + " Through JNI, an array that can't be reached in place goes through a"
                    + " buffer.")
            .peer("jdk", "System.arraycopy")
            .ours("rust", RUST)
            .ours("rust", BY_JNI, FORCE_JNI)
            .skip(NativeSuite::isRepeat)
            .rows("size=64")
            .extraRows("size=64k")
            .rows("size=64m")
            .publishedOn(17, 21, 25),
        new Table(
                "native-floor", "NativeIntrinsics.arraycopy beside bare JNI", ArrayCopyBench.class)
            .note("The floor is a native that only pins and releases two arrays.")
            .peer("barePins", "two bare pins")
            .ours("rust", BY_JNI, FORCE_JNI)
            .rows("size=64"),
        new Table("native-references", "NativeIntrinsics.arraycopy of references", KindsBench.class)
            .note(
                "JNI moves references one at a time, with two VM transitions each. A reference is 4"
                    + " bytes.")
            .peer("jdkArraycopy", "System.arraycopy")
            .ours("rustArraycopy", RUST)
            .rows("kind=String", "size=64,4k")
            .paired(),
        RoutedSuite.compiledEarly("native-copyof", "NativeIntrinsics.copyOf", CopyOfBench.class)
            .note("An array made for native code is zeroed first, which the JDK's intrinsic skips.")
            .peer("jdk", "Arrays.copyOf")
            .ours("rust", RUST)
            .rows("size=64,64m")
            .touchedHeap("512m"),
        new Table("native-charat", "NativeIntrinsics.charAt", StringBench.class)
            .note("Sizes are chars.")
            .peer("jdk", "String.charAt")
            .ours("rust", RUST)
            .ours("rust", BY_JNI, FORCE_JNI)
            .skip(NativeSuite::isRepeat)
            .rows("coder=latin1", "size=16")
            .publishedOn(17, 21, 25)
            .withAllocation());
  }

  /** Before JDK 22 every call is JNI. */
  private static boolean isRepeat(Table.Column column, Map<String, String> row) {
    return column.label().equals(BY_JNI) && Runtime.version().feature() < 22;
  }
}
