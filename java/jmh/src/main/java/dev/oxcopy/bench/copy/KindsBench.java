package dev.oxcopy.bench.copy;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.bench.Check;
import dev.oxcopy.bench.Size;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Each method on four kinds of array. A fork sees one kind, so the JIT compiles one arm of a
 * switch, with the array's static type as a user's code would have it.
 */
@State(Scope.Thread)
public class KindsBench {
  private static final String CODES = "BIDL";
  private static final List<Object> ELEMENTS = List.of((byte) 1, 1, 1d, "text");
  private static final List<Class<?>> TYPES =
      List.of(byte.class, int.class, double.class, String.class);
  private static final int[] WIDTHS = {1, 4, 8, 4};

  @Param("int")
  public String kind;

  @Param("8")
  public String size;

  private char code;
  private Object src;
  private Object dest;
  private int length;

  @Setup
  public void setUp() {
    int index = TYPES.stream().map(Class::getSimpleName).toList().indexOf(kind);
    code = CODES.charAt(index);
    length = Size.parse(size) / WIDTHS[index];
    src = Array.newInstance(TYPES.get(index), length + 1);
    dest = Array.newInstance(TYPES.get(index), length);
    for (int i = 0; i <= length; i++) {
      Array.set(src, i, ELEMENTS.get(index));
    }
  }

  @TearDown
  public void check() {
    Check.that(Array.getLength(dest) == length);
    for (int i = 0; i < length; i++) {
      Check.that(Array.get(dest, i).equals(Array.get(src, i)));
    }
  }

  @Benchmark
  public void rustArraycopy() {
    NativeIntrinsics.arraycopy(src, 0, dest, 0, length);
  }

  @Benchmark
  public void jdkArraycopy() {
    switch (code) {
      case 'B' -> System.arraycopy((byte[]) src, 0, (byte[]) dest, 0, length);
      case 'I' -> System.arraycopy((int[]) src, 0, (int[]) dest, 0, length);
      case 'D' -> System.arraycopy((double[]) src, 0, (double[]) dest, 0, length);
      default -> System.arraycopy((String[]) src, 0, (String[]) dest, 0, length);
    }
  }

  @Benchmark
  public void jdkCopyOf() {
    dest =
        switch (code) {
          case 'B' -> Arrays.copyOf((byte[]) src, length);
          case 'I' -> Arrays.copyOf((int[]) src, length);
          case 'D' -> Arrays.copyOf((double[]) src, length);
          default -> Arrays.copyOf((String[]) src, length);
        };
  }

  @Benchmark
  public void jdkCopyOfRange() {
    dest =
        switch (code) {
          case 'B' -> Arrays.copyOfRange((byte[]) src, 1, length + 1);
          case 'I' -> Arrays.copyOfRange((int[]) src, 1, length + 1);
          case 'D' -> Arrays.copyOfRange((double[]) src, 1, length + 1);
          default -> Arrays.copyOfRange((String[]) src, 1, length + 1);
        };
  }

  @Benchmark
  public void routedArraycopy() {
    switch (code) {
      case 'B' -> Intrinsics.arraycopy((byte[]) src, 0, (byte[]) dest, 0, length);
      case 'I' -> Intrinsics.arraycopy((int[]) src, 0, (int[]) dest, 0, length);
      case 'D' -> Intrinsics.arraycopy((double[]) src, 0, (double[]) dest, 0, length);
      default -> Intrinsics.arraycopy((String[]) src, 0, (String[]) dest, 0, length);
    }
  }

  @Benchmark
  public void routedCopyOf() {
    dest =
        switch (code) {
          case 'B' -> Intrinsics.copyOf((byte[]) src, length);
          case 'I' -> Intrinsics.copyOf((int[]) src, length);
          case 'D' -> Intrinsics.copyOf((double[]) src, length);
          default -> Intrinsics.copyOf((String[]) src, length);
        };
  }

  @Benchmark
  public void routedCopyOfRange() {
    dest =
        switch (code) {
          case 'B' -> Intrinsics.copyOfRange((byte[]) src, 1, length + 1);
          case 'I' -> Intrinsics.copyOfRange((int[]) src, 1, length + 1);
          case 'D' -> Intrinsics.copyOfRange((double[]) src, 1, length + 1);
          default -> Intrinsics.copyOfRange((String[]) src, 1, length + 1);
        };
  }
}
