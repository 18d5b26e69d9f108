package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.DeepCopyTest.Wide;
import dev.oxcopy.internal.graph.SizesTest.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Tangles of objects, and a text that is equal for two of them just when their shapes are. */
final class RandomGraph {
  private RandomGraph() {}

  @SuppressWarnings("unchecked")
  static Object of(Random random, int size) {
    List<Object> all = new ArrayList<>(List.of(new Node(null, null)));
    Supplier<Object> any =
        () -> random.nextInt(8) == 0 ? null : all.get(random.nextInt(all.size()));
    while (all.size() < size) {
      all.add(
          switch (random.nextInt(10)) {
            case 0 -> "text " + random.nextInt();
            case 1 -> new long[] {random.nextLong()};
            case 2 -> new Object[random.nextInt(6)];
            case 3 -> new ArrayList<>();
            case 4 -> new LinkedList<>();
            case 5 -> new LinkedHashMap<>();
            case 6 -> new TreeMap<>();
            case 7 ->
                new Wide(
                    any.get(), any.get(), any.get(), any.get(), any.get(), any.get(), any.get(),
                    any.get(), any.get());
            default -> new Node(null, null);
          });
    }
    for (Object object : all) {
      if (object instanceof Node node) {
        node.next = any.get();
        node.other = any.get();
      } else if (object instanceof Object[] array) {
        Arrays.setAll(array, i -> any.get());
      }
      for (int i = random.nextInt(5); i > 0; i--) {
        Object key = any.get();
        if (object instanceof List<?> list) {
          ((List<Object>) list).add(key);
        } else if (object instanceof Map<?, ?> map) {
          boolean byIdentity = key instanceof Node && map instanceof LinkedHashMap;
          ((Map<Object, Object>) map).put(byIdentity ? key : "key " + i, any.get());
        }
      }
    }
    return all.toArray();
  }

  /** Numbers the mutable objects in {@code numbers}, in the order in which it meets them. */
  static String describe(Object root, IdentityHashMap<Object, Integer> numbers) {
    StringBuilder text = new StringBuilder();
    List<Object> queue = new ArrayList<>(List.of(root));
    numbers.put(root, 0);
    for (int i = 0; i < queue.size(); i++) {
      text.append('\n').append(queue.get(i).getClass().getSimpleName());
      for (Object child : children(queue.get(i))) {
        boolean value = child == null || child instanceof String || child instanceof Long;
        if (!value && numbers.putIfAbsent(child, queue.size()) == null) {
          queue.add(child);
        }
        text.append(' ').append(value ? child : "#" + numbers.get(child));
      }
    }
    return text.toString();
  }

  private static List<?> children(Object object) {
    if (object instanceof Node node) {
      return Arrays.asList(node.next, node.other);
    } else if (object instanceof Wide w) {
      return Arrays.asList(w.a(), w.b(), w.c(), w.d(), w.e(), w.f(), w.g(), w.h(), w.i());
    } else if (object instanceof Object[] array) {
      return Arrays.asList(array);
    } else if (object instanceof long[] array) {
      return List.of(array[0]);
    } else if (object instanceof Map<?, ?> map) {
      List<Object> pairs = new ArrayList<>();
      map.forEach((key, value) -> pairs.addAll(Arrays.asList(key, map.get(key))));
      return pairs;
    }
    return (List<?>) object;
  }
}
