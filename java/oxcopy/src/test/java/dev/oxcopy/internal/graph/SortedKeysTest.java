package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Multiset;
import com.google.common.collect.Ordering;
import com.google.common.collect.TreeMultiset;
import dev.oxcopy.DeepCopy;
import dev.oxcopy.DeepCopyException;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import it.unimi.dsi.fastutil.objects.ObjectRBTreeSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Sorted collections whose order depends on identity, on the clock or on what a rule changes. */
class SortedKeysTest {
  private record Table(Set<Object> set, List<Object> keys) {
    boolean findsItsKeys() {
      return set.containsAll(keys);
    }
  }

  private record Link(Object next) {}

  private static Set<Object> filled(Set<Object> set, Collection<Object> keys) {
    set.addAll(keys);
    return set;
  }

  /** It is hashed by value, and nothing in its class shows that it is ordered by identity. */
  record Task(List<String> notes) implements Comparable<Task> {
    @Override
    public int compareTo(Task other) {
      return Ordering.arbitrary().compare(this, other);
    }
  }

  static Stream<Function<List<Object>, Set<Object>>> sets() {
    return Stream.of(
        TreeSet::new, ConcurrentSkipListSet::new, ObjectRBTreeSet::new, ImmutableSortedSet::copyOf);
  }

  @ParameterizedTest
  @MethodSource("sets")
  void aNaturalOrderMayUseIdentity(Function<List<Object>, Set<Object>> make) {
    List<Table> tables = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      // Half of the small ones are in order by chance at each attempt.
      List<Object> keys =
          Stream.<Object>generate(() -> new Task(new ArrayList<>()))
              .limit(i == 0 ? 50 : 2)
              .toList();
      tables.add(new Table(make.apply(keys), keys));
    }
    for (DeepCopy.Builder rules :
        List.of(
            DeepCopy.builder(),
            DeepCopy.builder().nullify(Date.class),
            DeepCopy.builder()
                .copierWithParts(Link.class, (old, parts) -> new Link(parts.copy(old.next()))))) {
      Object[] copy = rules.build().copy(new Object[] {new Link(tables), new Date()});
      assertThat((List<?>) ((Link) copy[0]).next())
          .hasSize(200)
          .allMatch(table -> ((Table) table).findsItsKeys());
    }
  }

  /** Each reading of its clock is later than the one before. */
  record Job(Date due, AtomicLong clock) implements Delayed {
    @Override
    public long getDelay(TimeUnit unit) {
      return due.getTime() - clock.incrementAndGet();
    }

    @Override
    public int compareTo(Delayed other) {
      return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }
  }

  private static <T extends Collection<Job>> T withJobs(T jobs) {
    AtomicLong clock = new AtomicLong(1000);
    IntStream.range(0, 20).forEach(i -> jobs.add(new Job(new Date(10L * i), clock)));
    return jobs;
  }

  private static <T> T withDates(T root, LongUnaryOperator change) {
    return DeepCopy.builder()
        .copier(Date.class, date -> new Date(change.applyAsLong(date.getTime())))
        .build()
        .copy(root);
  }

  private static List<Long> drain(Queue<Job> queue) {
    return Stream.generate(queue::poll).limit(20).map(job -> job.due().getTime()).toList();
  }

  static Stream<Queue<Job>> queues() {
    return Stream.of(new PriorityQueue<>(), new PriorityBlockingQueue<>(), new DelayQueue<>());
  }

  @ParameterizedTest
  @MethodSource("queues")
  void aQueueIsRefusedOnlyIfARuleReordersIt(Queue<Job> queue) {
    withJobs(queue);
    assertThatThrownBy(() -> withDates(queue, time -> -time)).hasMessageContaining("another order");
    assertThat(drain(withDates(queue, time -> time / 100 * 100))).isSorted().containsOnly(0L, 100L);
  }

  @ParameterizedTest
  @MethodSource("queues")
  void aQueueThatIsOutOfOrderDrainsAsItsOriginalDoes(Queue<Job> queue) {
    withJobs(queue).element().due().setTime(500);
    assertThat(drain(DeepCopy.of(queue))).startsWith(500L).isEqualTo(drain(queue));
  }

  @Test
  void aSkipListThatARuleReordersOrMergesIsRefused() {
    Set<Date> dates = new ConcurrentSkipListSet<>(List.of(new Date(1), new Date(2), new Date(3)));
    assertThatThrownBy(() -> withDates(dates, time -> -time)).hasMessageContaining("another order");
    assertThatThrownBy(() -> withDates(dates, time -> 0)).hasMessageContaining("another order");
  }

  /** A copier stands in for the thread, and reschedules after each queue has been read. */
  @Test
  void aCollectionMayBeOrderedByOneThatIsSortedAnew() {
    record Alarm(Date due, Link trigger) {}
    Comparator<Alarm> byDue = Comparator.comparing(Alarm::due);
    Queue<Alarm> busy = new PriorityBlockingQueue<>(2, byDue);
    Queue<Alarm> idle = new PriorityBlockingQueue<>(2, byDue);
    Collections.addAll(busy, new Alarm(new Date(1), new Link(1)), new Alarm(new Date(2), null));
    idle.add(new Alarm(new Date(3), null));
    Set<Queue<Alarm>> both = new TreeSet<>(Comparator.comparing(Queue::element, byDue));
    Collections.addAll(both, busy, idle);
    DeepCopy.Copier rescheduling =
        DeepCopy.builder()
            .copier(
                Link.class,
                link -> {
                  Alarm first = busy.remove();
                  first.due().setTime(9);
                  busy.add(first);
                  return link;
                })
            .build();
    assertThat(rescheduling.copy(both))
        .map(queue -> queue.element().due().getTime())
        .containsExactly(2L, 3L);
  }

  static Stream<Collection<Date>> schedules() {
    return Stream.of(
        new PriorityBlockingQueue<>(),
        new ConcurrentSkipListSet<>(),
        Collections.synchronizedSortedSet(new TreeSet<>()));
  }

  @ParameterizedTest
  @MethodSource("schedules")
  void keysThatAnotherThreadReschedulesAreInOrderOrRefused(Collection<Date> schedule) {
    IntStream.range(0, 200).forEach(i -> schedule.add(new Date(i)));
    AtomicBoolean done = new AtomicBoolean();
    Runnable scheduler =
        () -> {
          for (long time = 200; !done.get(); time++) {
            Date first = schedule.iterator().next();
            schedule.remove(first);
            first.setTime(time);
            schedule.add(first);
            LockSupport.parkNanos(20_000);
          }
        };
    CompletableFuture<Void> running = CompletableFuture.runAsync(scheduler);
    try {
      for (int i = 0; i < 300; i++) {
        try {
          Collection<Date> copy = DeepCopy.of(schedule);
          assertThat(
                  copy instanceof Queue<Date> queue
                      ? Stream.generate(queue::poll).limit(copy.size())
                      : copy.stream())
              .isSorted()
              .hasSizeGreaterThan(100);
        } catch (DeepCopyException refused) {
          assertThat(schedule.getClass().getName()).as("%s", refused).contains("Synchronized");
        }
      }
    } finally {
      done.set(true);
      running.join();
    }
  }

  @Test
  void anOriginalThatIsOutOfOrderIsCopiedAsItIs() {
    Queue<Date> queue = new PriorityQueue<>(List.of(new Date(1), new Date(2), new Date(3)));
    queue.element().setTime(9);
    Link copy =
        DeepCopy.builder()
            .copierWithParts(
                Link.class, (old, parts) -> new Link(parts.copy(new PriorityQueue<>(queue))))
            .build()
            .copy(new Link(null));
    assertThat(((Queue<?>) copy.next()).toArray()).isEqualTo(queue.toArray());
  }

  record Closing(AtomicBoolean closed, int place) implements Comparable<Closing> {
    @Override
    public int compareTo(Closing other) {
      assertThat(closed).isFalse();
      return place - other.place;
    }
  }

  @Test
  void aComparisonMayFailInTheOriginalToo() {
    AtomicBoolean closed = new AtomicBoolean();
    Set<Closing> set = new TreeSet<>(List.of(new Closing(closed, 1), new Closing(closed, 2)));
    closed.set(true);
    assertThat(DeepCopy.of(set)).map(Closing::place).containsExactly(1, 2);
  }

  @Test
  void aSortedBagFindsItsKeysOrIsRefused() {
    Multiset<Date> bag = TreeMultiset.create(Comparator.comparingInt(System::identityHashCode));
    IntStream.range(0, 50).forEach(i -> bag.add(new Date(i), 1 << 24));
    Multiset<Date> copy = DeepCopy.of(bag);
    assertThat(copy.elementSet()).hasSize(50).allMatch(copy::contains);

    Multiset<Date> byTime = TreeMultiset.create(bag.elementSet());
    assertThat(withDates(byTime, time -> time + 100).count(new Date(100))).isOne();
    assertThatThrownBy(() -> withDates(byTime, time -> -time))
        .isInstanceOf(DeepCopyException.class);
  }

  @Test
  void keysOfALinkedHashSetGetIdentitiesOfTheirOwn() {
    SortedSet<Date> linked = new ObjectLinkedOpenHashSet<>(List.of(new Date(1)));
    assertThat(System.identityHashCode(DeepCopy.of(linked).first()))
        .isNotEqualTo(System.identityHashCode(linked.first()));
  }

  static final class Member implements Comparable<Member> {
    Object[] team;
    String name;
    String sortKey;

    @Override
    public int compareTo(Member other) {
      return sortKey().compareTo(other.sortKey());
    }

    private String sortKey() {
      return sortKey = sortKey != null ? sortKey : team[1] + name;
    }
  }

  @Test
  void aNaturalOrderIsCheckedOnlyOnceTheCopyIsWhole() {
    Set<Object> members = new TreeSet<>();
    Link link = new Link(members);
    Object[] team = {link, new StringBuilder("x")};
    for (String name : List.of("a", "b")) {
      Member member = new Member();
      member.team = team;
      member.name = name;
      members.add(member);
    }
    DeepCopy.Result<Object[]> result =
        DeepCopy.builder()
            .copierWithParts(Link.class, (old, parts) -> new Link(parts.copy(old.next())))
            .nullifyField(Member.class, "sortKey")
            .copier(StringBuilder.class, old -> new StringBuilder("y"))
            .build()
            .copyWithMapping(team);
    assertThat(result.copyOf(members)).map(m -> ((Member) m).sortKey()).containsExactly("ya", "yb");
    assertThat(System.identityHashCode(result.copy())).isNotEqualTo(System.identityHashCode(team));
  }

  /** It disagrees with itself once, as a comparison of delays may when the clock ticks. */
  record Ticking(int[] place) implements Comparable<Ticking> {
    static final AtomicBoolean TICK = new AtomicBoolean();

    @Override
    public int compareTo(Ticking other) {
      return TICK.getAndSet(false) ? 1 : Integer.compare(place[0], other.place[0]);
    }
  }

  @Test
  void anOrderThatNoRuleTouchesIsNotRefused() {
    Set<Object> set =
        new TreeSet<>(List.of(new Ticking(new int[] {1}), new Ticking(new int[] {2})));
    Ticking.TICK.set(true);
    Object[] copy =
        DeepCopy.builder().nullify(Date.class).build().copy(new Object[] {set, new Date()});
    assertThat((Set<?>) copy[0]).hasSize(2);
  }

  @Test
  void aRuleThatReordersSortedKeysIsRefused() {
    List<Object> dates = IntStream.range(0, 20).<Object>mapToObj(Date::new).toList();
    AtomicBoolean failing = new AtomicBoolean();
    Comparator<Object> failsOnTheLast =
        Comparator.comparingLong(
            key -> {
              long time = ((Date) key).getTime();
              return failing.get() ? time + 0 / (19 - Math.abs(time)) : time;
            });
    List<Set<Object>> sets =
        List.of(new TreeSet<>(dates), filled(new TreeSet<>(failsOnTheLast), dates));
    failing.set(true);
    DeepCopy.Builder negating = DeepCopy.builder().copier(Date.class, d -> new Date(-d.getTime()));
    DeepCopy.Builder cloning = DeepCopy.builder().copier(Date.class, d -> new Date(d.getTime()));
    for (Set<Object> set : sets) {
      assertThatThrownBy(() -> negating.build().copy(set)).hasMessageContaining("another order");
      assertThat(cloning.build().copy(set).containsAll(dates.subList(0, 18))).isTrue();
    }
  }

  @Test
  void aSortedSetKeepsItsOrderWhenAnotherTableSharesOneKey() {
    for (int i = 0; i < 100; i++) {
      List<Object> keys = List.of(new int[1], new int[1]);
      Set<Object> sorted = new TreeSet<>(Comparator.comparingInt(System::identityHashCode));
      Object later = new Link(new Link(ImmutableSet.of(keys.get(0), "other")));
      Object[] copy = DeepCopy.of(new Object[] {new Table(filled(sorted, keys), keys), later});
      assertThat(((Table) copy[0]).findsItsKeys()).isTrue();
    }
  }
}
