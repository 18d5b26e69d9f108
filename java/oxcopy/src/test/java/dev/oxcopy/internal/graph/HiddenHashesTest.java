package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import clojure.lang.PersistentHashSet;
import clojure.lang.PersistentVector;
import dev.oxcopy.DeepCopy;
import dev.oxcopy.DeepCopyException;
import dev.oxcopy.internal.graph.far.Hasher;
import io.vavr.collection.TreeSet;
import it.unimi.dsi.fastutil.objects.Object2ObjectOpenHashMap;
import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tables whose faults don't show when they are asked for the keys that they list. */
class HiddenHashesTest {
  private static final int SLOTS = 4096;

  private static List<Object> keys() {
    return Stream.<Object>generate(() -> new int[1]).limit(20).toList();
  }

  /** The place of a key in a table with open addressing, or the free place for it. */
  private static int place(Object[] slots, int hash, Object key) {
    int at = hash & (SLOTS - 1);
    while (slots[at] != null && slots[at] != key) {
      at = (at + 1) & (SLOTS - 1);
    }
    return at;
  }

  /** It lists only the keys that it can look up, as JCTools' NonBlockingHashMap does. */
  static final class Reticent<K> extends AbstractMap<K, K> implements ConcurrentMap<K, K> {
    private final Object[] slots = new Object[SLOTS];
    private int size;

    @Override
    @SuppressWarnings("unchecked")
    public K get(Object key) {
      return (K) slots[place(slots, key.hashCode(), key)];
    }

    @Override
    public K putIfAbsent(K key, K value) {
      slots[place(slots, key.hashCode(), key)] = key;
      size++;
      return null;
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public Set<Entry<K, K>> entrySet() {
      Set<Entry<K, K>> entries = new LinkedHashSet<>();
      for (Object key : slots) {
        if (key != null && get(key) != null) {
          entries.add(Map.entry(get(key), get(key)));
        }
      }
      return entries;
    }

    @Override
    public boolean remove(Object key, Object value) {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean replace(K key, K old, K value) {
      throw new UnsupportedOperationException();
    }

    @Override
    public K replace(K key, K value) {
      throw new UnsupportedOperationException();
    }
  }

  @Test
  void aConcurrentMapWhoseIteratorSkipsLostKeysFindsThemAll() {
    Reticent<Object> map = new Reticent<>();
    List<Object> keys = keys();
    keys.forEach(key -> map.putIfAbsent(key, key));
    var result = DeepCopy.builder().build().copyWithMapping(map);
    assertThat(keys).allMatch(key -> result.copy().get(result.copyOf(key)) != null);
  }

  /** It has no interface to ask, and hashes through a function, as Functional Java's tries do. */
  static final class Delegating<K> {
    private final Hasher<K> hasher = Hasher.natural();
    private final Object[] slots = new Object[SLOTS];

    boolean add(K key) {
      int at = place(slots, hasher.hash(key), key);
      boolean isNew = slots[at] == null;
      slots[at] = key;
      return isNew;
    }
  }

  @Test
  void aStructureThatHoldsItsHasherFindsItsKeys() {
    Delegating<Object> table = new Delegating<>();
    List<Object> keys = keys();
    keys.forEach(table::add);
    var result = DeepCopy.builder().build().copyWithMapping(table);
    assertThat(keys).noneMatch(key -> result.copy().add(result.copyOf(key)));
  }

  @Test
  void aClojureSetFindsAKeyThatIsMadeAnewOfCopiedParts() {
    List<Object> parts = keys();
    var set =
        PersistentHashSet.create(
            parts.stream().map(part -> PersistentVector.create(part, 1)).toList());
    var result = DeepCopy.builder().build().copyWithMapping(set);
    assertThat(parts)
        .allMatch(part -> result.copy().contains(PersistentVector.create(result.copyOf(part), 1)));
  }

  @Test
  void aTreeWithItsComparatorInASharedLeafIsInOrder() {
    List<Object> keys = keys();
    TreeSet<Object> set = TreeSet.ofAll(Comparator.comparingInt(System::identityHashCode), keys);
    var result = DeepCopy.builder().build().copyWithMapping(set);
    assertThat(keys).allMatch(key -> result.copy().contains(result.copyOf(key)));
  }

  static final class Versioned {
    final int[] id;
    int version = 7;

    Versioned(int id) {
      this.id = new int[] {id};
    }

    @Override
    public int hashCode() {
      return 31 * id[0] + version;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Versioned that
          && Arrays.equals(id, that.id)
          && version == that.version;
    }
  }

  @Test
  void aTableIsNotRebuiltInAnArrayThatARuleShares() {
    Map<Versioned, Integer> map = new Object2ObjectOpenHashMap<>();
    for (int id = 0; id < 30; id++) {
      map.put(new Versioned(id), id);
    }
    DeepCopy.Copier copier =
        DeepCopy.builder()
            .shareField(map.getClass(), "value")
            .nullifyField(Versioned.class, "version")
            .build();
    assertThatThrownBy(() -> copier.copy(map)).isInstanceOf(DeepCopyException.class);
    assertThat(map).hasSize(30).allSatisfy((key, value) -> assertThat(value).isEqualTo(key.id[0]));
  }
}
