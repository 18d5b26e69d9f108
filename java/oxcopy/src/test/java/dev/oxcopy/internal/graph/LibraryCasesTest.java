package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Range;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Timestamp;
import dev.oxcopy.DeepCopy;
import dev.oxcopy.internal.graph.HardCasesTest.Node;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kotlin.LazyKt;
import kotlin.Unit;
import org.apache.commons.collections4.map.HashedMap;
import org.eclipse.collections.impl.map.mutable.UnifiedMap;
import org.junit.jupiter.api.Test;
import scala.jdk.javaapi.CollectionConverters;

/** Graphs of other libraries and languages that other copiers get wrong. */
class LibraryCasesTest {
  @Test
  void singletonsAndMarkers() {
    assertThat(DeepCopy.of(CollectionConverters.asScala(List.of("a")).toList()).length()).isOne();
    assertThat(DeepCopy.of(new Object[] {Unit.INSTANCE})).containsExactly(Unit.INSTANCE);
    assertThat(DeepCopy.of(LazyKt.<Object>lazy(() -> "a")).getValue()).isEqualTo("a");
    assertThat(DeepCopy.of(Range.atLeast(new Date())).hasUpperBound()).isFalse();
    assertThat(DeepCopy.of(MissingNode.getInstance()) == MissingNode.getInstance()).isTrue();
    assertThat(DeepCopy.of(UnifiedMap.newWithKeysValues("Aa", 1, "BB", 2)).get("BB")).isEqualTo(2);
    assertThat(DeepCopy.of(new HashedMap<>(Collections.singletonMap(null, 1))).get(null)).isOne();
  }

  @Test
  void immutableSet() {
    assertThat(findsCopiedKeys(DeepCopy.of(ImmutableSet.copyOf(Keys.ALL)))).isTrue();
  }

  private static final class Keys {
    static final List<Node> ALL = Stream.generate(Node::new).limit(100).toList();
  }

  private static boolean findsCopiedKeys(Collection<Node> copy) {
    return copy.size() == Keys.ALL.size()
        && new ArrayList<>(copy)
            .stream().allMatch(key -> copy.contains(key) && !Keys.ALL.contains(key));
  }

  @Test
  void multimap() {
    Multimap<String, Node> multimap = LinkedHashMultimap.create();
    multimap.putAll("all", Keys.ALL);
    assertThat(findsCopiedKeys(DeepCopy.of(multimap).get("all"))).isTrue();
  }

  @Test
  void fastutil() {
    Object2IntOpenHashMap<Node> map = new Object2IntOpenHashMap<>();
    Keys.ALL.forEach(key -> map.put(key, 1));
    assertThat(findsCopiedKeys(DeepCopy.of(map).keySet())).isTrue();
  }

  @Test
  void dynamicMessage() {
    FieldDescriptor seconds = Timestamp.getDescriptor().findFieldByName("seconds");
    DynamicMessage message =
        DynamicMessage.newBuilder(Timestamp.getDescriptor()).setField(seconds, 5L).build();
    assertThat(DeepCopy.of(message).equals(message)).isTrue();
  }

  /** Every copy must have as many elements as its size says. */
  @Test
  void queueInUse() {
    Queue<Integer> queue = new LinkedBlockingQueue<>(IntStream.range(0, 100).boxed().toList());
    AtomicBoolean done = new AtomicBoolean();
    Thread writer =
        new Thread(
            () -> {
              while (!done.get()) {
                queue.add(queue.remove());
              }
            });
    writer.start();
    try {
      assertThat(
              Stream.generate(() -> DeepCopy.of(queue))
                  .limit(500)
                  .allMatch(
                      copy ->
                          copy.size() >= 99
                              && copy.size()
                                  == Stream.generate(copy::poll)
                                      .limit(999)
                                      .filter(e -> e != null)
                                      .count()))
          .isTrue();
    } finally {
      done.set(true);
    }
  }
}
