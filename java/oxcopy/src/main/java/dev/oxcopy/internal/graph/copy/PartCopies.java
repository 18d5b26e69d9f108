package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.walk.Ints;
import dev.oxcopy.internal.graph.walk.Visited;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Lets a custom copier have the running copy make its object's parts.
 *
 * <p>The copier may read or hash what it is given, so a part must be complete, while the walk goes
 * breadth first and finishes objects much later. This records which object holds which, and enters
 * all that a part reaches ahead of its turn. Only a cycle back to an object that is still being
 * entered leaves something unfinished.
 */
final class PartCopies {

  private final CopyWalk walk;

  private final Links links = new Links(0);

  /** The objects that the walk has begun to enter, and those that it is done with. */
  final BitSet begun = new BitSet();

  final BitSet ended = new BitSet();

  /** The objects that were completed for a copier. */
  final BitSet handedOut = new BitSet();

  /** What a part failed with. It fails the copy, whatever the custom copier does with it. */
  @Nullable Throwable failure;

  PartCopies(CopyWalk walk) {
    this.walk = walk;
  }

  void addEdge(int holder, int held) {
    if (holder != Visited.NONE) {
      links.add(holder, held);
    }
  }

  @Nullable Object copy(int whole, @Nullable Object part) {
    try {
      Object copy = walk.element(whole, part);
      int number = part == null || copy == part ? -1 : walk.visited.find(part);
      if (number >= 0) {
        complete(number);
      }
      return copy;
    } catch (RuntimeException | Error e) {
      // The copier may catch this and go on, but some copies are now half made.
      failure = failure != null ? failure : e;
      throw e;
    }
  }

  private void complete(int part) {
    Ints reached = new Ints();
    Ints stack = new Ints();
    stack.add(part);
    while (stack.size() > 0) {
      int number = stack.removeLast();
      if (!handedOut.get(number) && begun.get(number) == ended.get(number)) {
        if (!begun.get(number)) {
          walk.enterEarly(number);
        }
        reached.add(number);
        handedOut.set(number);
        links.forEach(number, stack::add);
      }
    }
    // No copier has seen these yet, so they may still be given their originals' hashes.
    int[] numbers = reached.toArray();
    for (int number : numbers) {
      handedOut.clear(number);
    }
    walk.repairs().prepare(numbers);
    for (int number : numbers) {
      handedOut.set(number);
    }
  }
}
