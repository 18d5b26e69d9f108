package dev.oxcopy.stress.scenarios;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.Sizes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Copies and measures concurrent collections while a writer at full speed adds the newest element
 * and removes the oldest. Each copy must be sound, and no walk may follow the writer.
 */
public final class LiveCollections {
  private static final int SIZE = 1000;

  /** An iteration that is descheduled sees more than one generation of the elements. */
  private static final int SLACK = 20;

  /** The date makes it mutable, so that it is copied. */
  private record Item(long id, Date made) implements Comparable<Item> {
    Item(long id) {
      this(id, new Date(0));
    }

    @Override
    public int compareTo(Item other) {
      return Long.compare(id, other.id);
    }
  }

  /** A table that only works in a copy if its key's identity hash was carried over. */
  private static final class Table {
    private final Object[] slots = new Object[64];

    int place(Object key) {
      return key.hashCode() & (slots.length - 1);
    }
  }

  private LiveCollections() {}

  /** The argument is how many milliseconds each collection gets. */
  public static void main(String[] args) throws Exception {
    long copies = 0;
    for (Collection<Item> collection :
        List.<Collection<Item>>of(
            new ConcurrentLinkedQueue<>(),
            new ConcurrentLinkedDeque<>(),
            new LinkedTransferQueue<>(),
            new LinkedBlockingQueue<>(),
            new LinkedBlockingDeque<>(),
            new ArrayBlockingQueue<>(2 * SIZE),
            new PriorityBlockingQueue<>(),
            new ConcurrentSkipListSet<>(),
            ConcurrentHashMap.newKeySet())) {
      copies += use(collection, Long.parseLong(args[0]));
    }
    System.out.print(copies + " sound copies");
  }

  private static long use(Collection<Item> collection, long millis) throws InterruptedException {
    for (int i = 0; i < SIZE; i++) {
      collection.add(new Item(i));
    }
    long quiet = Sizes.deep(collection);
    AtomicBoolean done = new AtomicBoolean();
    Thread writer =
        Threads.platform(
            () -> {
              for (long oldest = 0; !done.get(); oldest++) {
                collection.add(new Item(oldest + SIZE));
                if (collection instanceof Queue<Item> queue) {
                  queue.remove();
                } else {
                  collection.remove(new Item(oldest));
                }
              }
            });
    long copies = 0;
    long end = System.nanoTime() + millis * 1_000_000;
    do {
      Collection<Item> copy = DeepCopy.of(collection);
      List<Item> seen = new ArrayList<>(copy);
      check(seen.size() == copy.size() && seen.size() < SLACK * SIZE, "its size", collection);
      check(seen.stream().allMatch(copy::remove) && copy.isEmpty(), "its elements", collection);
      check(Sizes.deep(collection) < SLACK * quiet, "its bytes", collection);
      copyTable();
      copies++;
    } while (System.nanoTime() - end < 0);
    done.set(true);
    writer.join();
    return copies;
  }

  /** This writes objects' headers while the collector is busy with the writer's garbage. */
  private static void copyTable() {
    Table table = new Table();
    Object key = new Object();
    int place = table.place(key);
    table.slots[place] = key;
    Table copy = DeepCopy.of(table);
    check(copy.slots[place] != key && copy.place(copy.slots[place]) == place, "its key", table);
  }

  private static void check(boolean right, String what, Object original) {
    if (!right) {
      throw new AssertionError(original.getClass().getName() + " is wrong in " + what);
    }
  }
}
