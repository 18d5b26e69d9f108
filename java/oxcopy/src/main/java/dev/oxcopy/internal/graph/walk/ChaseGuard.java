package dev.oxcopy.internal.graph.walk;

import dev.oxcopy.internal.graph.layout.Fields;
import dev.oxcopy.internal.graph.layout.Fields.Use;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Notices when a walk is following a chain that another thread keeps extending, in a collection of
 * any library. Such a walk might never end, and would keep every node alive until it did.
 *
 * <p>When the walk is deep in a chain whose links repeat, this runs ahead to the chain's end. That
 * takes a load for each node, so it outruns any writer. It then watches that end. A graph that no
 * one changes never sets it off, and nor does a writer that is much slower than the walk.
 */
final class ChaseGuard {

  /** The longest run of links that a chain may repeat, and how many links must show it. */
  private static final int MAX_PERIOD = 4;

  private static final int SAMPLE = 16;

  /** The walk may be this far off the chain, inside one of its elements. */
  private static final int ASIDE = 8;

  /** The depth from which a chain with no pattern is checked for having left the graph. */
  private static final int DEEP = 1 << 16;

  private final Visited visited;
  private int nextSearch = 2 * Walk.CHASE_INTERVAL;

  /** The repeating links, the last node found by them, and how many more the chain may gain. */
  private List<Link> pattern = List.of();

  private @Nullable Object end;
  private long allowance;

  /** A field, or if that is null an element, of an instance of exactly this class. */
  private record Link(Class<?> type, @Nullable Fields field, int index) {
    boolean isLike(Link other) {
      return type == other.type && index == other.index;
    }
  }

  ChaseGuard(Visited visited) {
    this.visited = visited;
  }

  /** {@code next} is the number of the object that the walk is about to enter. */
  boolean isChasing(int next) {
    if (end != null) {
      allowance -= runAhead(allowance + 1);
      if (allowance < 0) {
        return true;
      }
    }
    if (next < nextSearch) {
      return false;
    }
    nextSearch = (int) Math.min(2L * next, Integer.MAX_VALUE);
    return (end == null || visited.find(end) >= 0) && search(next);
  }

  private boolean search(int next) {
    end = null;
    int start = ancestor(next, ASIDE);
    if (ancestor(start, SAMPLE) == Visited.NONE) {
      return false;
    }
    pattern = patternAbove(start);
    if (pattern.isEmpty()) {
      return ancestor(start, DEEP) != Visited.NONE && isDetached(start);
    }
    end = visited.get(start);
    // A chain with more nodes than the heap had room for when the run began has grown since.
    Runtime runtime = Runtime.getRuntime();
    long possible = (runtime.totalMemory() - runtime.freeMemory()) / 16 + Walk.CHASE_INTERVAL;
    long length = runAhead(possible);
    allowance = Math.max(2 * Walk.CHASE_INTERVAL, (next + length) / 4);
    return length == possible && end != null;
  }

  private int ancestor(int number, int generations) {
    int at = number;
    for (int i = 0; i < generations && at != Visited.NONE; i++) {
      at = visited.parent(at);
    }
    return at;
  }

  /** The links that lead on from this object, if those that led to it repeat. Otherwise none. */
  private List<Link> patternAbove(int number) {
    List<Link> links = new ArrayList<>();
    for (int at = number; links.size() < SAMPLE; at = visited.parent(at)) {
      Link link = link(visited.get(visited.parent(at)), visited.get(at));
      if (link == null) {
        return List.of();
      }
      links.add(0, link);
    }
    for (int period = 1; period <= MAX_PERIOD; period++) {
      int at = period;
      while (at < SAMPLE && links.get(at).isLike(links.get(at - period))) {
        at++;
      }
      if (at == SAMPLE) {
        return List.copyOf(links.subList(SAMPLE - period, SAMPLE));
      }
    }
    return List.of();
  }

  private static @Nullable Link link(Object holder, Object child) {
    int index = placeOf(holder, child);
    if (index < 0 || holder instanceof Object[]) {
      return index < 0 ? null : new Link(holder.getClass(), null, index);
    }
    Fields field =
        new Fields(Shape.of(holder), slot -> slot.index() == index ? Use.FOLLOW : Use.SKIP);
    return new Link(holder.getClass(), field, index);
  }

  /** The index of the element or slot that holds the child, or -1. */
  private static int placeOf(Object holder, Object child) {
    if (holder instanceof Object[] array) {
      return Walk.indexOf(array, child);
    }
    Shape shape = Shape.of(holder);
    for (Slot slot : shape.slots()) {
      if (slot.isReference() && !shape.isReferent(slot) && shape.read(holder, slot) == child) {
        return slot.index();
      }
    }
    return -1;
  }

  /**
   * Moves {@link #end} along the pattern, by at most {@code limit} rounds of it, and returns how
   * many it made. A chain that turns out to be a ring is dropped, by Brent's method.
   */
  private long runAhead(long limit) {
    Link[] links = pattern.toArray(new Link[0]);
    Object last = end;
    Object landmark = last;
    long rounds = 0;
    for (Object next; rounds < limit && (next = follow(last, links)) != null; ) {
      if (next == landmark) {
        end = null;
        return 0;
      }
      last = next;
      rounds++;
      landmark = Long.bitCount(rounds) == 1 ? next : landmark;
    }
    end = last;
    return rounds;
  }

  private static @Nullable Object follow(Object node, Link[] links) {
    Object at = node;
    for (Link link : links) {
      if (at == null || at.getClass() != link.type()) {
        return null;
      } else if (at instanceof Object[] array) {
        at = link.index() < array.length ? array[link.index()] : null;
      } else {
        at = link.field().get(at, 0);
      }
    }
    return at;
  }

  /** Whether a link on the way to this object is gone. The walk may skip a collection's insides. */
  private boolean isDetached(int number) {
    for (int at = number; visited.parent(at) != Visited.NONE; at = visited.parent(at)) {
      Object holder = visited.get(visited.parent(at));
      boolean skipped =
          Types.isCollection(Types.base(holder.getClass())) || holder instanceof Reference;
      if (!skipped && placeOf(holder, visited.get(at)) < 0) {
        return true;
      }
    }
    return false;
  }
}
