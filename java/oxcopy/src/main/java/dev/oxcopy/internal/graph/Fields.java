package dev.oxcopy.internal.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** The offsets of a class's fields, sorted by what one kind of walk does with them. */
final class Fields {
  /** What a walk does with a field. */
  enum Use {
    /** It is never read. A copy has null or zero there. */
    SKIP,
    /** Its value is handed to the walk. For references only. */
    FOLLOW,
    /** A copy gets the same value, which the walk never sees. */
    KEEP
  }

  static final Fields NONE = new Fields(Shape.ofClass(Object.class), slot -> Use.SKIP);

  /**
   * Ends each array of offsets. The JIT unrolls a loop that counts to a length, and setting that up
   * costs more than the two or three fields of a typical class do.
   */
  static final int END = 0;

  /** The followed fields other than a referent. */
  final Slot[] followed;

  /** Their offsets, in the same order, and then {@link #END}. */
  final int[] offsets;

  /** Whether the class is a {@code Reference} whose referent is followed. */
  final boolean followsReferent;

  /**
   * The kept fields: each is an offset times four, plus one of the three kinds below. One array
   * makes one loop, which matters when a class has few fields.
   */
  private final int[] kept;

  private static final int REFERENCE = 0;
  private static final int LONG = 1;

  /** Four aligned bytes with one or more small primitives. A reference never shares them. */
  private static final int WORD = 2;

  /** The offsets of the bytes of skipped primitives, which a word may have carried along. */
  private final int[] zeroed;

  Fields(Shape shape, Function<Slot, Use> uses) {
    List<Slot> followed = new ArrayList<>();
    Ints offsets = new Ints();
    Ints kept = new Ints();
    Ints zeroed = new Ints();
    boolean followsReferent = false;
    for (Slot slot : shape.slots()) {
      Use use = uses.apply(slot);
      int offset = Math.toIntExact(slot.offset());
      if (shape.isReferent(slot)) {
        followsReferent = use == Use.FOLLOW;
      } else if (use == Use.FOLLOW && slot.isReference()) {
        followed.add(slot);
        offsets.add(offset);
      } else if (use != Use.SKIP) {
        kept.add(move(slot, offset));
      } else if ("ZBCS".contains(slot.descriptor())) {
        zeroed.add(offset);
        if ("CS".contains(slot.descriptor())) {
          zeroed.add(offset + 1);
        }
      }
    }
    this.followed = followed.toArray(new Slot[0]);
    this.offsets = ended(offsets.toArray());
    this.followsReferent = followsReferent;
    this.kept = ended(distinct(kept.toArray()));
    this.zeroed = ended(zeroed.toArray());
  }

  private static int move(Slot slot, int offset) {
    if (slot.isReference()) {
      return offset << 2 | REFERENCE;
    }
    return "JD".contains(slot.descriptor()) ? offset << 2 | LONG : (offset & -4) << 2 | WORD;
  }

  private static int[] ended(int[] values) {
    return Arrays.copyOf(values, values.length + 1);
  }

  private static int[] distinct(int[] values) {
    Arrays.sort(values);
    int count = 0;
    for (int value : values) {
      if (count == 0 || values[count - 1] != value) {
        values[count++] = value;
      }
    }
    return Arrays.copyOf(values, count);
  }

  /** Whether no field is followed. */
  boolean leadNowhere() {
    return followed.length == 0 && !followsReferent;
  }

  /** Copies the kept fields. Both objects are of the class that these fields were made for. */
  void copyKept(Object original, Object copy) {
    int[] moves = kept;
    for (int i = 0, move; (move = moves[i]) != END; i++) {
      int offset = move >>> 2;
      switch (move & 3) {
        case REFERENCE ->
            Unlocked.putReference(copy, offset, Unlocked.getReference(original, offset));
        case LONG -> Unlocked.putLong(copy, offset, Unlocked.getLong(original, offset));
        default -> Unlocked.putInt(copy, offset, Unlocked.getInt(original, offset));
      }
    }
  }

  /** Whether the original's kept fields still have the values that {@link #copyKept} read. */
  boolean keptAlike(Object original, Object copy) {
    for (int i = 0, move; (move = kept[i]) != END; i++) {
      int offset = move >>> 2;
      boolean alike =
          switch (move & 3) {
            case REFERENCE ->
                Unlocked.getReference(original, offset) == Unlocked.getReference(copy, offset);
            case LONG -> Unlocked.getLong(original, offset) == Unlocked.getLong(copy, offset);
            default -> Unlocked.getInt(original, offset) == Unlocked.getInt(copy, offset);
          };
      if (!alike) {
        return false;
      }
    }
    return true;
  }

  /** Call it after {@link #copyKept}, if a rule skips a primitive field. */
  void zeroSkipped(Object copy) {
    for (int i = 0; zeroed[i] != END; i++) {
      Unlocked.putByte(copy, zeroed[i], (byte) 0);
    }
  }
}
