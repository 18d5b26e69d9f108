package dev.oxcopy.internal.graph.tables;

import dev.oxcopy.internal.graph.layout.IdentityHashes;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.walk.Column;
import dev.oxcopy.internal.graph.walk.Walk;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One attempt at a copy, as the checks of its collections see it. */
public abstract class Copy extends Walk {
  /** So many objects are in the order of their hashes by chance once in 20,000 times. */
  protected static final int MIN_SORTED = 8;

  /** By the same numbers as the originals. */
  protected final Column copies = new Column();

  /** How many objects the copy has, with the insides of collections. */
  public long count;

  /** Whether a rule has made any of the copy differ from the original. */
  public boolean altered;

  /** Whether the copy may lead to a mutable object that is not its own. */
  public boolean sharesMutable;

  /** Whether this attempt has found out something that only another can make use of. */
  public boolean mustRestart;

  // These are null until there is work for them, which keeps a small copy cheap.
  public @Nullable Findings findings;
  protected @Nullable Repairs repairs;

  /** Takes an object that another holds, in a field or, if that is null, in an element. */
  public interface Visitor {
    /** Returns whether to go on into the value. */
    boolean visit(Object holder, @Nullable Slot field, Object value);
  }

  public final Object original(int number) {
    return visited.get(number);
  }

  public final Object copyOf(int number) {
    return copies.get(number);
  }

  /** What stands for an original in the copy. */
  public abstract @Nullable Object counterpart(Object original);

  /** What the attempts so far have found out. */
  public final Findings findings() {
    findings = findings != null ? findings : new Findings();
    return findings;
  }

  public final Repairs repairs() {
    repairs = repairs != null ? repairs : new Repairs(this);
    return repairs;
  }

  /** Whether every object of this one's class is shared, and has nothing in it that changes. */
  protected abstract boolean isValue(@Nullable Object object);

  /** Whether a rule nulls or replaces this original, or one of its fields. */
  protected abstract boolean isChangedByRule(Object original);

  /** Whether a custom copier has had this object's copy in hand, and may have hashed it. */
  protected abstract boolean wasHandedOut(int number);

  /** What a concurrent collection held when it was read, or null for any other object. */
  protected abstract Object @Nullable [] contentsTaken(Object original);

  /** Whether another thread has changed this collection of the JDK's since it was read. */
  protected abstract boolean hasChanged(int number);

  /**
   * Copies some originals again, with every identity hash kept and no rule changing anything. That
   * copy answers as the originals would, and asking it can't disturb them.
   */
  protected abstract Copy reference(List<Object> originals);

  /** Whether the copy was made by going into this original. */
  protected abstract boolean isEntered(Object original);

  /** Shows the visitor what an original holds, and hands on each value that it picks. */
  protected abstract void forEachHeld(Object original, Visitor visitor, Consumer<Object> picked);

  /**
   * Goes through the originals that {@code start} leads to, and into none that is in {@code seen}.
   */
  public final void traverse(Object start, Set<Object> seen, Visitor visitor) {
    Deque<Object> coming = new ArrayDeque<>();
    Consumer<Object> queue =
        value -> {
          if (isEntered(value) && seen.add(value)) {
            coming.add(value);
          }
        };
    for (queue.accept(start); !coming.isEmpty(); ) {
      forEachHeld(coming.remove(), visitor, queue);
    }
  }

  /** Keeps the hashes of elements that lie in the order of those, whoever has sorted them. */
  protected final void keepHashesIfSorted(Object[] elements, int length) {
    int rises = 0;
    int falls = 0;
    int end = 0;
    for (int last = 0; end < length && (rises == 0 || falls == 0); end++) {
      Object element = elements[end];
      if (element == null || IdentityHashes.isUnhashed(element)) {
        break;
      }
      int hash = System.identityHashCode(element);
      rises += end > 0 && hash > last ? 1 : 0;
      falls += end > 0 && hash < last ? 1 : 0;
      last = hash;
    }
    if ((rises == 0 || falls == 0) && rises + falls >= MIN_SORTED - 1) {
      findings().keepsHash.addAll(Arrays.asList(elements).subList(0, end));
    }
  }

  public final Refusal refusal(int number, String reason, @Nullable Throwable cause) {
    return new Refusal(visited.get(number), path(number), reason, cause);
  }

  public final Refusal changedMeanwhile(int number) {
    return refusal(number, "it changed meanwhile", new ConcurrentModificationException());
  }

  /** Refuses a collection, and names the rule that would copy it. */
  final Refusal cannotRebuild(int number, String reason) {
    String name = Refusal.nameOf(visited.get(number).getClass());
    String rule = "DeepCopy.builder().copierWithParts(" + name + ".class, ...)";
    return refusal(number, reason + ". Build it anew with " + rule + ".", null);
  }

  public static Set<Object> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>(2));
  }
}
