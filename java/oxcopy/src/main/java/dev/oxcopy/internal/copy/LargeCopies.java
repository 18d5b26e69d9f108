package dev.oxcopy.internal.copy;

import dev.oxcopy.internal.config.Crossing;
import dev.oxcopy.internal.config.Defaults;
import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.config.Threshold;
import dev.oxcopy.internal.load.ControlNatives;
import dev.oxcopy.internal.load.Library;
import org.jspecify.annotations.Nullable;

/**
 * Carries out big, valid copies in slices: in Rust where that is faster and safe, else in the JDK.
 */
public final class LargeCopies {
  private static final boolean USES_RUST =
      Library.AVAILABLE && Settings.CURRENT.route() != Settings.Route.JDK;
  private static final boolean DOWNCALLS =
      USES_RUST && Crossing.CURRENT.isDowncall() && NativeCopies.DOWNCALLS;
  private static final Pinning PINNING =
      Pinning.of(
          Settings.CURRENT, Library.TUNING.machine, USES_RUST && ControlNatives.pinsArrays());

  private static final Slices.Mover IN_JDK = new InJdk();

  /** Null if no copy may go to Rust. */
  private static final Slices.@Nullable Mover IN_RUST = rustMover();

  private static final long JDK_SLICE = Math.min(Library.TUNING.slice, Defaults.SLICE);
  private static final long RUST_SLICE = IN_RUST == null ? 0 : NativeCopies.SLICE;
  private static final long NATIVE_FROM = threshold(Threshold.NATIVE_FROM);
  private static final long COPY_OF_FROM = threshold(Threshold.COPY_OF_FROM);

  private LargeCopies() {}

  /** Where big copies go, for the status. */
  public static String describe() {
    if (!Library.AVAILABLE) {
      return "in the JDK, as there is no native library";
    }
    return switch (Settings.CURRENT.route()) {
      case JDK -> "in the JDK, as oxcopy.route says";
      case NATIVE -> "in Rust with no regard for the collector, as oxcopy.route says";
      case AUTO -> DOWNCALLS ? "in Rust, a slice at a time, with no pin" : PINNING.description;
    };
  }

  /** Why the downcalls that {@link Crossing} chose could not be linked, or null. */
  public static @Nullable String linkFailure() {
    return USES_RUST && Crossing.CURRENT.isDowncall() ? NativeCopies.LINK_FAILURE : null;
  }

  /** Does nothing but run this class's initializer, which loads the library. */
  static void start() {}

  static void arraycopy(long facts, Object src, int srcPos, Object dest, int destPos, int length) {
    int width = Facts.width(facts);
    // A shift that Rust can neither stream nor share is up to a tenth slower there.
    boolean inRust =
        Facts.isPrimitive(facts)
            && (long) length * width >= NATIVE_FROM
            && isReachable(src)
            && (src != dest
                || ArrayNatives.streamsOrShares(Math.abs((long) destPos - srcPos) * width));
    copy(src, srcPos, dest, destPos, length, width, inRust);
  }

  static void getChars(String s, int begin, char[] dst, int dstBegin, int length) {
    // The JDK widens Latin1 faster than Rust does.
    boolean inRust = (long) length * Character.BYTES >= NATIVE_FROM && !StringNatives.isLatin1(s);
    copy(s, begin, dst, dstBegin, length, Character.BYTES, inRust);
  }

  /** Whether {@link #fill} makes up for the zeroing that the JDK's {@code copyOf} can skip. */
  static boolean fillsFaster(Object original, long bytes) {
    return bytes >= COPY_OF_FROM && isReachable(original);
  }

  static void fill(Object original, int from, Object copy, int length) {
    copy(original, from, copy, 0, length, Facts.width(Facts.of(copy)), true);
  }

  /** Where there are downcalls, nothing is pinned, not even what they can't take. */
  private static boolean isReachable(Object primitiveArray) {
    return !DOWNCALLS || CopyDowncalls.takes(primitiveArray);
  }

  private static void copy(
      Object src, int srcPos, Object dest, int destPos, int length, int width, boolean inRust) {
    // Until it is compiled a downcall allocates a little, which the JDK's copy never does.
    if (inRust && IN_RUST != null && (!DOWNCALLS || Headroom.hasHeap())) {
      Slices.copy(src, srcPos, dest, destPos, length, width, RUST_SLICE, IN_RUST);
    } else {
      Slices.copy(src, srcPos, dest, destPos, length, width, JDK_SLICE, IN_JDK);
    }
  }

  private static Slices.@Nullable Mover rustMover() {
    if (DOWNCALLS) {
      return new Unpinned();
    } else if (!PINNING.allowsPins()) {
      return null;
    }
    return PINNING == Pinning.GUARDED ? new Guarded() : NativeCopies.MOVER;
  }

  private static long threshold(Threshold threshold) {
    return IN_RUST != null ? Library.TUNING.get(threshold) : Threshold.NEVER;
  }

  private static final class InJdk implements Slices.Mover {
    @Override
    public void move(Object src, int srcPos, Object dest, int destPos, int count, long wholeBytes) {
      if (src instanceof String s) {
        s.getChars(srcPos, srcPos + count, (char[]) dest, destPos);
      } else {
        System.arraycopy(src, srcPos, dest, destPos, count);
      }
    }
  }

  /** Gives each slice to a downcall, and to the JDK if the heap has filled up meanwhile. */
  private static final class Unpinned implements Slices.Mover {
    @Override
    public void move(Object src, int srcPos, Object dest, int destPos, int count, long wholeBytes) {
      try {
        NativeCopies.MOVER.move(src, srcPos, dest, destPos, count, wholeBytes);
      } catch (OutOfMemoryError e) {
        // The error may have come after the copy, and one that overlaps itself can't be made twice.
        if (src == dest && Math.abs((long) destPos - srcPos) < count) {
          throw e;
        }
        IN_JDK.move(src, srcPos, dest, destPos, count, wholeBytes);
      }
    }
  }

  /** Gives each slice to Rust if the guard allows a pin just then, and else to the JDK. */
  private static final class Guarded implements Slices.Mover {
    private final PinGuard guard = new PinGuard(Library.TUNING.machine.jdk());

    @Override
    public void move(Object src, int srcPos, Object dest, int destPos, int count, long wholeBytes) {
      if (!guard.tryAcquire()) {
        IN_JDK.move(src, srcPos, dest, destPos, count, wholeBytes);
        return;
      }
      try {
        NativeCopies.MOVER.move(src, srcPos, dest, destPos, count, wholeBytes);
      } finally {
        try {
          guard.afterPin();
        } finally {
          guard.taken = 0;
        }
      }
    }
  }
}
