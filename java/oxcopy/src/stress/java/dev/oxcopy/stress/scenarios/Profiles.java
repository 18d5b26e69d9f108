package dev.oxcopy.stress.scenarios;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.Sizes;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Copies and measures a few kinds of object at a time. C2 then compiles the engine for just those
 * classes, as it would in an application, and never does in a test that mixes them all.
 */
public final class Profiles {
  private static final int PHASES = 3;
  private static final int CALLS = 8000;

  private record Box(Object held) {}

  private record Pair(Object first, long second) {}

  /** The date makes it mutable, so that it is copied. */
  private record Cell(int value, Date made) implements Comparable<Cell> {
    Cell(int value) {
      this(value, new Date(0));
    }

    @Override
    public int compareTo(Cell other) {
      return Integer.compare(value, other.value);
    }
  }

  private static final List<Supplier<Object>> LEAVES =
      List.of(
          () -> new int[] {1},
          () -> new byte[3],
          () -> "text",
          () -> new Date(1),
          () -> new Cell(1),
          () -> new ArrayDeque<>(cells()),
          () -> new StringBuilder("text"),
          () -> ByteBuffer.allocate(8),
          () -> new PriorityQueue<>(cells()),
          () -> new TreeSet<>(cells()),
          () -> new PriorityBlockingQueue<>(cells()),
          () -> new ConcurrentSkipListSet<>(cells()));

  private static final List<UnaryOperator<Object>> HOLDERS =
      List.of(
          Box::new,
          held -> new Pair(held, 2),
          held -> new Object[] {held},
          AtomicReference::new,
          held -> new ArrayList<>(List.of(held)),
          held -> new ArrayDeque<>(List.of(held)),
          held -> new LinkedHashSet<>(List.of(held)),
          held -> new HashMap<>(Map.of(1, held)),
          held -> new Hashtable<>(Map.of(held, 1)),
          held -> new ConcurrentHashMap<>(Map.of(1, held)),
          held -> new ConcurrentLinkedQueue<>(List.of(held)),
          held -> new LinkedBlockingDeque<>(List.of(held)));

  private Profiles() {}

  /** The argument is the seed. */
  public static void main(String[] args) {
    Random random = new Random(Long.parseLong(args[0]) * 0x9E3779B97F4A7C15L);
    for (int phase = 0; phase < PHASES; phase++) {
      Object[] roots = {sample(random), sample(random)};
      long[] sizes = {Sizes.deep(roots[0]), Sizes.deep(roots[1])};
      int rarely = 1 << random.nextInt(1, 8);
      for (int call = 0; call < CALLS; call++) {
        int which = call % rarely == 0 ? 1 : 0;
        Object root = roots[which];
        Object copy = DeepCopy.of(root);
        if (Sizes.deep(root) != sizes[which]
            || (call % 500 < 2 && !describe(copy).equals(describe(root)))) {
          throw new AssertionError("wrong for " + describe(root));
        }
      }
    }
    System.out.print(PHASES * CALLS + " copies");
  }

  private static List<Cell> cells() {
    return IntStream.range(0, 10).mapToObj(Cell::new).toList();
  }

  private static Object sample(Random random) {
    Object sample = LEAVES.get(random.nextInt(LEAVES.size())).get();
    for (int depth = random.nextInt(3); depth > 0; depth--) {
      sample = HOLDERS.get(random.nextInt(HOLDERS.size())).apply(sample);
    }
    describe(sample); // Some collections keep the views that this makes, and so grow.
    return sample;
  }

  private static String describe(Object object) {
    Object[] held;
    if (object instanceof Box box) {
      held = new Object[] {box.held()};
    } else if (object instanceof Pair pair) {
      held = new Object[] {pair.first(), pair.second()};
    } else if (object instanceof AtomicReference<?> reference) {
      held = new Object[] {reference.get()};
    } else if (object instanceof Map<?, ?> map) {
      held = new Object[] {List.copyOf(map.keySet()), List.copyOf(map.values())};
    } else if (object instanceof Collection<?> collection) {
      held = collection.toArray();
    } else if (object instanceof Object[] array) {
      held = array;
    } else {
      return Arrays.deepToString(new Object[] {object});
    }
    return object.getClass().getName() + Arrays.stream(held).map(Profiles::describe).toList();
  }
}
