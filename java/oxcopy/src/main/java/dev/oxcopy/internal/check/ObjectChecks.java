package dev.oxcopy.internal.check;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.Sizes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Sizes beside what the JVM says it allocated, and deep copies beside serialization. */
final class ObjectChecks {
  /** Each allocates what it returns and nothing else. */
  private static final List<Supplier<Object>> GRAPHS =
      List.of(
          Object::new,
          AtomicLong::new,
          LinkedHashMap::new,
          () -> new byte[13],
          () -> new long[101],
          () -> new ArrayList<>(33),
          () -> new char[50],
          () -> new AtomicReference<>(new Object[] {new int[3], new TreeMap<>(), null}));

  private ObjectChecks() {}

  static void sizes(Comparison check) {
    Method counter;
    try {
      // By name, as a runtime may lack the module, and an OSGi framework hides it.
      counter =
          Class.forName("com.sun.management.ThreadMXBean")
              .getMethod("getCurrentThreadAllocatedBytes");
    } catch (ReflectiveOperationException e) {
      check.skip("only the module jdk.management tells what the JVM allocates");
      return;
    }
    for (Supplier<Object> graph : GRAPHS) {
      check.same(
          "the size of a " + graph.get().getClass().getSimpleName(),
          () -> allocated(counter, graph) - allocated(counter, () -> counter),
          () -> Sizes.deep(graph.get()));
    }
  }

  /** The least of a few tries, as the first also links. Reading the counter allocates too. */
  private static long allocated(Method counter, Supplier<Object> graph)
      throws ReflectiveOperationException {
    Object threads = ManagementFactory.getThreadMXBean();
    Object[] kept = new Object[3];
    long least = Long.MAX_VALUE;
    for (int i = 0; i < kept.length; i++) {
      long before = (long) counter.invoke(threads);
      kept[i] = graph.get();
      least = Math.min(least, (long) counter.invoke(threads) - before);
    }
    return least;
  }

  static void deepCopy(Comparison check) {
    List<Object> shared = new ArrayList<>(List.of(new int[] {1, 2}, new AtomicLong(3)));
    shared.add(shared);
    List<Map<Object, Object>> maps =
        List.of(new LinkedHashMap<>(), new TreeMap<>(), new ConcurrentHashMap<>());
    for (Map<Object, Object> map : maps) {
      for (int i = 0; i < 100; i++) {
        map.put("key " + i, new ArrayDeque<>(List.of(shared, new LinkedHashSet<>(List.of(i)))));
      }
      String what = "the copy of a " + map.getClass().getSimpleName();
      Map<Object, Object> copy = DeepCopy.of(map);
      check.same(what + ", serialized", () -> serialized(map), () -> serialized(copy));
      ((Collection<?>) copy.get("key 7")).clear();
      check.require(!((Collection<?>) map.get("key 7")).isEmpty(), what + " shares a value");
    }
    IdentityHashMap<Object, Object> byIdentity = new IdentityHashMap<>();
    byIdentity.put(shared, "found");
    Object[] copies = DeepCopy.of(new Object[] {shared, byIdentity});
    check.require(
        copies[0] != shared && ((Map<?, ?>) copies[1]).containsKey(copies[0]),
        "the copy of an IdentityHashMap lost its key");
  }

  private static byte[] serialized(Object root) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(root);
    }
    return bytes.toByteArray();
  }
}
