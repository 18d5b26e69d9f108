package dev.oxcopy.internal.check;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.Oxcopy;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Array copies beside {@code System.arraycopy} and {@code Arrays}. */
final class CopyChecks {
  private static final List<Class<?>> TYPES =
      List.of(byte.class, short.class, int.class, long.class, double.class, Object.class);

  private interface Copy {
    void run(Object src, int srcPos, Object dest, int destPos, int length);
  }

  private CopyChecks() {}

  static void arraycopy(Comparison check) {
    Random random = new Random(1);
    for (Class<?> type : TYPES) {
      Object array = Array.newInstance(type, 20_016);
      for (int i = 0; i < Array.getLength(array); i++) {
        Array.set(array, i, (byte) random.nextInt());
      }
      for (int length = 0; length < 20_000; length += 1 + length / 2) {
        compare(check, array, random.nextInt(16), random.nextInt(16), length);
      }
      compare(check, array, -1, 0, 1);
      compare(check, array, 0, 20_016, 1);
      compare(check, array, 0, 0, -1);
    }
    for (Object target : List.of(new int[2], new String[2], "no array")) {
      Object[] mixed = {"a", 1};
      check.same(
          "a copy to " + target.getClass().getSimpleName(),
          () -> after(System::arraycopy, mixed, 0, target, 0, 2),
          () -> after(NativeIntrinsics::arraycopy, mixed, 0, target, 0, 2));
    }
  }

  static void copyOf(Comparison check) {
    int[] ints = new Random(2).ints(5000).toArray();
    String[] words = {"a", "b", "c"};
    for (int end : new int[] {-1, 0, 2, 3, 100, 5000, 6000}) {
      check.same(
          "copyOf to " + end,
          () -> Arrays.copyOf(ints, end),
          () -> NativeIntrinsics.copyOf(ints, end));
      check.same(
          "copyOfRange from 2 to " + end,
          () -> Arrays.copyOfRange(ints, 2, end),
          () -> NativeIntrinsics.copyOfRange(ints, 2, end));
      check.same(
          "copyOf references to " + end,
          () -> Arrays.copyOf(words, end),
          () -> NativeIntrinsics.copyOf(words, end));
    }
  }

  /** Long enough, if the heap allows, for slices, workers and streaming stores. */
  static void bigCopies(Comparison check) {
    int size = (int) Math.min(40 << 20, Runtime.getRuntime().maxMemory() / 10) / Long.BYTES;
    long[] array = new long[size];
    Arrays.setAll(array, i -> i * 0x9E3779B97F4A7C15L);
    long before = Oxcopy.status().copiedBytes();
    compare(check, array, 0, 1, size - 1);
    compare(check, array, size / 3, 0, size / 2);
    check.same(
        "a big copy by Intrinsics",
        () -> after(System::arraycopy, array, 1, new long[size], 0, size - 1),
        () -> after(Intrinsics::arraycopy, array, 1, new long[size], 0, size - 1));
    check.require(Oxcopy.status().copiedBytes() > before, "Rust copied nothing");
  }

  /** Copies to another array, and within one. */
  private static void compare(Comparison check, Object array, int from, int to, int length) {
    String what =
        "%d elements of a %s from %d to %d"
            .formatted(length, array.getClass().getSimpleName(), from, to);
    check.same(
        what,
        () -> after(System::arraycopy, array, from, blank(array), to, length),
        () -> after(NativeIntrinsics::arraycopy, array, from, blank(array), to, length));
    check.same(
        what + " in place",
        () -> shifted(System::arraycopy, array, from, to, length),
        () -> shifted(NativeIntrinsics::arraycopy, array, from, to, length));
  }

  private static Object shifted(Copy copy, Object array, int from, int to, int length) {
    Object twin = after(System::arraycopy, array, 0, blank(array), 0, Array.getLength(array));
    return after(copy, twin, from, twin, to, length);
  }

  private static Object after(Copy copy, Object src, int from, Object dest, int to, int length) {
    copy.run(src, from, dest, to, length);
    return dest;
  }

  private static Object blank(Object array) {
    return Array.newInstance(array.getClass().getComponentType(), Array.getLength(array));
  }
}
