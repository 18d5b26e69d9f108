package dev.oxcopy.internal.copy;

import dev.oxcopy.internal.config.Defaults;
import dev.oxcopy.internal.config.Threshold;
import dev.oxcopy.internal.load.Library;

/**
 * Carries out big, valid copies a slice at a time, each in Rust or in the JDK. Even the JDK's
 * slices are a gain: other threads wait at a safepoint for one slice, not for the whole copy.
 */
public final class LargeCopies {
  private static final Pinning PINNING = Pinning.current();
  private static final boolean MAY_PIN = PINNING == Pinning.FREE || PINNING == Pinning.GUARDED;
  private static final PinGuard GUARD = PINNING == Pinning.GUARDED ? new PinGuard() : null;

  private static final long SLICE = Library.TUNING.slice;
  private static final long NATIVE_FROM = threshold(Threshold.NATIVE_FROM);
  private static final long STREAM_FROM = Library.TUNING.get(Threshold.STREAM_FROM);
  private static final long COPY_OF_FROM = threshold(Threshold.COPY_OF_FROM);

  private LargeCopies() {}

  public static Pinning pinning() {
    return PINNING;
  }

  static void arraycopy(int kind, Object src, int srcPos, Object dest, int destPos, int length) {
    int width = Facts.width(kind);
    long distance = src == dest ? Math.abs((long) destPos - srcPos) * width : Long.MAX_VALUE;
    boolean inRust =
        kind != Facts.REFERENCE && (long) length * width >= NATIVE_FROM && gainsAt(distance);
    copy(src, srcPos, dest, destPos, length, width, inRust);
  }

  static void getChars(String s, int begin, char[] dst, int dstBegin, int length) {
    // The JDK widens Latin1 faster than Rust does.
    boolean inRust = (long) length * Character.BYTES >= NATIVE_FROM && !StringNatives.isLatin1(s);
    copy(s, begin, dst, dstBegin, length, Character.BYTES, inRust);
  }

  /** Whether {@link #fill} makes up for the zeroing that the JDK's {@code copyOf} can skip. */
  static boolean fillsFaster(long bytes) {
    return bytes >= COPY_OF_FROM;
  }

  static void fill(int kind, Object original, int from, Object copy, int length) {
    copy(original, from, copy, 0, length, Facts.width(kind), true);
  }

  /**
   * Whether Rust can stream or share a copy whose ends are this many bytes apart. With neither it
   * is up to a tenth slower. The two limits are those of {@code split::can_cut}.
   */
  private static boolean gainsAt(long distance) {
    return distance >= STREAM_FROM
        || (Library.TUNING.threads > 1 && (distance <= 512 || distance >= 512 << 10));
  }

  /** {@code src} is an array or a string. */
  private static void copy(
      Object src, int srcPos, Object dest, int destPos, int length, int width, boolean inRust) {
    boolean descending = src == dest && destPos > srcPos;
    long slice = inRust ? SLICE : Math.min(SLICE, Defaults.SLICE);
    // The step varies, so the JIT doesn't take this for a counted loop and drop its safepoint.
    for (int left = length; left > 0; ) {
      int count = (int) Math.min(left, slice / width);
      int at = descending ? left - count : length - left;
      if (!inRust || !tryRust(src, srcPos + at, dest, destPos + at, count, (long) length * width)) {
        useJdk(src, srcPos + at, dest, destPos + at, count);
      }
      left -= count;
    }
  }

  private static boolean tryRust(
      Object src, int srcPos, Object dest, int destPos, int count, long wholeBytes) {
    if (GUARD != null && !GUARD.tryAcquire()) {
      return false;
    }
    try {
      if (src instanceof String s) {
        StringNatives.getChars(s, srcPos, srcPos + count, (char[]) dest, destPos, wholeBytes);
      } else {
        ArrayNatives.arraycopy(src, srcPos, dest, destPos, count, wholeBytes);
      }
      return true;
    } finally {
      if (GUARD != null) {
        try {
          GUARD.afterPin();
        } finally {
          GUARD.taken = 0;
        }
      }
    }
  }

  private static void useJdk(Object src, int srcPos, Object dest, int destPos, int count) {
    if (src instanceof String s) {
      s.getChars(srcPos, srcPos + count, (char[]) dest, destPos);
    } else {
      System.arraycopy(src, srcPos, dest, destPos, count);
    }
  }

  private static long threshold(Threshold threshold) {
    return MAY_PIN ? Library.TUNING.get(threshold) : Threshold.NEVER;
  }
}
