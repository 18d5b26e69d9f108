package dev.oxcopy.bench.objects;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Range;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Timestamp;
import dev.oxcopy.bench.objects.HardCases.Node;
import dev.oxcopy.bench.objects.HardCases.Tool;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kotlin.LazyKt;
import kotlin.Unit;
import org.apache.commons.collections4.map.HashedMap;
import org.eclipse.collections.impl.map.mutable.UnifiedMap;
import scala.jdk.javaapi.CollectionConverters;

/** The {@link HardCases} that come from other libraries and languages, and from other threads. */
@SuppressWarnings("ReferenceEquality")
final class LibraryCases {
  private LibraryCases() {}

  static void addTo(Map<String, Predicate<Tool>> cases) {
    cases.put(
        "A Scala list of one element",
        tool -> tool.copy(CollectionConverters.asScala(List.of("a")).toList()).length() == 1);
    cases.put("Kotlin's Unit", tool -> tool.copy(List.of(Unit.INSTANCE)).contains(Unit.INSTANCE));
    cases.put(
        "An unread Kotlin lazy",
        tool -> "a".equals(tool.copy(LazyKt.<Object>lazy(() -> "a")).getValue()));
    cases.put("Guava's Range.atLeast", tool -> !tool.copy(Range.atLeast(1)).hasUpperBound());
    cases.put(
        "Jackson's MissingNode",
        tool -> tool.copy(MissingNode.getInstance()) == MissingNode.getInstance());
    cases.put("A protobuf DynamicMessage", LibraryCases::dynamicMessage);
    cases.put(
        "An Eclipse map whose keys collide",
        tool -> tool.copy(UnifiedMap.newWithKeysValues("Aa", 1, "BB", 2)).containsKey("BB"));
    cases.put(
        "A commons map with a null key",
        tool -> tool.copy(new HashedMap<>(Collections.singletonMap(null, 1))).containsKey(null));
    cases.put(
        "Identity keys: Guava ImmutableSet",
        tool -> findsCopiedKeys(tool.copy(ImmutableSet.copyOf(Keys.ALL))));
    cases.put("Identity keys: LinkedHashMultimap", LibraryCases::multimap);
    cases.put("Identity keys: fastutil map", LibraryCases::fastutil);
    cases.put("A LinkedBlockingQueue in use", LibraryCases::queueInUse);
  }

  private static final class Keys {
    static final List<Node> ALL = Stream.generate(Node::new).limit(100).toList();
  }

  private static boolean findsCopiedKeys(Collection<Node> copy) {
    return copy.size() == Keys.ALL.size()
        && new ArrayList<>(copy)
            .stream().allMatch(key -> copy.contains(key) && !Keys.ALL.contains(key));
  }

  private static boolean multimap(Tool tool) {
    Multimap<String, Node> multimap = LinkedHashMultimap.create();
    multimap.putAll("all", Keys.ALL);
    return findsCopiedKeys(tool.copy(multimap).get("all"));
  }

  private static boolean fastutil(Tool tool) {
    Object2IntOpenHashMap<Node> map = new Object2IntOpenHashMap<>();
    Keys.ALL.forEach(key -> map.put(key, 1));
    return findsCopiedKeys(tool.copy(map).keySet());
  }

  private static boolean dynamicMessage(Tool tool) {
    FieldDescriptor seconds = Timestamp.getDescriptor().findFieldByName("seconds");
    DynamicMessage message =
        DynamicMessage.newBuilder(Timestamp.getDescriptor()).setField(seconds, 5L).build();
    return tool.copy(message).equals(message);
  }

  /** Every copy must have as many elements as its size says. */
  private static boolean queueInUse(Tool tool) {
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
      return Stream.generate(() -> tool.copy(queue))
          .limit(500)
          .allMatch(
              copy ->
                  copy.size() >= 99
                      && copy.size()
                          == Stream.generate(copy::poll).limit(999).filter(e -> e != null).count());
    } finally {
      done.set(true);
    }
  }
}
