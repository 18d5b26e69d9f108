package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.MinMaxPriorityQueue;
import dev.oxcopy.DeepCopy;
import dev.oxcopy.internal.graph.CopiedCollectionsTest.Hashed;
import dev.oxcopy.internal.graph.far.FarConstants;
import it.unimi.dsi.fastutil.objects.ObjectHeapPriorityQueue;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import it.unimi.dsi.fastutil.objects.ObjectOpenHashSet;
import java.time.Duration;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.collections4.map.HashedMap;
import org.apache.commons.collections4.queue.CircularFifoQueue;
import org.eclipse.collections.impl.set.mutable.UnifiedSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Collections that oxcopy knows nothing of, and what it does to originals and to identity hashes.
 */
class CheckedCollectionsTest {
  static final class Task {
    int priority;

    Task(int priority) {
      this.priority = priority;
    }
  }

  private static List<Task> tasks(int count) {
    return IntStream.range(0, count).mapToObj(Task::new).toList();
  }

  /** It has its keys in a field named {@code value}. */
  static final class Cells<K> extends AbstractSet<K> {
    static final class Cell<T> {
      final List<T> value = new ArrayList<>();
    }

    final List<Cell<K>> cells = Stream.generate(Cell<K>::new).limit(32).toList();

    @Override
    public boolean add(K key) {
      return cells.get(key.hashCode() & 31).value.add(key);
    }

    @Override
    public boolean contains(Object key) {
      return cells.get(key.hashCode() & 31).value.contains(key);
    }

    @Override
    public Iterator<K> iterator() {
      return cells.stream().flatMap(cell -> cell.value.stream()).iterator();
    }

    @Override
    public int size() {
      return cells.stream().mapToInt(cell -> cell.value.size()).sum();
    }
  }

  /** It implements nothing, and a class in another package does its hashing. */
  static final class Shards {
    final List<ArrayList<Task>> shards = Stream.generate(ArrayList<Task>::new).limit(16).toList();

    List<Task> shardOf(Task key) {
      return shards.get(FarConstants.slot(key));
    }
  }

  @Test
  void handWrittenTablesFindTheirKeys() {
    List<Task> keys = tasks(60);
    Cells<Task> cells = new Cells<>();
    Shards shards = new Shards();
    cells.addAll(keys);
    keys.forEach(key -> shards.shardOf(key).add(key));
    Cells<Task> cellsCopy = DeepCopy.of(cells);
    assertThat(cellsCopy.stream().filter(cellsCopy::contains))
        .hasSize(60)
        .doesNotContainAnyElementsOf(keys);
    Shards copy = DeepCopy.of(shards);
    assertThat(
            copy.shards.stream()
                .flatMap(List::stream)
                .filter(key -> copy.shardOf(key).contains(key)))
        .hasSize(60);
  }

  private static List<Object> heaps(Comparator<Task> order) {
    Queue<Task> guava = MinMaxPriorityQueue.orderedBy(order).create(tasks(100));
    return List.of(guava, new ObjectHeapPriorityQueue<>(tasks(100), order));
  }

  @SuppressWarnings("unchecked")
  private static List<Integer> drain(Object heap) {
    Supplier<Task> poll =
        heap instanceof Queue
            ? ((Queue<Task>) heap)::poll
            : ((it.unimi.dsi.fastutil.PriorityQueue<Task>) heap)::dequeue;
    return Stream.generate(poll).limit(100).map(task -> task.priority).toList();
  }

  @Test
  void aHeapWhoseTiesGoByIdentityPollsAsItsOriginal() {
    for (Object heap :
        heaps(
            Comparator.<Task>comparingInt(task -> task.priority / 50)
                .thenComparingInt(System::identityHashCode))) {
      assertThat(drain(DeepCopy.of(heap))).isEqualTo(drain(heap));
    }
  }

  @Test
  void aHeapIsRefusedOnlyIfARuleReordersIt() {
    for (Object heap : heaps(Comparator.comparingInt(task -> task.priority))) {
      assertThatThrownBy(
              () ->
                  DeepCopy.builder()
                      .copier(Task.class, task -> new Task(-task.priority))
                      .build()
                      .copy(heap))
          .hasMessageContainingAll("another order", "copierWithParts(");
      assertThat(
              drain(
                  DeepCopy.builder()
                      .copier(Task.class, task -> new Task(task.priority + 7))
                      .build()
                      .copy(heap)))
          .isSorted()
          .startsWith(7);
    }
  }

  @Test
  void aQueueWithNoOrderTakesAnyRule() {
    Queue<Date> fifo = new CircularFifoQueue<>(List.of(new Date(1), new Date(2), new Date(3)));
    assertThat(
            DeepCopy.builder()
                .copier(Date.class, date -> new Date(-date.getTime()))
                .build()
                .copy(fifo))
        .map(Date::getTime)
        .containsExactly(-1L, -2L, -3L);
  }

  static Stream<Function<List<Task>, Object>> rebuiltTables() {
    return Stream.of(
        HashSet::new,
        ImmutableSet::copyOf,
        keys -> Maps.toMap(keys, key -> 1),
        keys -> ImmutableBiMap.of(keys.get(0), keys.get(1), keys.get(1), keys.get(0)),
        ObjectOpenHashSet::new,
        ObjectLinkedOpenHashSet::new,
        UnifiedSet::newSet,
        keys -> new HashedMap<>(Maps.toMap(keys, key -> 1)));
  }

  /** Equal identity hashes are what would make a walk over many copies quadratic. */
  @ParameterizedTest
  @MethodSource("rebuiltTables")
  void theCopiesOfATemplateHaveHashesOfTheirOwn(Function<List<Task>, Object> make) {
    Object template = make.apply(tasks(2));
    Set<Integer> hashes = new HashSet<>();
    for (int i = 0; i < 200; i++) {
      Object copy = DeepCopy.of(template);
      Set<?> keys = copy instanceof Map<?, ?> map ? map.keySet() : (Set<?>) copy;
      assertThat(keys.containsAll(keys) && keys.equals(new HashSet<>(keys))).isTrue();
      assertThat(keys.hashCode()).isEqualTo(new HashSet<>(keys).hashCode());
      keys.forEach(key -> hashes.add(System.identityHashCode(key)));
    }
    assertThat(hashes.size()).isGreaterThan(390);
  }

  @Test
  @SuppressWarnings("unchecked")
  void anEntryThatIsHeldFromOutsideStaysInItsTable() {
    Map<Task, Integer> map = new HashedMap<>(Maps.toMap(tasks(20), key -> 1));
    Object[] copy = DeepCopy.of(new Object[] {map, map.entrySet().iterator().next()});
    Map.Entry<Task, Integer> entry = (Map.Entry<Task, Integer>) copy[1];
    entry.setValue(2);
    assertThat(((Map<?, ?>) copy[0]).get(entry.getKey())).isEqualTo(2);
  }

  private static final AtomicInteger REMOVALS = new AtomicInteger();

  static final class Clock extends Ticker {
    long now;

    @Override
    public long read() {
      return now;
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void copyingACacheTellsItsListenerNothing(boolean weak) {
    Clock clock = new Clock();
    CacheBuilder<Object, Object> builder =
        CacheBuilder.newBuilder()
            .ticker(clock)
            .expireAfterWrite(Duration.ofNanos(10))
            .removalListener(removal -> REMOVALS.incrementAndGet());
    Map<Task, Date> cache = (weak ? builder.weakKeys() : builder).<Task, Date>build().asMap();
    List<Task> keys = tasks(400);
    for (Task key : keys) {
      clock.now = key.priority < 200 ? 0 : 5;
      cache.put(key, new Date(0));
    }
    clock.now = 12;
    for (DeepCopy.Builder rules :
        List.of(DeepCopy.builder(), DeepCopy.builder().copier(Date.class, date -> date))) {
      REMOVALS.set(0);
      var result = rules.build().copyWithMapping(List.of(cache, cache.keySet(), keys));
      assertThat(REMOVALS).hasValue(0);
      assertThat(result.copyOf(keys).stream().filter(result.copyOf(cache)::containsKey))
          .hasSize(200);
    }
  }

  static final class Attributes extends Hashtable<String, Object> {}

  /** It is hashed by a table that it shares, and by identity. */
  record Tagged(Attributes attributes, int[] token) {}

  @ParameterizedTest
  @MethodSource("dev.oxcopy.internal.graph.FailingKeysTest#tables")
  void noKeyThatLeadsToASharedHashtableIsHashed(Function<Collection<Object>, Set<Object>> make) {
    Hashed value = new Hashed();
    Attributes attributes = new Attributes();
    attributes.put("a", value);
    int hash = attributes.hashCode();
    Set<Object> set =
        make.apply(
            Stream.<Object>generate(() -> new Tagged(attributes, new int[1])).limit(9).toList());
    AtomicInteger calls = new AtomicInteger();
    value.hash = self -> calls.incrementAndGet() + self.state.hashCode();
    Set<Object> copy = DeepCopy.builder().share(Attributes.class).build().copy(set);
    value.hash = System::identityHashCode;
    assertThat(calls).hasValue(0);
    assertThat(attributes.hashCode()).isEqualTo(hash);
    assertThat(copy.stream().filter(copy::contains).filter(key -> !set.contains(key))).hasSize(9);
  }

  @Test
  void noMethodOfAnOriginalKeyIsCalled() {
    List<Object> keys = new ArrayList<>();
    Set<Object> asked = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int i = 0; i < 9; i++) {
      Hashed key = new Hashed();
      key.state = new Date(i);
      keys.add(key);
    }
    Object tables = List.of(new HashSet<>(keys), ImmutableSet.copyOf(keys));
    keys.forEach(key -> ((Hashed) key).hash = self -> Integer.parseInt("fails " + asked.add(self)));
    DeepCopy.builder()
        .shareInstance(asked)
        .copier(Date.class, date -> new Date(0))
        .build()
        .copy(tables);
    assertThat(asked).isNotEmpty();
    assertThat(keys.stream().filter(asked::contains).count()).isZero();
  }
}
