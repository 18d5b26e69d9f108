package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.DeepCopyException;
import dev.oxcopy.Sizes;
import dev.oxcopy.testing.Outcome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.WeakHashMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every collection of the JDK, filled with keys whose hashes change in the copy. */
class CopiedCollectionsTest {
  /** Mutable, equal only to itself, and hashed by identity. */
  static class Key implements Delayed {
    int id;

    Key(int id) {
      this.id = id;
    }

    @Override
    public int compareTo(Delayed other) {
      return Integer.compare(id, ((Key) other).id);
    }

    @Override
    public long getDelay(TimeUnit unit) {
      return 0;
    }
  }

  /** Equal only to itself, and hashed in any way. */
  static final class Hashed {
    Object state;
    ToIntFunction<Hashed> hash = System::identityHashCode;

    @Override
    public boolean equals(Object other) {
      return other == this;
    }

    @Override
    public int hashCode() {
      return hash.applyAsInt(this);
    }
  }

  static List<Key> keys(int count) {
    return IntStream.range(0, count).mapToObj(Key::new).toList();
  }

  private static List<Map<? super Key, ? super Key>> maps(List<Key> keys) {
    Map<Key, Key> source = new LinkedHashMap<>();
    keys.forEach(key -> source.put(key, key));
    Properties properties = new Properties();
    properties.putAll(source);
    return List.of(
        new HashMap<>(source),
        new LinkedHashMap<>(source),
        new Hashtable<>(source),
        properties,
        new IdentityHashMap<>(source),
        new WeakHashMap<>(source),
        new ConcurrentHashMap<>(source),
        new TreeMap<>(source),
        new ConcurrentSkipListMap<>(source),
        Map.copyOf(source),
        new TreeMap<>(source).descendingMap(),
        Collections.synchronizedMap(new HashMap<>(source)),
        Collections.unmodifiableMap(source),
        new HashMap<>(source) {},
        new Hashtable<>(source) {},
        new WeakHashMap<>(source) {},
        new IdentityHashMap<>(source) {},
        new ConcurrentHashMap<>(source) {});
  }

  private static List<Collection<? super Key>> collections(List<Key> keys) {
    List<Collection<? super Key>> all =
        new ArrayList<>(
            List.of(
                new ArrayList<>(),
                new LinkedList<>(),
                new Vector<>(),
                new Stack<>(),
                new ArrayDeque<>(),
                new PriorityQueue<>(),
                new HashSet<>(),
                new LinkedHashSet<>(),
                new TreeSet<>(),
                new CopyOnWriteArrayList<>(),
                new CopyOnWriteArraySet<>(),
                new ConcurrentLinkedQueue<>(),
                new ConcurrentLinkedDeque<>(),
                new ConcurrentSkipListSet<>(),
                new ArrayBlockingQueue<>(999),
                new LinkedBlockingQueue<>(),
                new LinkedBlockingDeque<>(),
                new LinkedTransferQueue<>(),
                new PriorityBlockingQueue<>(),
                new DelayQueue<>(),
                ConcurrentHashMap.newKeySet(),
                Collections.newSetFromMap(new WeakHashMap<>()),
                new ArrayList<>() {},
                Collections.synchronizedSet(new HashSet<>()),
                Collections.checkedList(new ArrayList<>(), Key.class)));
    all.forEach(collection -> collection.addAll(keys));
    all.add(Set.copyOf(keys));
    all.add(List.copyOf(keys));
    all.add(Arrays.asList(keys.toArray()));
    all.add(Collections.unmodifiableList(new ArrayList<>(keys)));
    all.add(new ArrayList<>(keys).subList(0, keys.size()));
    maps(keys).forEach(map -> all.add(map.keySet()));
    return all;
  }

  private static List<Integer> ids(Collection<?> keys) {
    Stream<Integer> ids = keys.stream().map(key -> ((Key) key).id);
    boolean ordered = keys.spliterator().hasCharacteristics(Spliterator.ORDERED);
    return (ordered && !keys.getClass().getName().contains("Unmodifiable") ? ids : ids.sorted())
        .toList();
  }

  /** Uses a collection, and notes all that can be seen of it. */
  private static List<Object> exercise(Collection<? super Key> collection, List<Key> own) {
    List<Object> seen = new ArrayList<>(List.of(collection.getClass(), ids(collection)));
    seen.add(own.stream().filter(collection::contains).count());
    for (Key key : own.subList(0, own.size() / 2)) {
      seen.add(Outcome.of(() -> collection.remove(key)).toString());
    }
    List<Key> more = IntStream.range(500, 600).mapToObj(Key::new).toList();
    seen.add(Outcome.of(() -> collection.addAll(more)).toString());
    seen.addAll(List.of(ids(collection), collection.containsAll(more), more.size()));
    return seen;
  }

  @Test
  void everyCollectionBehavesAsItsOriginal() {
    for (int size : new int[] {0, 1, 2, 3, 100}) {
      List<Key> keys = keys(size);
      for (int i = 0, count = collections(keys).size(); i < count; i++) {
        Collection<? super Key> original = collections(keys).get(i);
        DeepCopy.Result<?> result =
            DeepCopy.builder().build().copyWithMapping(List.of(keys, original));
        List<Integer> before = ids(original);
        List<Object> ofCopy = exercise(result.copyOf(original), result.copyOf(keys));
        assertThat(ids(original)).isEqualTo(before);
        assertThat(ofCopy)
            .as("%s of %d", original.getClass(), size)
            .isEqualTo(exercise(original, keys));
      }
    }
  }

  @Test
  void everyMapFindsItsValuesAndGrows() {
    List<Key> keys = keys(100);
    for (Map<? super Key, ? super Key> original : maps(keys)) {
      DeepCopy.Result<?> result =
          DeepCopy.builder().build().copyWithMapping(List.of(keys, original));
      Map<? super Key, ? super Key> copy = result.copyOf(original);
      List<Key> more = IntStream.range(500, 999).mapToObj(Key::new).toList();
      boolean grew =
          Outcome.of(() -> more.stream().map(k -> copy.put(k, k)).toList()).thrown() == null;
      assertThat(copy.size()).isEqualTo(grew ? 100 + more.size() : 100);
      assertThat(original.size()).isEqualTo(100);
      for (Key key : result.copyOf(keys)) {
        assertThat(copy.get(key)).as("%s", original.getClass()).isSameAs(key).isNotIn(keys);
      }
    }
  }

  @Test
  void theRemainingKindsWorkToo() throws Exception {
    Set<TimeUnit> units = EnumSet.of(TimeUnit.DAYS);
    assertThat(DeepCopy.of(units).add(TimeUnit.HOURS)).isTrue();
    assertThat(units).containsExactly(TimeUnit.DAYS);
    BitSet bits = BitSet.valueOf(new long[] {5});
    assertThat(DeepCopy.of(bits)).isEqualTo(bits).isNotSameAs(bits);
    BlockingQueue<String> handOff = DeepCopy.of(new SynchronousQueue<>());
    CompletableFuture<Outcome> taken =
        CompletableFuture.supplyAsync(() -> Outcome.of(handOff::take), t -> new Thread(t).start());
    handOff.put("given");
    assertThat(taken.get().value()).isEqualTo("given");
  }

  @Test
  void whereNoHashChangesTheOrderStays() {
    Map<String, int[]> source =
        IntStream.range(0, 12)
            .boxed()
            .collect(Collectors.toMap(i -> "k" + i * 977, i -> new int[1]));
    for (Map<String, int[]> map :
        List.<Map<String, int[]>>of(
            new HashMap<>(),
            new HashMap<>(4096),
            new HashMap<>(2, 9f),
            new Hashtable<>(),
            new ConcurrentHashMap<>(),
            new ConcurrentHashMap<>(4096),
            new WeakHashMap<>())) {
      source.forEach(map::put);
      assertThat(DeepCopy.of(map).keySet()).containsExactlyElementsOf(map.keySet());
    }
  }

  @Test
  void aCacheKeepsItsAccessOrderAndNoneOfItsOverridesRun() {
    class Lru extends LinkedHashMap<Key, String> {
      int asked;

      Lru() {
        super(4, 0.75f, true);
      }

      @Override
      protected boolean removeEldestEntry(Map.Entry<Key, String> eldest) {
        asked++;
        return size() > 3;
      }
    }
    Lru lru = new Lru();
    List<Key> keys = keys(3);
    keys.forEach(key -> lru.put(key, ""));
    lru.get(keys.get(0));
    Lru copy = DeepCopy.of(lru);
    assertThat(copy.asked).isEqualTo(3);
    copy.get(copy.keySet().iterator().next());
    copy.put(new Key(9), "");
    assertThat(ids(copy.keySet())).containsExactly(0, 1, 9);

    Map<String, String> plain = new LinkedHashMap<>(4, 0.75f, true);
    Stream.of("a", "b", "a").forEach(key -> plain.put(key, key));
    Map<String, String> plainCopy = DeepCopy.of(plain);
    plainCopy.get("b");
    assertThat(plainCopy.keySet()).containsExactly("a", "b");
  }

  @Test
  void keysWhoseHashesGoThroughCyclesAndLookUpsAreFound() {
    // Each key's hash needs the set that holds it, and a look-up in the map of the level before.
    List<Map<Hashed, Integer>> levels = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      Map<Hashed, Integer> map = i % 2 == 0 ? new HashMap<>() : new ConcurrentHashMap<>();
      Map<Hashed, Integer> before = i == 0 ? null : levels.get(i - 1);
      Hashed key = new Hashed();
      key.state = map;
      if (before != null) {
        Hashed inner = before.keySet().iterator().next();
        key.hash = self -> System.identityHashCode(self) + before.get(inner);
      }
      map.put(key, i);
      levels.add(map);
    }
    for (Map<Hashed, Integer> copy : DeepCopy.of(levels)) {
      Hashed key = copy.keySet().iterator().next();
      assertThat(copy.containsKey(key) && key.state == copy).isTrue();
    }
  }

  @Test
  void setsOfSetsAndTreeBinsAreFound() {
    Set<Object> outer = new HashSet<>();
    for (int i = 0; i < 40; i++) {
      Hashed colliding = new Hashed();
      colliding.hash = self -> System.identityHashCode(self) & 1;
      outer.addAll(List.of(colliding, new HashSet<>(keys(3)), Set.copyOf(keys(3))));
    }
    Set<Object> copy = DeepCopy.of(outer);
    assertThat(new ArrayList<>(copy).stream().filter(copy::remove).count()).isEqualTo(120);
    assertThat(copy).isEmpty();
  }

  @Test
  void aSetThatHoldsItselfIsCopiedAsItIs() {
    Set<Object> set = new HashSet<>();
    set.add(set);
    Set<Object> copy = DeepCopy.of(set);
    assertThat(copy.iterator().next() == copy && copy != set).isTrue();
  }

  @Test
  void keysThatWouldMergeAreRefused() {
    Set<List<Key>> set = new HashSet<>();
    keys(2).forEach(key -> set.add(Arrays.asList(key)));
    for (Object holder : List.of(set, new HashSet<>(keys(2)), Set.copyOf(keys(3)))) {
      assertThatThrownBy(() -> DeepCopy.builder().nullify(Key.class).build().copy(holder))
          .isInstanceOf(DeepCopyException.class)
          .hasMessageContaining("its keys can't be hashed anew");
    }
  }

  @Test
  void viewsAndIteratorsWorkOnTheCopy() {
    List<String> list = new ArrayList<>(List.of("a", "b"));
    list.add("c");
    Iterator<String> rest = list.iterator();
    rest.next();
    List<String> tail = list.subList(1, 3);
    Map<String, String> map = new HashMap<>(Map.of("k", "v"));
    List<String> readOnly = Collections.unmodifiableList(list);
    Object[] graph = {list, map, map.keySet(), readOnly, new Object[] {rest, tail}};
    DeepCopy.Result<?> result = DeepCopy.builder().build().copyWithMapping(graph);
    assertThat(result.copyOf(rest).next()).isEqualTo("b");
    result.copyOf(tail).clear();
    result.copyOf(map.keySet()).clear();
    assertThat(result.copyOf(readOnly)).containsExactly("a");
    assertThat(result.copyOf(map)).isEmpty();
    assertThat(list + " " + map).isEqualTo("[a, b, c] {k=v}");
  }

  @Test
  @SuppressWarnings("unchecked")
  void anEntryStillWritesThroughToItsMap() {
    for (Object key : List.of("shared", new Key(0))) {
      for (Map<Object, Object> map :
          List.<Map<Object, Object>>of(
              new HashMap<>(), new LinkedHashMap<>(), new Hashtable<>(), new WeakHashMap<>())) {
        map.put(key, "old");
        Map.Entry<Object, Object> entry = map.entrySet().iterator().next();
        Object[] copy =
            DeepCopy.of(new Object[] {map, key, entry, new SizesTest.Node(entry, null)});
        ((Map.Entry<Object, Object>) copy[2]).setValue("new");
        assertThat(((SizesTest.Node) copy[3]).next).isSameAs(copy[2]);
        assertThat(((Map<?, ?>) copy[0]).get(copy[1])).isEqualTo("new");
        assertThat(map.get(key)).isEqualTo("old");
      }
    }
  }

  @Test
  void anIteratorGoesOnOverTheCopyOfItsTable() {
    Function<Set<Key>, Iterator<Key>> started =
        set -> {
          Iterator<Key> iterator = set.iterator();
          iterator.next();
          return iterator;
        };
    Iterator<Key> copy = DeepCopy.of(started.apply(new LinkedHashSet<>(keys(3))));
    copy.remove();
    assertThat(copy).toIterable().extracting(key -> key.id).containsExactly(1, 2);
    Set<Key> set = new HashSet<>(keys(30));
    Iterator<Key> rest = started.apply(set);
    var result = DeepCopy.builder().build().copyWithMapping(List.of(set, rest));
    result.copyOf(rest).remove();
    assertThat(result.copyOf(set).stream().filter(result.copyOf(set)::contains)).hasSize(29);
    assertThat(idsLeft(result.copyOf(rest))).hasSize(29).isEqualTo(idsLeft(rest));
  }

  private static List<Integer> idsLeft(Object cursor) {
    List<Integer> ids = new ArrayList<>();
    (cursor instanceof Spliterator<?> split ? Spliterators.iterator(split) : (Iterator<?>) cursor)
        .forEachRemaining(key -> ids.add(((Key) key).id));
    return ids;
  }

  @Test
  void aCursorThatHoldsOnlyAnIndexKeepsItsPlaceToo() {
    Map<Key, Key> map = new Hashtable<>();
    keys(20).forEach(key -> map.put(key, key));
    for (Object cursor :
        List.of(
            Set.copyOf(map.keySet()).iterator(),
            Map.copyOf(map).keySet().iterator(),
            map.keySet().iterator(),
            new HashMap<>(map).keySet().spliterator().trySplit(),
            new IdentityHashMap<>(map).keySet().spliterator().trySplit())) {
      assertThat(idsLeft(DeepCopy.of(cursor))).as("%s", cursor).isEqualTo(idsLeft(cursor));
    }
    for (Map<Key, Key> kept : List.of(new IdentityHashMap<>(map), new ConcurrentHashMap<>(map))) {
      Iterator<Key> rest = kept.keySet().iterator();
      rest.next();
      List<Integer> copied = new ArrayList<>();
      DeepCopy.of(rest).forEachRemaining(key -> copied.add(key.id));
      assertThat(rest).toIterable().map(key -> key.id).isEqualTo(copied);
    }
  }

  @Test
  void aWeakMapsCopyLetsGoOfItsKeys() throws Exception {
    Key key = new Key(0);
    Map<Key, String> map = new WeakHashMap<>(Map.of(key, "value"));
    Object[] copy = DeepCopy.of(new Object[] {key, map});
    assertThat(((Map<?, ?>) copy[1]).get(copy[0])).isEqualTo("value");
    copy[0] = null;
    for (int i = 0; i < 100 && !((Map<?, ?>) copy[1]).isEmpty(); i++) {
      System.gc();
      Thread.sleep(i);
    }
    assertThat((Map<?, ?>) copy[1]).isEmpty();
    assertThat(map).containsKey(key);
  }

  @Test
  void aConcurrentMapInUseGivesASoundCopy() {
    Map<Integer, Object> map = new ConcurrentHashMap<>();
    keys(50).forEach(key -> map.put(-1 - key.id, key));
    Thread writer = new Thread(() -> IntStream.range(0, 200_000).forEach(i -> map.put(i, "")));
    writer.start();
    do {
      Map<Integer, Object> copy = DeepCopy.of(map);
      assertThat(copy.keySet().stream().filter(copy::containsKey).count()).isEqualTo(copy.size());
      assertThat(IntStream.range(-50, 0).allMatch(copy::containsKey)).isTrue();
    } while (writer.isAlive());
  }

  @Test
  void copyingCachesNothingInTheOriginal() {
    Object maps = List.of(new HashMap<>(Map.of("a", "b")), new HashMap<>(Map.of(new Key(0), "b")));
    long before = Sizes.deep(maps);
    assertThat(Sizes.deep(DeepCopy.of(maps))).isEqualTo(before);
    assertThat(Sizes.deep(maps)).isEqualTo(before);
  }
}
