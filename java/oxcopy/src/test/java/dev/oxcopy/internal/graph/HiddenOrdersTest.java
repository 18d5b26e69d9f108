package dev.oxcopy.internal.graph;

import static dev.oxcopy.internal.graph.far.Orders.BY_IDENTITY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.internal.graph.far.Orders;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Structures that go by identity hashes, and have no interface through which to check them. */
class HiddenOrdersTest {
  /** Too few to show their order by themselves. They come out in order by chance once in 5,040. */
  private static final int FEW = 7;

  private static List<Object> sorted(int count) {
    return Stream.<Object>generate(Date::new).limit(count).sorted(BY_IDENTITY).toList();
  }

  private static void assertSortedCopies(List<Object> copies, List<Object> keys) {
    assertThat(copies).hasSameSizeAs(keys).isSortedAccordingTo(BY_IDENTITY);
    assertThat(copies.get(0)).isNotSameAs(keys.get(0));
  }

  record Link(Object key, Object rest) {}

  record End(Comparator<Object> order) {}

  @Test
  void aListWithItsComparatorInASharedEnd() {
    List<Object> keys = sorted(FEW);
    Object list = new Link("last", new End(BY_IDENTITY.reversed()));
    for (Object key : keys) {
      list = new Link(key, list);
    }
    List<Object> copies = new ArrayList<>();
    for (Link at = (Link) DeepCopy.of(list); at.rest() instanceof Link next; at = next) {
      copies.add(0, at.key());
    }
    assertSortedCopies(copies, keys);
  }

  /** Like Lucene's, it starts at 1 and has an interface of its own for the order. */
  static final class Heap {
    final Orders.LessThan order = Orders.lessByIdentity();
    final Object[] heap = new Object[FEW + 1];
  }

  @Test
  void aHeapWithAFunctionThatIsNoComparator() {
    List<Object> keys = sorted(FEW);
    Heap heap = new Heap();
    System.arraycopy(keys.toArray(), 0, heap.heap, 1, FEW);
    assertSortedCopies(Arrays.asList(DeepCopy.of(heap).heap).subList(1, FEW + 1), keys);
  }

  record Searched(Object[] keys) {
    boolean has(Object key) {
      return Arrays.binarySearch(keys, key, BY_IDENTITY) >= 0;
    }
  }

  @Test
  void anArrayThatIsSearchedWithAnotherClassesConstant() {
    Searched copy = DeepCopy.of(new Searched(sorted(FEW).toArray()));
    assertThat(copy.keys()).allMatch(copy::has);
  }

  static final class Ranked implements Comparable<Ranked> {
    int uses;

    @Override
    public int compareTo(Ranked other) {
      return Integer.compare(System.identityHashCode(this), System.identityHashCode(other));
    }
  }

  @Test
  void anArrayOfKeysThatCompareByIdentity() {
    Ranked[] keys = Stream.generate(Ranked::new).limit(FEW).sorted().toArray(Ranked[]::new);
    assertSortedCopies(List.of((Object[]) DeepCopy.of(keys)), List.of((Object[]) keys));
  }

  @Test
  void aBareArrayOrListThatWasSortedElsewhere() {
    List<Object> keys = sorted(FEW + 1);
    assertSortedCopies(List.of(DeepCopy.of(keys.toArray())), keys);
    assertSortedCopies(DeepCopy.of(new ArrayList<>(keys)), keys);
  }

  static final class ByText implements Comparator<Object> {
    @Override
    public int compare(Object a, Object b) {
      return a.toString().compareTo(b.toString());
    }
  }

  @Test
  void anOrderThatTakesNoHashKeepsNone() {
    Date key = new Date();
    Link list = new Link(key, new End(new ByText().reversed()));
    assertThat(Stream.generate(() -> DeepCopy.of(list).key()).limit(9))
        .anyMatch(copy -> System.identityHashCode(copy) != System.identityHashCode(key));
  }
}
