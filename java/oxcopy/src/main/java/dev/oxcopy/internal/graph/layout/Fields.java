package dev.oxcopy.internal.graph.layout;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A class's fields, sorted by what one kind of walk does with them.
 *
 * <p>This is the way into objects for the hot loops, and it checks no type. Every object passed in
 * must be of the class that the fields were made for. A value that is set must have the class of
 * one that was read from the same field, or have been checked against the field's type.
 */
public final class Fields {
  /** What a walk does with a field. */
  public enum Use {
    /** It is never read. A copy has null or zero there. */
    SKIP,
    /** Its value is handed to the walk. For references only. */
    FOLLOW,
    /** A copy gets the same value, which the walk never sees. */
    KEEP
  }

  /**
   * Ends each array of offsets. The JIT unrolls a loop that counts to a length, and setting that up
   * costs more than the two or three fields of a typical class do.
   */
  private static final int END = 0;

  /** The followed fields other than a referent. */
  public final Slot[] followed;

  /** Their offsets, in the same order, and then {@link #END}. */
  private final int[] offsets;

  /** Whether the class is a {@code Reference} whose referent is followed. */
  public final boolean followsReferent;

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

  public Fields(Shape shape, Function<Slot, Use> uses) {
    List<Slot> followed = new ArrayList<>();
    int[] offsets = new int[shape.slots().size() + 1];
    BitSet kept = new BitSet();
    BitSet zeroed = new BitSet();
    boolean followsReferent = false;
    for (Slot slot : shape.slots()) {
      Use use = uses.apply(slot);
      int offset = Math.toIntExact(slot.offset());
      if (shape.isReferent(slot)) {
        followsReferent = use == Use.FOLLOW;
      } else if (use == Use.FOLLOW && slot.isReference()) {
        offsets[followed.size()] = offset;
        followed.add(slot);
      } else if (use != Use.SKIP) {
        kept.set(move(slot, offset));
      } else if ("ZBCS".contains(slot.descriptor())) {
        zeroed.set(offset, offset + Geometry.width(slot.descriptor(), 0));
      }
    }
    this.followed = followed.toArray(new Slot[0]);
    this.offsets = offsets;
    this.followsReferent = followsReferent;
    this.kept = ended(kept);
    this.zeroed = ended(zeroed);
  }

  private static int move(Slot slot, int offset) {
    if (slot.isReference()) {
      return offset << 2 | REFERENCE;
    }
    return "JD".contains(slot.descriptor()) ? offset << 2 | LONG : (offset & -4) << 2 | WORD;
  }

  private static int[] ended(BitSet values) {
    int[] all = new int[values.cardinality() + 1];
    for (int i = 0, at = values.nextSetBit(0); at >= 0; at = values.nextSetBit(at + 1)) {
      all[i++] = at;
    }
    return all;
  }

  /** Keeps the JIT from doing away with an object, as it can't with one that a walk has visited. */
  public static @Nullable Object inHeap(@Nullable Object object) {
    return object == null ? null : Memory.escaped(object);
  }

  /** Whether {@link #followed} has this index. Count up from 0 until it is false. */
  public boolean has(int index) {
    return offsets[index] != END;
  }

  /** The value of a followed field that it {@link #has}, in an object that is {@link #inHeap}. */
  public @Nullable Object get(Object holder, int index) {
    return Memory.getReference(holder, offsets[index]);
  }

  /** Sets a followed field that it {@link #has}, in an unpublished copy. */
  public void set(Object copy, int index, @Nullable Object value) {
    Memory.putReference(copy, offsets[index], value);
  }

  /** Gives an unpublished object all the fields of another of the same class. */
  public static void copyAll(Object from, Object copy) {
    if (from.getClass() != copy.getClass()) {
      throw new IllegalArgumentException("not a " + copy.getClass());
    }
    new Fields(Shape.of(copy), slot -> Use.KEEP)
        .copyKept(Memory.escaped(from), Memory.escaped(copy));
  }

  /** Whether no field is followed. */
  public boolean leadNowhere() {
    return followed.length == 0 && !followsReferent;
  }

  /** Copies the kept fields. Both objects are of the class that these fields were made for. */
  public void copyKept(Object original, Object copy) {
    int[] moves = kept;
    for (int i = 0, move; (move = moves[i]) != END; i++) {
      int offset = move >>> 2;
      switch (move & 3) {
        case REFERENCE -> Memory.putReference(copy, offset, Memory.getReference(original, offset));
        case LONG -> Memory.putLong(copy, offset, Memory.getLong(original, offset));
        default -> Memory.putInt(copy, offset, Memory.getInt(original, offset));
      }
    }
  }

  /** Whether the original's kept fields still have the values that {@link #copyKept} read. */
  public boolean keptAlike(Object original, Object copy) {
    for (int i = 0, move; (move = kept[i]) != END; i++) {
      int offset = move >>> 2;
      boolean alike =
          switch (move & 3) {
            case REFERENCE ->
                Memory.getReference(original, offset) == Memory.getReference(copy, offset);
            case LONG -> Memory.getLong(original, offset) == Memory.getLong(copy, offset);
            default -> Memory.getInt(original, offset) == Memory.getInt(copy, offset);
          };
      if (!alike) {
        return false;
      }
    }
    return true;
  }

  /** Call it after {@link #copyKept}, if a rule skips a primitive field. */
  public void zeroSkipped(Object copy) {
    for (int i = 0; zeroed[i] != END; i++) {
      Memory.putByte(copy, zeroed[i], (byte) 0);
    }
  }
}
