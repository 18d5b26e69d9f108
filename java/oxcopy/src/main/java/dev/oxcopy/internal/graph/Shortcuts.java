package dev.oxcopy.internal.graph;

import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Copies arrays and the commonest collections in Java. A map's node takes a dozen JNI calls to copy
 * field by field, and a tenth of the time to make with {@code put}.
 *
 * <p>Each copy starts out with the original's elements, which the walk then replaces. None of the
 * methods used here changes the original, not even by caching a view in it.
 */
final class Shortcuts {
  /** Not set by an initializer, whose failure would be final. A race only finds them twice. */
  private static MapFields mapFields;

  private record MapFields(Member table, Member loadFactor, Member accessOrder) {}

  private Shortcuts() {}

  static Object array(Object original) {
    if (original instanceof Object[] array) {
      return array.clone();
    } else if (original instanceof byte[] array) {
      return array.clone();
    } else if (original instanceof int[] array) {
      return array.clone();
    } else if (original instanceof long[] array) {
      return array.clone();
    } else if (original instanceof double[] array) {
      return array.clone();
    } else if (original instanceof char[] array) {
      return array.clone();
    } else if (original instanceof float[] array) {
      return array.clone();
    } else if (original instanceof short[] array) {
      return array.clone();
    }
    return ((boolean[]) original).clone();
  }

  /** A list, or a map whose keys are all shared. Otherwise null. */
  static Object collection(Object original, CopyRules rules) {
    return original instanceof ArrayList<?> list
        ? new ArrayList<Object>(list)
        : map((Map<?, ?>) original, rules);
  }

  /** The objects inside a copied collection, which the walk does not see. */
  static int innerObjects(Object copy) {
    if (copy instanceof ArrayList<?> list) {
      return list.isEmpty() ? 0 : 1;
    }
    int nodes = ((Map<?, ?>) copy).size();
    return nodes == 0 ? 0 : nodes + 1;
  }

  /** The step of a path from such a collection to an element or a value. */
  static String step(Object original, Object child) {
    if (original instanceof List<?> list) {
      return Walk.indexStep(new ArrayList<>(list), child);
    }
    String[] step = {"[?]"};
    try {
      ((Map<?, ?>) original)
          .forEach((key, value) -> step[0] = value == child ? "[" + label(key) + "]" : step[0]);
    } catch (ConcurrentModificationException changing) {
      return step[0];
    }
    return step[0];
  }

  private static String label(Object key) {
    if (key != null && !JdkTypes.isJdk(key.getClass())) {
      return key instanceof Enum<?> constant ? constant.name() : "?"; // No user's code is run.
    }
    String text = key instanceof String ? "\"" + key + "\"" : String.valueOf(key);
    return text.length() <= 60 ? text : text.substring(0, 60) + "...";
  }

  /** With the original's capacity and order of insertion, the copy iterates in the same order. */
  private static Map<Object, Object> map(Map<?, ?> original, CopyRules rules) {
    MapFields fields = mapFields();
    Object[] table = (Object[]) fields.table().get(original);
    int capacity = table == null ? 16 : table.length;
    float load = Float.intBitsToFloat((int) fields.loadFactor().bits(original));
    Map<Object, Object> copy =
        original instanceof LinkedHashMap
            ? new LinkedHashMap<>(capacity, load, fields.accessOrder().bits(original) != 0)
            : new HashMap<>(capacity, load);
    Filler filler = new Filler(copy, rules, original.size());
    try {
      original.forEach(filler);
    } catch (RuntimeException unfit) {
      return null; // A key is not shared or can't be hashed, or the map is changing.
    }
    return filler.remaining == 0 && copy.size() == original.size() ? copy : null;
  }

  private static MapFields mapFields() {
    MapFields fields = mapFields;
    if (fields == null) {
      Object plain = new HashMap<>();
      Member accessOrder = Member.named(new LinkedHashMap<>(), "accessOrder");
      fields =
          new MapFields(
              Member.named(plain, "table"), Member.named(plain, "loadFactor"), accessOrder);
      mapFields = fields;
    }
    return fields;
  }

  private static final class Filler implements BiConsumer<Object, Object> {
    private final Map<Object, Object> copy;
    private final CopyRules rules;
    int remaining;

    Filler(Map<Object, Object> copy, CopyRules rules, int size) {
      this.copy = copy;
      this.rules = rules;
      remaining = size;
    }

    @Override
    public void accept(Object key, Object value) {
      if (remaining-- == 0 || (key != null && !rules.plan(key).shares(key))) {
        throw new Unwind();
      }
      copy.put(key, value);
    }
  }
}
