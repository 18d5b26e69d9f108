package dev.oxcopy.internal.copy;

import dev.oxcopy.internal.config.Defaults;
import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.config.Threshold;
import dev.oxcopy.internal.config.Tuning;
import dev.oxcopy.internal.load.Library;

/**
 * Carries out big, valid copies: in Rust where that is faster and reaches the arrays in place, and
 * else in the JDK, a slice at a time.
 */
final class LargeCopies implements Slices.Mover {
  final boolean allInRust;
  private final boolean available;

  /** Where big copies go, for the status. */
  final String description;

  private final long slice;
  private final long nativeFrom;
  private final long aloneFrom;
  private final long copyOfFrom;

  /** Loads the library, and links all that a copy will use. */
  LargeCopies() {
    Settings.Route route = Settings.current().route();
    available = Library.isAvailable();
    if (available) {
      NativeCopies.require();
    }
    Tuning tuning = Library.tuning();
    boolean usesRust = available && route != Settings.Route.JDK;
    allInRust = available && route == Settings.Route.NATIVE;
    slice = Math.min(tuning.slice, Defaults.SLICE);
    nativeFrom = usesRust ? tuning.get(Threshold.NATIVE_FROM) : Threshold.NEVER;
    copyOfFrom = usesRust ? tuning.get(Threshold.COPY_OF_FROM) : Threshold.NEVER;
    aloneFrom = tuning.aloneFrom();
    if (!usesRust) {
      description =
          available
              ? "in the JDK, as oxcopy.route says"
              : "in the JDK, as there is no native library";
    } else {
      boolean inRust = allInRust || NativeCopies.isInPlace(new byte[0], Long.MAX_VALUE - 1);
      description =
          (inRust ? "in Rust, " : "in the JDK; NativeIntrinsics copies ")
              .concat(NativeCopies.describe());
    }
    char[] trial = new char[2];
    Slices.copy("ab", 0, trial, 0, 2, 1, this);
    arraycopy(trial, 0, trial, 1, Facts.isValid(trial, 0, trial, 1, 1) ? 1 : 0);
  }

  /** Whether this was made with no library, and there may be one by now. */
  boolean isStale() {
    return !available && Library.mayBeAvailable();
  }

  void arraycopy(Object src, int srcPos, Object dest, int destPos, int length) {
    long facts = Facts.of(src);
    // Rust streams or shares only as much of a shift as does not overlap itself.
    long apart = src == dest ? Math.min(length, Math.abs(destPos - srcPos)) : length;
    if (Facts.isPrimitive(facts) && gains(src, apart * Facts.width(facts))) {
      NativeCopies.arraycopy(src, srcPos, dest, destPos, length);
    } else {
      inJdk(src, srcPos, dest, destPos, length, Facts.width(facts));
    }
  }

  void getChars(String s, int begin, char[] dst, int dstBegin, int length) {
    // The JDK widens Latin1 faster than Rust does.
    long bytes = (long) length * Character.BYTES;
    if (bytes >= nativeFrom && !StringNatives.isLatin1(s) && gains(dst, bytes)) {
      NativeCopies.getChars(s, begin, begin + length, dst, dstBegin);
    } else {
      inJdk(s, begin, dst, dstBegin, length, Character.BYTES);
    }
  }

  /** Whether Rust makes up for the zeroing that the JDK's {@code copyOf} can skip. */
  boolean fillsFaster(Object original, long bytes) {
    return bytes >= copyOfFrom && reaches(original, bytes);
  }

  @Override
  public void move(Object src, int srcPos, Object dest, int destPos, int count, int whole) {
    if (src instanceof String s) {
      s.getChars(srcPos, srcPos + count, (char[]) dest, destPos);
    } else {
      System.arraycopy(src, srcPos, dest, destPos, count);
    }
  }

  private boolean gains(Object array, long bytes) {
    return bytes >= nativeFrom
        && reaches(array, bytes)
        && (bytes >= aloneFrom || ArrayNatives.wakeWorkers(bytes));
  }

  private static boolean reaches(Object array, long bytes) {
    return NativeCopies.isInPlace(array, bytes)
        && (!CopyDowncalls.takes(array) || Headroom.hasHeap());
  }

  private void inJdk(Object src, int srcPos, Object dest, int destPos, int length, int width) {
    Slices.copy(src, srcPos, dest, destPos, length, (int) slice / width, this);
  }
}
