package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ForwardingConcurrentMap;
import dev.oxcopy.DeepCopy;
import dev.oxcopy.DeepCopyException;
import dev.oxcopy.SizeLimitException;
import dev.oxcopy.Sizes;
import dev.oxcopy.internal.graph.CopiedCollectionsTest.Key;
import dev.oxcopy.testing.Fork;
import dev.oxcopy.testing.Outcome;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import scala.collection.concurrent.TrieMap;
import scala.jdk.javaapi.CollectionConverters;

/** Collections that another thread changes while they are copied or measured. */
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LiveCollectionsTest {
  private static final int SIZE = 100;

  /** A queue of the application's own. Removed links still lead on to the newest. */
  static final class Homemade {
    volatile Link head = new Link();
    Link tail = head;

    void add() {
      tail.next = new Link();
      tail = tail.next;
    }
  }

  static final class Link {
    volatile Link next;
  }

  static Stream<Collection<Key>> collections() {
    return Stream.of(
        new ConcurrentLinkedQueue<>(),
        new ConcurrentLinkedDeque<>(),
        new LinkedTransferQueue<>(),
        new LinkedBlockingQueue<>(),
        new LinkedBlockingQueue<>(2 * SIZE) {},
        new LinkedBlockingDeque<>(),
        new ArrayBlockingQueue<>(2 * SIZE),
        new PriorityBlockingQueue<>(),
        new DelayQueue<>(),
        new ConcurrentSkipListSet<>(),
        ConcurrentHashMap.newKeySet(),
        new CopyOnWriteArrayList<>(),
        new CopyOnWriteArraySet<>(),
        new Vector<>(),
        Collections.synchronizedList(new LinkedList<>()),
        Collections.synchronizedSet(new LinkedHashSet<>()),
        Collections.synchronizedSortedSet(new TreeSet<>()));
  }

  /** Runs {@code check} while a thread calls {@code write} with 0, 1, 2 and so on. */
  static void whileWriting(IntConsumer write, int rounds, Runnable check) {
    AtomicBoolean done = new AtomicBoolean();
    AtomicInteger writes = new AtomicInteger();
    Thread writer =
        new Thread(
            () -> {
              for (int i = 0; !done.get(); i++) {
                write.accept(i);
                writes.lazySet(i);
              }
            });
    writer.start();
    try {
      // Only a round that the writer overlapped counts.
      for (int left = rounds; left > 0 && writer.isAlive(); ) {
        int before = writes.get();
        check.run();
        left -= writes.get() != before ? 1 : 0;
      }
      assertThat(writer.isAlive()).isTrue();
    } finally {
      done.set(true);
    }
  }

  @ParameterizedTest
  @MethodSource("collections")
  void theCopyOfACollectionInUseIsSound(Collection<Key> original) {
    Key[] window = new Key[SIZE];
    for (int i = 0; i < SIZE; i++) {
      window[i] = new Key(i);
      original.add(window[i]);
    }
    IntConsumer slide =
        i -> {
          Key oldest = window[i % SIZE];
          window[i % SIZE] = new Key(SIZE + i);
          original.add(window[i % SIZE]);
          boolean removed =
              original instanceof Queue<Key> queue ? queue.poll() != null : original.remove(oldest);
          assertThat(removed).isTrue();
        };
    whileWriting(
        slide,
        10,
        () -> {
          Collection<Key> copy = DeepCopy.of(original);
          List<Key> seen = new ArrayList<>(copy);
          assertThat(copy).hasSameClassAs(original).hasSize(seen.size());
          assertThat(seen.stream().map(key -> key.id).distinct().count()).isEqualTo(seen.size());
          assertThat(seen.stream().allMatch(copy::remove)).isTrue();
          assertThat(copy.isEmpty() && copy.add(new Key(0)) && copy.size() == 1).isTrue();
          if (original instanceof BlockingQueue && !(original instanceof LinkedTransferQueue)) {
            assertThat(seen.size()).isBetween(SIZE, SIZE + 1);
          }
        });
  }

  @Test
  void whatStaysInAQueueIsAllCopiedAndCounted() {
    Queue<Integer> queue = new ConcurrentLinkedQueue<>(Collections.nCopies(20_000, 1));
    long quiet = Sizes.deep(queue);
    whileWriting(
        i -> queue.add(queue.remove()),
        5,
        () -> {
          assertThat(DeepCopy.of(queue).size()).isGreaterThan(10_000);
          assertThat(Sizes.deep(queue)).isGreaterThan(quiet / 2);
        });
  }

  @Test
  void theThreadsThatWaitOnAQueueAreLeftBehind() throws Exception {
    for (BlockingQueue<String> queue :
        List.<BlockingQueue<String>>of(
            new LinkedBlockingQueue<>(3),
            new ArrayBlockingQueue<>(3, true),
            new LinkedTransferQueue<>(),
            new SynchronousQueue<>(true))) {
      Thread taker = new Thread(() -> Outcome.of(queue::take));
      taker.start();
      while (taker.getState() != Thread.State.WAITING) {
        Thread.sleep(1);
      }
      BlockingQueue<String> copy = DeepCopy.of(queue);
      assertThat(copy.remainingCapacity()).isEqualTo(queue.remainingCapacity());
      assertThat(copy.offer("a")).isEqualTo(!(queue instanceof SynchronousQueue));
      assertThat(taker.isAlive()).isTrue();
      queue.put("b");
      taker.join();
    }
  }

  @Test
  void anIteratorOverAQuietQueueWorksOnTheCopy() {
    for (Queue<String> queue :
        List.<Queue<String>>of(
            new ConcurrentLinkedQueue<>(),
            new LinkedBlockingQueue<>(),
            new ArrayBlockingQueue<>(4))) {
      queue.addAll(List.of("a", "b", "c"));
      Iterator<String> rest = queue.iterator();
      rest.next();
      var result = DeepCopy.builder().build().copyWithMapping(List.of(queue, List.of(rest)));
      assertThat(result.copyOf(rest).next()).isEqualTo("b");
      result.copyOf(rest).remove();
      assertThat(result.copyOf(queue)).containsExactly("a", "c");
      assertThat(queue).hasSize(3);
    }
  }

  static Stream<Map<Object, Object>> mapsOfOtherLibraries() {
    return Stream.of(
        CacheBuilder.newBuilder().maximumSize(SIZE).build().asMap(),
        new org.eclipse.collections.impl.map.mutable.ConcurrentHashMap<>(),
        CollectionConverters.asJava(new TrieMap<>()));
  }

  @ParameterizedTest
  @MethodSource("mapsOfOtherLibraries")
  void anotherLibrarysMapIsRefusedIfItChangesButNotIfAValueDoes(Map<Object, Object> map) {
    AtomicInteger value = new AtomicInteger();
    map.put("a", new SizesTest.Node(value, new Object[] {new Date()}));
    // Each copier stands in for a writer, when the map has been read.
    DeepCopy.Copier counting =
        DeepCopy.builder().copier(Date.class, date -> new Date(value.incrementAndGet())).build();
    assertThat(counting.copy(map)).containsOnlyKeys("a");
    DeepCopy.Copier adding =
        DeepCopy.builder()
            .copier(Date.class, date -> map.put("b", "") == null ? date : null)
            .build();
    assertThatThrownBy(() -> adding.copy(map))
        .isInstanceOf(DeepCopyException.class)
        .hasMessageContainingAll("another thread is using it", "copierWithParts(");
    assertThat(DeepCopy.of(map)).containsOnlyKeys("a", "b");
  }

  /** It counts its entries apart, so a writer can be caught between the two steps. */
  static final class Counted extends ForwardingConcurrentMap<String, String> {
    final ConcurrentMap<String, String> entries = new ConcurrentHashMap<>();
    volatile int count;

    /** Goes on as soon as a copy is looked at. */
    Runnable writer = () -> {};

    @Override
    protected ConcurrentMap<String, String> delegate() {
      return entries;
    }

    @Override
    public int size() {
      writer.run();
      return count;
    }
  }

  @Test
  void aMapThatMiscountsItselfIsCopiedAgain() {
    Counted map = new Counted();
    map.entries.put("a", "");
    assertThat(DeepCopy.of(map).size()).isZero(); // No writer goes on, so that is how it is.

    Counted caught = new Counted();
    caught.entries.put("a", "");
    caught.writer = () -> caught.count = 1;
    assertThat(DeepCopy.builder().share(Runnable.class).build().copy(caught).size()).isOne();
  }

  @Test
  void aPathLeadsThroughAConcurrentCollection() {
    Object root =
        new ConcurrentHashMap<>(
            Map.of("jobs", new LinkedBlockingQueue<>(List.of(1, new Thread()))));
    assertThatThrownBy(() -> DeepCopy.of(root)).hasMessageContaining(" at root[\"jobs\"][1]: ");
  }

  @Test
  @Tag(Fork.TAG)
  void noWalkChasesAWriterInASmallHeap() {
    assertThat(Fork.run(Chase.class, List.of("-Xmx256m")).success()).isEqualTo("ended");
  }

  static final class Chase {
    public static void main(String[] arguments) {
      ConcurrentSkipListMap<Integer, Integer> map = new ConcurrentSkipListMap<>();
      for (int i = 0; i < 1000; i++) {
        map.put(1000 + i, 0);
      }
      long quiet = Sizes.deep(map);
      whileWriting(
          i -> map.put(2000 + i, map.pollFirstEntry().getValue()),
          50,
          () -> {
            assertThat(Sizes.deep(map)).isLessThan(2 * quiet);
            assertThat(DeepCopy.of(map).size()).isLessThan(2000);
          });

      Homemade queue = new Homemade();
      for (int i = 0; i < SIZE; i++) {
        queue.add();
      }
      DeepCopy.of(queue);
      whileWriting(
          i -> {
            queue.add();
            queue.head = queue.head.next;
            Thread.onSpinWait();
          },
          20,
          () -> {
            try {
              Sizes.deep(queue);
              DeepCopy.of(queue);
            } catch (SizeLimitException | DeepCopyException clear) {
              assertThat(clear.getMessage()).containsAnyOf("a writer", "another thread");
            }
          });
      System.out.println("ended");
    }
  }

  @Test
  void aChainThatGrowsAsItIsCopiedIsRefused() {
    // The copier stands in for a writer that is always ahead.
    SizesTest.Node head = new SizesTest.Node(null, new StringBuilder());
    SizesTest.Node[] tail = {head};
    DeepCopy.Copier extending =
        DeepCopy.builder()
            .copier(
                StringBuilder.class,
                same -> {
                  for (int i = 0; i < 2; i++) {
                    tail[0].next = new SizesTest.Node(null, new StringBuilder());
                    tail[0] = (SizesTest.Node) tail[0].next;
                  }
                  return same;
                })
            .maxObjects(20_000)
            .build();
    head.next = tail[0] = new SizesTest.Node(null, new StringBuilder());
    assertThatThrownBy(() -> extending.copy(head)).hasMessageContaining("keeps extending");
  }

  @Test
  void aLongRingSetsNothingOff() {
    SizesTest.Node head = SizesTest.chain(100_000);
    SizesTest.Node last = head;
    while (last.next != null) {
      last = (SizesTest.Node) last.next;
    }
    last.next = head;
    assertThat(Sizes.deep(DeepCopy.of(head))).isEqualTo(24 * 100_000);
  }
}
