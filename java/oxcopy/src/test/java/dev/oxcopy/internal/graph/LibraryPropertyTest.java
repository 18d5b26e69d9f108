package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import clojure.lang.PersistentHashMap;
import clojure.lang.PersistentHashSet;
import clojure.lang.PersistentTreeSet;
import clojure.lang.RT;
import com.carrotsearch.hppc.ObjectHashSet;
import com.carrotsearch.hppc.ObjectIdentityHashSet;
import com.carrotsearch.hppc.ObjectIntHashMap;
import dev.oxcopy.DeepCopy;
import dev.oxcopy.Sizes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kotlinx.collections.immutable.ExtensionsKt;
import org.agrona.collections.Object2ObjectHashMap;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.joda.time.Period;
import org.junit.jupiter.api.Test;
import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.OrderedPSet;
import org.pcollections.TreePSet;

/**
 * Seeded graphs of other libraries' collections, copied in shuffled order. Whatever came before,
 * each copy has its original's contents, shares none that are mutable, and finds them all.
 */
class LibraryPropertyTest {
  /** Mutable, and hashed by identity. */
  static final class Item {
    final int id;
    int uses;

    Item(int id) {
      this.id = id;
    }

    @Override
    public String toString() {
      return "item " + id + " " + uses;
    }
  }

  record Pair(String name, Item item) {}

  record Point(int x) {}

  private static final Comparator<Object> BY_TEXT = Comparator.comparing(Object::toString);
  private static final Comparator<Object> BY_IDENTITY =
      Comparator.comparingInt(System::identityHashCode);

  private record Kind<T>(
      Function<List<Object>, T> make, BiPredicate<T, Object> finds, Function<T, Object[]> list) {}

  private record Sample<T>(Kind<T> kind, List<Object> keys, T collection) {
    static <T> Sample<T> of(Kind<T> kind, List<Object> keys) {
      return new Sample<>(kind, keys, kind.make().apply(keys));
    }

    List<String> contents(T of) {
      return Stream.of(kind.list().apply(of)).map(Object::toString).sorted().toList();
    }

    void check(DeepCopy.Result<?> result) {
      T copy = result.copyOf(collection);
      String about = collection.getClass().getName() + " of " + keys.size();
      assertThat(contents(copy)).as(about).isEqualTo(contents(collection)).hasSameSizeAs(keys);
      for (Object key : keys) {
        boolean mutable = !(key instanceof String || key instanceof Point);
        assertThat(result.copyOf(key) != key).as("%s: %s", about, key).isEqualTo(mutable);
        assertThat(kind.finds().test(copy, result.copyOf(key))).as("%s: %s", about, key).isTrue();
        assertThat(kind.finds().test(collection, key)).as(about).isTrue();
      }
      assertThat(Stream.of(kind.list().apply(copy))).allMatch(key -> result.copyOf(key) == key);
    }
  }

  private static Kind<Set<?>> set(Function<List<Object>, Set<?>> make) {
    return new Kind<>(make, Set::contains, Set::toArray);
  }

  private static Kind<Map<?, ?>> map(Function<Map<Object, Object>, Map<?, ?>> make) {
    return new Kind<>(
        keys -> make.apply(keys.stream().collect(Collectors.toMap(key -> key, key -> new int[1]))),
        (map, key) -> map.get(key) != null,
        map -> map.keySet().toArray());
  }

  private static <T> T with(T target, List<Object> keys, BiConsumer<T, Object> add) {
    keys.forEach(key -> add.accept(target, key));
    return target;
  }

  private static List<Kind<?>> kinds() {
    return List.of(
        set(HashTreePSet::from),
        set(OrderedPSet::from),
        set(keys -> TreePSet.from(BY_TEXT, keys)),
        set(keys -> TreePSet.from(BY_IDENTITY, keys)),
        map(HashTreePMap::from),
        set(PersistentHashSet::create),
        set(keys -> PersistentTreeSet.create(BY_IDENTITY, RT.seq(keys))),
        map(entries -> (Map<?, ?>) PersistentHashMap.create(entries)),
        set(ExtensionsKt::toPersistentHashSet),
        set(ExtensionsKt::toPersistentSet),
        map(ExtensionsKt::toPersistentHashMap),
        map(ExtensionsKt::toPersistentMap),
        set(keys -> with(new org.agrona.collections.ObjectHashSet<>(), keys, Set::add)),
        map(
            entries ->
                with(
                    new Object2ObjectHashMap<>(),
                    List.copyOf(entries.keySet()),
                    (map, key) -> map.put(key, 1))),
        new Kind<>(
            keys -> ObjectHashSet.from(keys.toArray()),
            ObjectHashSet::contains,
            ObjectHashSet::toArray),
        new Kind<>(
            keys -> ObjectIdentityHashSet.from(keys.toArray()),
            ObjectHashSet::contains,
            ObjectHashSet::toArray),
        new Kind<>(
            keys -> ObjectIntHashMap.from(keys.toArray(), new int[keys.size()]),
            ObjectIntHashMap::containsKey,
            map -> map.keys().toArray()),
        set(HashSet::new),
        set(Set::copyOf),
        map(ConcurrentHashMap::new));
  }

  private static Object key(Random random, int kind, int id) {
    return switch (kind == 0 ? 1 + random.nextInt(6) : kind) {
      case 1 -> new Item(id);
      case 2 -> new Pair("p", new Item(id));
      case 3 -> List.of(new Item(id));
      case 4 -> new Date(1000L * id);
      case 5 -> new Point(id);
      default -> "key " + id;
    };
  }

  @Test
  void everyCopyIsEqualIndependentAndSearchable() {
    Random random = new Random(21);
    List<List<Sample<?>>> graphs = new ArrayList<>();
    List<Kind<?>> kinds = kinds();
    for (int round = 0; round < 12 * kinds.size(); round++) {
      int keyKind = random.nextInt(7);
      List<Object> pool = IntStream.range(0, 60).mapToObj(id -> key(random, keyKind, id)).toList();
      List<Sample<?>> graph = new ArrayList<>();
      // The collections of one graph have some keys in common.
      for (int i = random.nextInt(3); i >= 0; i--) {
        Kind<?> kind = kinds.get(i == 0 ? round % kinds.size() : random.nextInt(kinds.size()));
        int from = random.nextInt(10);
        graph.add(
            Sample.of(
                kind,
                pool.subList(from, from + 1 + random.nextInt(random.nextBoolean() ? 4 : 50))));
      }
      graphs.add(graph);
    }
    DeepCopy.Copier copier = DeepCopy.builder().build();
    for (int pass = 0; pass < 2; pass++) {
      Collections.shuffle(graphs, random);
      for (List<Sample<?>> graph : graphs) {
        Object[] root = graph.stream().map(Sample::collection).toArray();
        long weight = Sizes.weight(root);
        long size = Sizes.deep(root);
        DeepCopy.Result<?> result = copier.copyWithMapping(root);
        assertThat(List.of(Sizes.weight(root), Sizes.deep(root))).containsExactly(weight, size);
        graph.forEach(sample -> sample.check(result));
      }
    }
  }

  @Test
  void jodaValuesStayEqual() {
    DateTime time = new DateTime(2020, 2, 3, 4, 5, DateTimeZone.forID("Europe/Paris"));
    List<Object> values =
        List.of(time, time.toLocalDate(), Period.days(3), time.toMutableDateTime());
    assertThat(DeepCopy.of(values)).isEqualTo(values).last().isNotSameAs(values.get(3));
  }
}
