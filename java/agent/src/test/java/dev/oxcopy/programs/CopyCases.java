package dev.oxcopy.programs;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Big copies of every kind of array, with good and bad arguments, for {@code copies=}. */
record CopyCases(Random random, Transcript log) {
  private static final List<Class<?>> KINDS =
      List.of(
          byte.class,
          boolean.class,
          char.class,
          short.class,
          int.class,
          float.class,
          long.class,
          double.class,
          String.class);
  private static final int[] WIDTHS = {1, 1, 2, 2, 4, 4, 8, 8, 16};

  void runEach() {
    for (int kind = 0; kind < KINDS.size(); kind++) {
      int length = ((3 << 20) + random.nextInt(1 << 20)) / WIDTHS[kind];
      Object src = marked(KINDS.get(kind), length);
      Object other = Array.newInstance(KINDS.get(kind), length);
      Object dest = List.of(other, other, src).get(random.nextInt(3));
      int count = length - random.nextInt(length / 2);
      int from = random.nextInt(length - count + 1);
      int to = random.nextInt(length - count + 1);
      log.run("arraycopy", () -> arraycopy(src, from, dest, to, count));
      log.run("copyOf", () -> log.see(copyOf(src, count + from * 2)));
      log.run("copyOfRange", () -> log.see(copyOfRange(src, from, from + count + to)));
      log.run("past the end", () -> arraycopy(src, length - count + 1, dest, 0, count));
      log.run("before the start", () -> arraycopy(src, 0, dest, -1, count));
      log.run("null", () -> arraycopy(src, 0, null, 0, count));
      log.run("other kind", () -> arraycopy(src, 0, new Integer[length], 0, count));
      log.run("bad range", () -> copyOfRange(src, -1, count));
      log.run("range past the end", () -> copyOfRange(src, length + 1, length + count));
      log.run("backward range", () -> copyOfRange(src, count, 0));
    }
    log.run("null copyOf", () -> log.see(Arrays.copyOf((int[]) null, 1 << 20)));
    log.run("no array", () -> arraycopy("text", 0, "text", 0, 1 << 20));
    byte[] big = (byte[]) marked(byte.class, 9 << 20);
    log.run("put", () -> log.see(ByteBuffer.allocate(10 << 20).position(7).put(big).array()));
  }

  private void arraycopy(Object src, int from, Object dest, int to, int count) {
    System.arraycopy(src, from, dest, to, count);
    log.see(dest);
  }

  /** Zeros, with enough seeded marks to show a shift or a gap. */
  private Object marked(Class<?> kind, int length) {
    Object array = Array.newInstance(kind, length);
    for (int at = 0; at < length; at += 1 + random.nextInt(500)) {
      byte mark = (byte) random.nextInt();
      if (array instanceof String[] strings) {
        strings[at] = "mark " + mark;
      } else if (array instanceof boolean[] flags) {
        flags[at] = true;
      } else if (array instanceof char[] chars) {
        chars[at] = (char) mark;
      } else {
        Array.setByte(array, at, mark);
      }
    }
    return array;
  }

  private static Object copyOf(Object o, int n) {
    return switch (o.getClass().getSimpleName()) {
      case "boolean[]" -> Arrays.copyOf((boolean[]) o, n);
      case "byte[]" -> Arrays.copyOf((byte[]) o, n);
      case "char[]" -> Arrays.copyOf((char[]) o, n);
      case "short[]" -> Arrays.copyOf((short[]) o, n);
      case "int[]" -> Arrays.copyOf((int[]) o, n);
      case "long[]" -> Arrays.copyOf((long[]) o, n);
      case "float[]" -> Arrays.copyOf((float[]) o, n);
      case "double[]" -> Arrays.copyOf((double[]) o, n);
      default -> Arrays.copyOf((Object[]) o, n);
    };
  }

  private static Object copyOfRange(Object o, int from, int to) {
    return switch (o.getClass().getSimpleName()) {
      case "boolean[]" -> Arrays.copyOfRange((boolean[]) o, from, to);
      case "byte[]" -> Arrays.copyOfRange((byte[]) o, from, to);
      case "char[]" -> Arrays.copyOfRange((char[]) o, from, to);
      case "short[]" -> Arrays.copyOfRange((short[]) o, from, to);
      case "int[]" -> Arrays.copyOfRange((int[]) o, from, to);
      case "long[]" -> Arrays.copyOfRange((long[]) o, from, to);
      case "float[]" -> Arrays.copyOfRange((float[]) o, from, to);
      case "double[]" -> Arrays.copyOfRange((double[]) o, from, to);
      default -> Arrays.copyOfRange((Object[]) o, from, to);
    };
  }
}
