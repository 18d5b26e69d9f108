package dev.oxcopy.internal.copy;

import dev.oxcopy.internal.access.Downcalls;
import dev.oxcopy.internal.access.Unlocked;
import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.config.Settings;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The downcalls on arrays and strings: twins of the JNI calls. Each declines if this JVM has none,
 * if Rust refuses, or if the handle runs out of heap or stack. The JNI call then does it or throws.
 *
 * <p>The handles are private, so that only true {@link Facts} reach them. Each is called by name,
 * as the JIT inlines only a constant handle.
 */
final class CopyDowncalls {
  /** The JDK compiles a new class for a handle once it has been called this often. */
  private static final int CALLS_TO_SETTLE = 130;

  private record Handles(
      MethodHandle bytes,
      MethodHandle ints,
      MethodHandle chars,
      MethodHandle longs,
      MethodHandle doubles,
      MethodHandle floats,
      MethodHandle shorts,
      MethodHandle charAt,
      MethodHandle codePointAt,
      MethodHandle getChars) {}

  /** What Rust calls on JDK 21, to be called back with no safepoint possible. */
  private record Trivial(MethodHandle downcall) implements LongConsumer {
    @Override
    public void accept(long errand) {
      try {
        Downcalls.checked((long) downcall.invokeExact(errand));
      } catch (Throwable e) {
        throw Unlocked.unchecked(e);
      }
    }
  }

  private static @Nullable Handles staged;
  private static @Nullable Trivial trivial;
  private static @Nullable String failure;

  /** Whether a handle has run out of room. Each further try could cost a full collection. */
  private static boolean starved;

  /** A constant for the JIT. Its initializer only takes what is ready, so it can't fail. */
  private static final class Fixed {
    static final @Nullable Handles TO = staged;
  }

  private CopyDowncalls() {}

  /** Links what this JVM has, and calls each handle once. It must come before all else here. */
  static void link() {
    try {
      if (Settings.current().crossing().isDowncall()) {
        staged = tested(handles());
      } else if (ArrayNatives.needsTrivialDowncall()) {
        trivial = new Trivial(Downcalls.linkTrivial(MethodHandles.lookup(), "run_errand"));
      }
    } catch (UnsatisfiedLinkError e) {
      failure = e.getMessage();
    }
    Class<?>[] kinds = {
      byte.class, int.class, char.class, long.class, double.class, float.class, short.class
    };
    for (int call = 0; call < CALLS_TO_SETTLE; call++) {
      Object array = Array.newInstance(kinds[Math.min(call, kinds.length - 1)], 2);
      arraycopy(array, 0, array, 1, 1, 0);
      character(new byte[1], true, 0, call == 0);
      if (trivial != null) {
        trivial.accept(0);
      }
    }
  }

  static @Nullable String failure() {
    return failure;
  }

  /** What each JNI copy passes to Rust. It must not get out: Rust trusts the number it is given. */
  static @Nullable LongConsumer trivial() {
    return trivial;
  }

  static boolean lacksTrivial() {
    return trivial == null && ArrayNatives.needsTrivialDowncall();
  }

  /** Whether there are downcalls for this array. No segment wraps a {@code boolean[]}. */
  static boolean takes(@Nullable Object array) {
    return Fixed.TO != null && Facts.isPrimitive(Facts.of(array)) && !(array instanceof boolean[]);
  }

  /**
   * As {@link ArrayNatives#arraycopy}. Returns whether it made the copy.
   *
   * @param whole the bytes of the copy that this is a slice of, or 0
   */
  static boolean arraycopy(Object src, int from, Object dest, int to, int length, long whole) {
    Handles h = Fixed.TO;
    long result;
    try {
      if (h == null || isStarved()) {
        return false;
      } else if (src instanceof byte[] a && dest instanceof byte[] b) {
        result =
            (long) h.bytes.invokeExact(a, Facts.of(a), from, b, Facts.of(b), to, length, whole);
      } else if (src instanceof int[] a && dest instanceof int[] b) {
        result = (long) h.ints.invokeExact(a, Facts.of(a), from, b, Facts.of(b), to, length, whole);
      } else if (src instanceof char[] a && dest instanceof char[] b) {
        result =
            (long) h.chars.invokeExact(a, Facts.of(a), from, b, Facts.of(b), to, length, whole);
      } else if (src instanceof long[] a && dest instanceof long[] b) {
        result =
            (long) h.longs.invokeExact(a, Facts.of(a), from, b, Facts.of(b), to, length, whole);
      } else if (src instanceof double[] a && dest instanceof double[] b) {
        result =
            (long) h.doubles.invokeExact(a, Facts.of(a), from, b, Facts.of(b), to, length, whole);
      } else if (src instanceof float[] a && dest instanceof float[] b) {
        result =
            (long) h.floats.invokeExact(a, Facts.of(a), from, b, Facts.of(b), to, length, whole);
      } else if (src instanceof short[] a && dest instanceof short[] b) {
        result =
            (long) h.shorts.invokeExact(a, Facts.of(a), from, b, Facts.of(b), to, length, whole);
      } else {
        return false;
      }
    } catch (Throwable noRoom) {
      starved = true;
      return false;
    }
    return !Downcalls.isRefusal(result);
  }

  /** As {@link StringNatives#getChars}. Returns whether it made the copy. */
  static boolean getChars(
      byte @Nullable [] value, boolean latin1, int begin, int end, char[] dst, int at, long whole) {
    if (Fixed.TO == null || value == null || dst == null || isStarved()) {
      return false;
    }
    long result;
    try {
      result =
          (long)
              Fixed.TO.getChars.invokeExact(
                  value, Facts.of(value), latin1, begin, end, dst, Facts.of(dst), at, whole);
    } catch (Throwable noRoom) {
      starved = true;
      return false;
    }
    return !Downcalls.isRefusal(result);
  }

  /** The char or the code point at an index, or a negative number to decline. */
  static int character(byte @Nullable [] value, boolean latin1, int index, boolean codePoint) {
    if (Fixed.TO == null || value == null || isStarved()) {
      return -1;
    }
    long result;
    try {
      result =
          codePoint
              ? (long) Fixed.TO.codePointAt.invokeExact(value, Facts.of(value), latin1, index)
              : (long) Fixed.TO.charAt.invokeExact(value, Facts.of(value), latin1, index);
    } catch (Throwable noRoom) {
      starved = true;
      return -1;
    }
    return (int) Downcalls.checked(result);
  }

  private static boolean isStarved() {
    if (starved && Headroom.hasHeap()) {
      starved = false;
    }
    return starved;
  }

  private static Handles tested(Handles h) {
    int[] a = {1, 2};
    long result;
    try {
      result = (long) h.ints.invokeExact(a, Facts.of(a), 0, a, Facts.of(a), 1, 1, 0L);
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
    if (result != 0 || a[1] != 1) {
      throw new UnsatisfiedLinkError("they failed their self-test");
    }
    return h;
  }

  private static Handles handles() {
    Class<?> array = Object.class;
    Class<?> facts = long.class;
    Class<?> index = int.class;
    Class<?> coder = boolean.class;
    Downcalls copy = link("arraycopy", array, facts, index, array, facts, index, index, long.class);
    return new Handles(
        copy.taking(byte[].class, byte[].class),
        copy.taking(int[].class, int[].class),
        copy.taking(char[].class, char[].class),
        copy.taking(long[].class, long[].class),
        copy.taking(double[].class, double[].class),
        copy.taking(float[].class, float[].class),
        copy.taking(short[].class, short[].class),
        link("char_at", array, facts, coder, index).taking(byte[].class),
        link("code_point_at", array, facts, coder, index).taking(byte[].class),
        link("get_chars", array, facts, coder, index, index, array, facts, index, long.class)
            .taking(byte[].class, char[].class));
  }

  private static Downcalls link(String name, Class<?>... parameters) {
    return Downcalls.link(MethodHandles.lookup(), name, parameters);
  }
}
