package dev.oxcopy.internal.graph.layout;

/**
 * Gives an unpublished copy the identity hash of its original. Identity hashes need not be unique.
 *
 * <p>HotSpot keeps the hash in 31 bits of the object's first word, and installs it with a
 * compare-and-set while the object is not locked. This does the same. The position of the bits
 * differs by release, so it is found by watching the JVM hash some objects, and every write is
 * checked by asking the JVM for the hash again.
 */
public final class IdentityHashes {
  private static final long HASH_MASK = 0x7FFF_FFFF;

  /** The low bits of the header of an object that is not locked, biased or being moved. */
  private static final int STATE_MASK = 0b111;

  private static final int UNLOCKED = 0b001;
  private static final int UNKNOWN = -1;
  private static final int SAMPLES = 8;
  private static final int SHIFT = findShift();

  private IdentityHashes() {}

  /** Returns whether the copy now has the original's hash. */
  public static boolean carryOver(Object original, Object copy) {
    int wanted = System.identityHashCode(original);
    // The collector may age the object between the read and the write, so one try is too few.
    for (int tries = 0; SHIFT != UNKNOWN && tries < SAMPLES; tries++) {
      long header = Memory.getLongVolatile(copy, 0);
      long changed = (header & ~(HASH_MASK << SHIFT)) | (long) wanted << SHIFT;
      if ((header & STATE_MASK) == UNLOCKED) {
        Memory.compareAndSetLong(copy, 0, header, changed);
      }
      // Under biased locking, this also makes the header an ordinary one for the next try.
      if (System.identityHashCode(copy) == wanted) {
        return true;
      }
    }
    return false;
  }

  /** Whether the object surely has no identity hash yet, and so is in no identity table. */
  public static boolean isUnhashed(Object object) {
    long header = Memory.getLongVolatile(object, 0);
    return SHIFT != UNKNOWN
        && (header & STATE_MASK) == UNLOCKED
        && ((header >>> SHIFT) & HASH_MASK) == 0;
  }

  private static int findShift() {
    long candidates = (1L << (Long.SIZE - 31)) - 1;
    for (int i = 0; i < SAMPLES; i++) {
      Object sample = new Object();
      int hash = System.identityHashCode(sample);
      long header = Memory.getLongVolatile(sample, 0);
      for (int shift = 0; shift < Long.SIZE - 31; shift++) {
        if (((header >>> shift) & HASH_MASK) != hash || (header & STATE_MASK) != UNLOCKED) {
          candidates &= ~(1L << shift);
        }
      }
    }
    return Long.bitCount(candidates) == 1 ? Long.numberOfTrailingZeros(candidates) : UNKNOWN;
  }
}
