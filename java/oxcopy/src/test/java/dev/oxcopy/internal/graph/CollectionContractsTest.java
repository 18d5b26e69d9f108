package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.testing.ListTestSuiteBuilder;
import com.google.common.collect.testing.MapTestSuiteBuilder;
import com.google.common.collect.testing.QueueTestSuiteBuilder;
import com.google.common.collect.testing.SampleElements;
import com.google.common.collect.testing.SetTestSuiteBuilder;
import com.google.common.collect.testing.TestSetGenerator;
import com.google.common.collect.testing.TestStringListGenerator;
import com.google.common.collect.testing.TestStringMapGenerator;
import com.google.common.collect.testing.TestStringQueueGenerator;
import com.google.common.collect.testing.features.CollectionFeature;
import com.google.common.collect.testing.features.CollectionSize;
import com.google.common.collect.testing.features.ListFeature;
import com.google.common.collect.testing.features.MapFeature;
import dev.oxcopy.DeepCopy;
import dev.oxcopy.testing.Fork;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.objects.ObjectArrayList;
import it.unimi.dsi.fastutil.objects.ObjectOpenHashSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import junit.framework.TestFailure;
import junit.framework.TestResult;
import junit.framework.TestSuite;
import org.apache.commons.collections4.map.HashedMap;
import org.eclipse.collections.impl.map.mutable.UnifiedMap;
import org.eclipse.collections.impl.set.mutable.UnifiedSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Guava's suites for the collection interfaces: a copy may fail only where its original does. */
@Tag(Fork.TAG) // They are slow, and the flags that the suite is run again under don't bear on them.
class CollectionContractsTest {
  /** A suite over collections that have been through {@code last}. */
  private interface Suite {
    TestSuite over(UnaryOperator<Object> last);
  }

  @Test
  void maps() {
    List<Supplier<Map<String, String>>> kinds =
        List.of(
            HashMap::new,
            LinkedHashMap::new,
            TreeMap::new,
            WeakHashMap::new,
            ConcurrentHashMap::new,
            ConcurrentSkipListMap::new,
            UnifiedMap::new,
            Object2ObjectLinkedOpenHashMap::new,
            HashedMap::new);
    kinds.forEach(kind -> compare(last -> mapSuite(kind, last)));
  }

  @Test
  void lists() {
    List<Supplier<List<String>>> kinds =
        List.of(ArrayList::new, LinkedList::new, ObjectArrayList::new);
    kinds.forEach(kind -> compare(last -> listSuite(kind, last)));
  }

  @Test
  void queues() {
    List<Supplier<Queue<String>>> kinds =
        List.of(
            ArrayDeque::new,
            ConcurrentLinkedQueue::new,
            LinkedBlockingDeque::new,
            LinkedTransferQueue::new,
            () -> new ArrayBlockingQueue<>(99));
    kinds.forEach(kind -> compare(last -> queueSuite(kind, last)));
  }

  @Test
  void setsOfCopiedKeys() {
    List<Function<List<Object>, Set<Object>>> kinds =
        List.of(HashSet::new, ObjectOpenHashSet::new, UnifiedSet::newSet, ImmutableSet::copyOf);
    kinds.forEach(kind -> compare(last -> setSuite(kind, last)));
  }

  @SuppressWarnings("unchecked")
  private static TestSuite setSuite(
      Function<List<Object>, Set<Object>> kind, UnaryOperator<Object> last) {
    return SetTestSuiteBuilder.using(
            new TestSetGenerator<Object>() {
              @Override
              public SampleElements<Object> samples() {
                return new SampleElements<>(
                    new Date(0), new Date(1), new Date(2), new Date(3), new Date(4));
              }

              @Override
              public Set<Object> create(Object... elements) {
                return (Set<Object>) last.apply(kind.apply(Arrays.asList(elements)));
              }

              @Override
              public Object[] createArray(int length) {
                return new Object[length];
              }

              @Override
              public Iterable<Object> order(List<Object> insertionOrder) {
                return insertionOrder;
              }
            })
        .named("set")
        .withFeatures(CollectionSize.ANY)
        .withFeatures(
            kind.apply(List.of()) instanceof ImmutableSet
                ? List.of()
                : List.of(CollectionFeature.GENERAL_PURPOSE))
        .createTestSuite();
  }

  private static void compare(Suite suite) {
    AtomicBoolean copies = new AtomicBoolean(true);
    TestResult result = new TestResult();
    suite.over(original -> copies.get() ? DeepCopy.of(original) : original).run(result);
    List<TestFailure> failures = Collections.list(result.failures());
    failures.addAll(Collections.list(result.errors()));
    assertThat(failures.size()).isLessThan(result.runCount() / 10);
    copies.set(false);
    for (TestFailure failure : failures) {
      TestResult ofOriginal = new TestResult();
      failure.failedTest().run(ofOriginal);
      assertThat(ofOriginal.wasSuccessful()).as("only the copy fails %s", failure).isFalse();
    }
  }

  @SuppressWarnings("unchecked")
  private static TestSuite mapSuite(
      Supplier<Map<String, String>> kind, UnaryOperator<Object> last) {
    return MapTestSuiteBuilder.using(
            new TestStringMapGenerator() {
              @Override
              protected Map<String, String> create(Map.Entry<String, String>[] entries) {
                Map<String, String> map = kind.get();
                Arrays.stream(entries).forEach(entry -> map.put(entry.getKey(), entry.getValue()));
                return (Map<String, String>) last.apply(map);
              }
            })
        .named("map")
        .withFeatures(
            MapFeature.GENERAL_PURPOSE,
            CollectionFeature.SUPPORTS_ITERATOR_REMOVE,
            CollectionSize.ANY)
        .createTestSuite();
  }

  @SuppressWarnings("unchecked")
  private static TestSuite listSuite(Supplier<List<String>> kind, UnaryOperator<Object> last) {
    return ListTestSuiteBuilder.using(
            new TestStringListGenerator() {
              @Override
              protected List<String> create(String[] elements) {
                List<String> list = kind.get();
                Collections.addAll(list, elements);
                return (List<String>) last.apply(list);
              }
            })
        .named("list")
        .withFeatures(
            ListFeature.GENERAL_PURPOSE, CollectionFeature.ALLOWS_NULL_VALUES, CollectionSize.ANY)
        .createTestSuite();
  }

  @SuppressWarnings("unchecked")
  private static TestSuite queueSuite(Supplier<Queue<String>> kind, UnaryOperator<Object> last) {
    return QueueTestSuiteBuilder.using(
            new TestStringQueueGenerator() {
              @Override
              protected Queue<String> create(String[] elements) {
                Queue<String> queue = kind.get();
                Collections.addAll(queue, elements);
                return (Queue<String>) last.apply(queue);
              }
            })
        .named("queue")
        .withFeatures(
            CollectionFeature.GENERAL_PURPOSE, CollectionFeature.KNOWN_ORDER, CollectionSize.ANY)
        .createTestSuite();
  }
}
