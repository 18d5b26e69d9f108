package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Equivalence;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.MapMaker;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.oxcopy.DeepCopy;
import dev.oxcopy.DeepCopyException;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.objects.ObjectOpenHashSet;
import it.unimi.dsi.fastutil.objects.Reference2ObjectOpenHashMap;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Date;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kotlin.collections.MapsKt;
import org.apache.commons.collections4.bidimap.DualHashBidiMap;
import org.apache.commons.collections4.map.Flat3Map;
import org.apache.commons.collections4.map.HashedMap;
import org.apache.commons.collections4.map.LRUMap;
import org.apache.commons.collections4.map.ReferenceIdentityMap;
import org.eclipse.collections.impl.bag.mutable.HashBag;
import org.eclipse.collections.impl.block.factory.HashingStrategies;
import org.eclipse.collections.impl.map.mutable.UnifiedMap;
import org.eclipse.collections.impl.map.mutable.primitive.ObjectIntHashMap;
import org.eclipse.collections.impl.map.strategy.mutable.UnifiedMapWithHashingStrategy;
import org.eclipse.collections.impl.set.mutable.UnifiedSet;
import org.junit.jupiter.api.Test;
import scala.jdk.javaapi.CollectionConverters;

/** The hash tables of other libraries, with keys whose hashes depend on identity. */
class ForeignTablesTest {
  /** Mutable, and hashed by identity. */
  static final class Key {
    int id;

    Key(int id) {
      this.id = id;
    }
  }

  record Wrapped(Key key) {}

  /** It works its hash out once, from that of its part. */
  static final class Cached {
    final Key key;
    final int hash;

    Cached(Key key) {
      this.key = key;
      hash = Objects.hash(key);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Cached cached && cached.key == key;
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  /** An application's own table, which implements nothing. */
  static final class Homemade {
    final Key[] slots = new Key[1 << 10];

    int place(Key key) {
      int at = key.hashCode() & (slots.length - 1);
      while (slots[at] != null && slots[at] != key) {
        at = (at + 1) & (slots.length - 1);
      }
      return at;
    }
  }

  record Call(String name, Object[] arguments) {}

  /** It hashes an object that has a {@code hashCode} of its own by identity, two levels down. */
  record FirstOf(List<Date> dates) {
    @Override
    public boolean equals(Object other) {
      return other == this;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(dates.get(0));
    }
  }

  /** It leaves that to another class, whose method's name gives nothing away. */
  record Delegating(Date date) {
    @Override
    public boolean equals(Object other) {
      return other == this;
    }

    @Override
    public int hashCode() {
      return numberOf(date);
    }
  }

  record Summed(List<Date> dates) {
    @Override
    public boolean equals(Object other) {
      return other == this;
    }

    @Override
    public int hashCode() {
      return dates.stream().mapToInt(System::identityHashCode).sum();
    }
  }

  interface Numbered {
    Date date();

    default int number() {
      return describe(date()).hashCode();
    }
  }

  abstract static class Template {
    abstract int number();

    @Override
    public boolean equals(Object other) {
      return other == this;
    }

    @Override
    public int hashCode() {
      return number();
    }
  }

  /** Its hash comes by way of an override, a default method and a helper that gives a text. */
  static final class Roundabout extends Template implements Numbered {
    final Date date = new Date(0);

    @Override
    public Date date() {
      return date;
    }

    @Override
    public int number() {
      return Numbered.super.number();
    }
  }

  private static String describe(Object object) {
    return "@" + System.identityHashCode(object);
  }

  static final class Precomputed {
    final Date date;
    final int hash;

    Precomputed(Date date) {
      this.date = date;
      hash = numberOf(date);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Precomputed key && key.date == date;
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  @Test
  void aHashThatAConstructorTookStillFitsANewKey() {
    Set<Precomputed> copy = DeepCopy.of(new HashSet<>(Set.of(new Precomputed(new Date()))));
    assertThat(copy.contains(new Precomputed(copy.iterator().next().date))).isTrue();
  }

  private static int numberOf(Object object) {
    return System.identityHashCode(object);
  }

  private static Object proxy(int id) {
    return Proxy.newProxyInstance(
        Key.class.getClassLoader(),
        new Class<?>[] {Runnable.class},
        (self, method, arguments) ->
            switch (method.getName()) {
              case "hashCode" -> numberOf(self);
              case "equals" -> self == arguments[0];
              default -> "proxy " + id;
            });
  }

  static Stream<List<Object>> keysOfEachKind(int count) {
    return Stream.<IntFunction<Object>>of(
            Key::new,
            i -> new Object(),
            i -> new int[1],
            i -> new Wrapped(new Key(i)),
            i -> new Cached(new Key(i)),
            i -> List.of("a", new Key(i)),
            i -> new HashSet<>(Set.of(new Key(i))),
            i -> ImmutableMap.of("a", new Key(i)),
            i -> new Call("m", new Object[] {i}),
            i -> new FirstOf(List.of(new Date(i))),
            i -> new Summed(List.of(new Date(i))),
            i -> new Roundabout(),
            i -> new Delegating(new Date(i)),
            i -> Equivalence.identity().wrap(new Date(i)),
            i -> new IdentityHashMap<>(Map.of(new Date(i), new Date(i))),
            ForeignTablesTest::proxy,
            Date::new)
        .map(key -> IntStream.range(0, count).mapToObj(key).toList());
  }

  /** Copies the table with its keys, of each kind and in several numbers, and seeks every key. */
  private static <T> void assertFinds(
      Function<List<Object>, T> make, BiPredicate<T, Object> finds, int... sizes) {
    for (int size : sizes.length > 0 ? sizes : new int[] {1, 3, 100}) {
      for (List<Object> keys : keysOfEachKind(size).toList()) {
        T table = make.apply(keys);
        var result = DeepCopy.builder().build().copyWithMapping(List.of(keys, table));
        T copy = result.copyOf(table);
        assertThat(result.copyOf(keys).stream().filter(key -> finds.test(copy, key)).count())
            .as("%s of %s", table.getClass(), keys.get(0).getClass())
            .isEqualTo(size);
        assertThat(result.copyOf(keys).get(0)).isNotSameAs(keys.get(0));
        // These promise no order, and are rebuilt.
        boolean unordered = table.getClass().getName().matches(".*(ObjectOpenHashSet|UnifiedSet)");
        if (table instanceof Collection<?> all && !unordered) {
          assertThat(new ArrayList<Object>((Collection<?>) copy))
              .isEqualTo(new ArrayList<>(all).stream().map(result::copyOf).toList());
        }
      }
    }
  }

  private static <M extends Map<Object, Object>> M filled(M map, List<Object> keys) {
    keys.forEach(key -> map.put(key, key));
    return map;
  }

  @Test
  void guava() {
    assertFinds(ImmutableSet::copyOf, Set::contains);
    assertFinds(ImmutableMultiset::copyOf, Collection::contains);
    assertFinds(keys -> Maps.toMap(keys, key -> 1), Map::containsKey);
    assertFinds(keys -> Maps.toMap(keys, key -> 1).keySet(), Set::contains);
    assertFinds(keys -> filled(new MapMaker().weakKeys().makeMap(), keys), Map::containsKey);
    assertFinds(keys -> filled(CacheBuilder.newBuilder().build().asMap(), keys), Map::containsKey);
    assertFinds(keys -> HashMultiset.create(keys), (set, key) -> set.count(key) == 1, 1);
    assertFinds(
        keys -> {
          Multimap<Object, Object> multimap = LinkedHashMultimap.create();
          keys.forEach(key -> multimap.put("all", key));
          keys.forEach(key -> multimap.put(key, "own"));
          return multimap;
        },
        (multimap, key) -> multimap.containsEntry("all", key) && multimap.containsKey(key));
  }

  @Test
  void aMapThatIsSearchedByValueFindsItsValues() {
    Function<List<Object>, BiMap<Object, Object>> numbered =
        keys -> {
          BiMap<Object, Object> map = HashBiMap.create();
          keys.forEach(key -> map.put(map.size(), key));
          return map;
        };
    assertFinds(numbered, (map, key) -> map.inverse().containsKey(key));
    assertFinds(
        numbered.andThen(ImmutableBiMap::copyOf), (map, key) -> map.inverse().containsKey(key));
    assertFinds(numbered.andThen(DualHashBidiMap::new), (map, key) -> map.getKey(key) != null);
  }

  @Test
  void fastutil() {
    assertFinds(ObjectOpenHashSet::new, Set::contains);
    assertFinds(keys -> filled(new Object2ObjectLinkedOpenHashMap<>(), keys), Map::containsKey);
    assertFinds(keys -> filled(new Reference2ObjectOpenHashMap<>(), keys), Map::containsKey);
    assertFinds(
        keys -> new Object2IntOpenHashMap<>(keys.toArray(), new int[keys.size()]),
        Map::containsKey);
  }

  @Test
  void eclipseAndCommons() {
    assertFinds(UnifiedSet::newSet, Set::contains);
    assertFinds(HashBag::newBag, Collection::contains);
    assertFinds(keys -> UnifiedSet.newSet(keys).toImmutable(), (set, key) -> set.contains(key));
    assertFinds(keys -> filled(new UnifiedMap<>(), keys), Map::containsKey);
    assertFinds(
        keys ->
            filled(new UnifiedMapWithHashingStrategy<>(HashingStrategies.identityStrategy()), keys),
        Map::containsKey);
    assertFinds(
        keys -> {
          ObjectIntHashMap<Object> map = new ObjectIntHashMap<>();
          keys.forEach(key -> map.put(key, 1));
          return map;
        },
        ObjectIntHashMap::containsKey);
    assertFinds(keys -> filled(new HashedMap<>(), keys), Map::containsKey);
    assertFinds(keys -> filled(new LRUMap<>(200), keys), Map::containsKey);
    assertFinds(keys -> filled(new Flat3Map<>(), keys), Map::containsKey);
    assertFinds(keys -> filled(new ReferenceIdentityMap<>(), keys), Map::containsKey);
  }

  @Test
  void scalaAndKotlin() {
    assertFinds(
        keys -> CollectionConverters.asScala(keys).<Object>toSet(), (set, k) -> set.contains(k));
    assertFinds(
        keys -> scala.collection.mutable.HashSet.from(CollectionConverters.asScala(keys)),
        (set, key) -> set.contains(key));
    assertFinds(
        keys -> CollectionConverters.asScala(keys).groupBy(key -> key),
        (map, key) -> map.contains(key));
    assertFinds(keys -> MapsKt.build(filled(MapsKt.createMapBuilder(), keys)), Map::containsKey);
  }

  @Test
  void aTableOfTheApplicationsOwn() {
    Homemade table = new Homemade();
    IntStream.range(0, 100).mapToObj(Key::new).forEach(key -> table.slots[table.place(key)] = key);
    Homemade copy = DeepCopy.of(table);
    assertThat(Stream.of(copy.slots).filter(k -> k != null && copy.slots[copy.place(k)] == k))
        .hasSize(100)
        .doesNotContainAnyElementsOf(Stream.of(table.slots).toList());
  }

  @Test
  void aCachedHashIsThatOfAnEqualObjectMadeLater() {
    Cached copy = DeepCopy.of(new Cached(new Key(1)));
    assertThat(copy).hasSameHashCodeAs(new Cached(copy.key));
  }

  @Test
  void aViewAndAnIteratorGoOnOverTheCopy() {
    Set<Key> set = new ObjectOpenHashSet<>(IntStream.range(0, 50).mapToObj(Key::new).toList());
    Iterator<Key> rest = set.iterator();
    rest.next();
    var result = DeepCopy.builder().build().copyWithMapping(List.of(set, rest));
    Key second = result.copyOf(rest).next();
    result.copyOf(rest).remove();
    assertThat(second.id).isEqualTo(rest.next().id);
    assertThat(result.copyOf(set)).hasSize(49).doesNotContain(second);
    assertThat(set).hasSize(50);
  }

  @Test
  void aComparatorMayUseIdentityHashes() {
    Comparator<Object> byHash = Comparator.comparingInt(System::identityHashCode);
    Function<Collection<Object>, Function<List<Object>, Collection<Object>>> fill =
        empty ->
            keys -> {
              empty.clear();
              empty.addAll(keys);
              return empty;
            };
    assertFinds(fill.apply(new TreeSet<>(byHash)), Collection::contains, 20);
    assertFinds(fill.apply(new ConcurrentSkipListSet<>(byHash)), Collection::contains, 20);
    PriorityQueue<Object> queue = new PriorityQueue<>(byHash);
    IntStream.range(0, 50).mapToObj(Key::new).forEach(queue::add);
    PriorityQueue<Object> copy = DeepCopy.of(queue);
    assertThat(Stream.generate(copy::remove).limit(50).toList()).isSortedAccordingTo(byHash);
  }

  @Test
  void whatIsNoKeyGetsAHashOfItsOwn() {
    List<Key> values = IntStream.range(0, 20).mapToObj(Key::new).toList();
    Object root =
        List.of(
            Maps.uniqueIndex(values, key -> "k" + key.id),
            new HashedMap<>(Maps.uniqueIndex(values, key -> key.id)),
            new HashSet<>(values),
            CollectionConverters.asScala(values).map(key -> "k" + key.id).toSet(),
            Struct.newBuilder()
                .putFields("a", Value.newBuilder().setBoolValue(true).build())
                .build(),
            ImmutableList.copyOf(values));
    var mapping = DeepCopy.builder().build().copyWithMapping(root).mapping();
    assertThat(mapping.keySet())
        .filteredOn(
            key -> System.identityHashCode(key) == System.identityHashCode(mapping.get(key)))
        .map(Object::getClass)
        .isEmpty();
  }

  @Test
  void aTableWhoseKeysARuleChangesIsRebuiltOrRefusedAndTheRemedyWorks() {
    Set<Date> dates = ImmutableSet.copyOf(IntStream.range(0, 50).mapToObj(Date::new).toList());
    DeepCopy.Builder shifting =
        DeepCopy.builder().copier(Date.class, date -> new Date(date.getTime() + 1000));
    Object scalaSet = CollectionConverters.asScala(dates).toList().toSet();
    for (Object table : List.of(ImmutableMultiset.copyOf(dates), scalaSet)) {
      assertThatThrownBy(() -> shifting.build().copy(new Object[] {table}))
          .isInstanceOf(DeepCopyException.class)
          .hasMessageContainingAll(" at root[0]", "copierWithParts(");
    }
    assertThat(shifting.build().copy(ImmutableMap.of("a", new Date(0), "b", new Date(1))))
        .containsEntry("a", new Date(1000));
    assertThat(shifting.build().copy(dates).contains(new Date(1049))).isTrue();
    shifting.copierWithParts(
        ImmutableMultiset.class,
        (bag, parts) ->
            ImmutableMultiset.copyOf(Stream.of(bag.toArray()).map(parts::copy).toList()));
    assertThat(shifting.build().copy(ImmutableMultiset.copyOf(dates)).count(new Date(1049)))
        .isOne();
  }
}
