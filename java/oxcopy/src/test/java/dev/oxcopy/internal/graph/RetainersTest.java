package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.sun.management.ThreadMXBean;
import dev.oxcopy.Footprint;
import dev.oxcopy.Retainers;
import dev.oxcopy.Sizes;
import dev.oxcopy.internal.graph.SizesTest.Node;
import dev.oxcopy.internal.graph.size.DominatorCounts;
import dev.oxcopy.internal.graph.size.Json;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Retained sizes, the difference of two footprints, and both as JSON. */
class RetainersTest {
  record Server(Object sessions, Object größe) {}

  @Test
  void whatTwoPartsShareIsRetainedByTheirHolder() {
    long[] shared = new long[100];
    Server server = new Server(new Node(new byte[5000], shared), new Node(shared, null));
    assertThat(Sizes.retainers(server))
        .hasToString(
            """
                   retained  share     objects
                      5,904 100.0%           5  dev.oxcopy.internal.graph.RetainersTest$Server at root
                      5,040  85.4%           2    dev.oxcopy.internal.graph.SizesTest$Node at root.sessions
                      5,016  85.0%           1      byte[] at root.sessions.next
                        816  13.8%           1    long[] at root.sessions.other
                         24   0.4%           1    dev.oxcopy.internal.graph.SizesTest$Node at root.größe
                      5,904 100.0%           5  in all\
            """);
    assertThat(Sizes.retainers(server.sessions(), server.größe()).top())
        .extracting(Retainers.Node::bytes)
        .containsExactly(5040L, 816L, 24L);
    assertThat(Sizes.retainers((Object) null).nodes()).isEmpty();
  }

  /** An object retains what can no longer be reached once the way through it is closed. */
  @Test
  void randomGraphsAgreeWithTheDefinition() {
    Random random = new Random(6);
    Sizes.Meter meter = Sizes.builder().maxRetainers(1000).build();
    for (int round = 0; round < 300; round++) {
      Object[][] nodes = new Object[1 + random.nextInt(60)][];
      for (int i = 0; i < nodes.length; i++) {
        nodes[i] = new Object[1 + random.nextInt(2 + round % 4)];
      }
      int reach = round % 2 == 0 ? nodes.length : 5; // Short links make deep trees.
      for (int i = 0; i < nodes.length; i++) {
        for (int j = 0; j < nodes[i].length; j++) {
          nodes[i][j] = nodes[Math.floorMod(i + random.nextInt(reach) - 1, nodes.length)];
        }
      }
      Object[] roots = {nodes[0], nodes[random.nextInt(nodes.length)]};
      Set<Object> all = reached(roots, null);
      Map<Object, Integer> counts = DominatorCounts.of(roots);
      assertThat(counts.remove(null)).isEqualTo(all.size()).isEqualTo(counts.size());
      counts.forEach(
          (object, count) ->
              assertThat(count).isEqualTo(all.size() - reached(roots, object).size()));

      for (Retainers.Node node : meter.retainers(roots).nodes()) {
        Set<Object> rest = reached(roots, follow(roots, node.path()));
        assertThat(node.bytes())
            .isEqualTo(all.stream().filter(o -> !rest.contains(o)).mapToLong(Sizes::shallow).sum());
        assertThat(node.children().stream().mapToLong(Retainers.Node::bytes).sum())
            .isLessThanOrEqualTo(node.bytes() - node.ownBytes());
      }
    }
  }

  private static Set<Object> reached(Object[] roots, Object closed) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Object> coming = new ArrayList<>(List.of(roots));
    while (!coming.isEmpty()) {
      Object next = coming.remove(coming.size() - 1);
      if (next != closed && seen.add(next)) {
        Collections.addAll(coming, (Object[]) next);
      }
    }
    return seen;
  }

  private static Object follow(Object[] roots, String path) {
    Object at = roots;
    for (String index : path.substring("roots[".length()).split("\\D+")) {
      at = ((Object[]) at)[Integer.parseInt(index)];
    }
    return at;
  }

  @Test
  void aLongChainTakesNoStackAndAtMost100BytesAnObject() {
    int length = (3 << 17) + 1; // The worst case for the table of visited objects.
    Node head = SizesTest.chain(length);
    Node last = head;
    while (last.next != null) {
      last = (Node) last.next;
    }
    last.next = head.next; // The longest possible path to compress.
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Sizes.retainers(SizesTest.chain(9));
    long before = threads.getCurrentThreadAllocatedBytes();
    Retainers retainers = Sizes.retainers(head);
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(100L * length);
    assertThat(retainers.nodes())
        .extracting(Retainers.Node::count)
        .containsExactly(length + 0L, length - 1L, length - 2L);
  }

  @Test
  void manyConcurrentQueuesStayWithinTheBound() {
    Object queues = Stream.generate(LinkedBlockingQueue::new).limit(50_000).toList();
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Sizes.retainers(new LinkedBlockingQueue<>());
    long before = threads.getCurrentThreadAllocatedBytes();
    long count = Sizes.retainers(queues).count();
    long references =
        count + 3 * 50_000; // A queue holds its node twice, and conditions their locks.
    assertThat(threads.getCurrentThreadAllocatedBytes() - before)
        .isLessThan(80 * count + 8 * references);
  }

  @Test
  void aBigValueShowsFromDeepInAChainAndFromOutsideTheHeap() {
    Node head = new Node(null, ByteBuffer.allocateDirect(1 << 20));
    for (int i = 0; i < 1000; i++) {
      head = new Node(head, new byte[1]);
    }
    List<Retainers.Node> nodes =
        Sizes.builder().countBuffers().maxRetainers(4).build().retainers(head).nodes();
    assertThat(nodes).extracting(Retainers.Node::depth).containsExactly(0, 1, 2, 3);
    assertThat(nodes.get(3).ownBytes()).isGreaterThan(1 << 20);
    assertThat(nodes.get(3).path()).endsWith(".next.other");
    assertThatIllegalArgumentException().isThrownBy(() -> Sizes.builder().maxRetainers(0));
  }

  @Test
  void aDifferenceShowsWhatGrewAndWhatShrank() {
    List<Object> list = new LinkedList<>(List.of(new int[2]));
    Footprint before = Sizes.footprint(list);
    assertThat(Sizes.footprint(list).minus(before).rows()).isEmpty();
    list.set(0, new Date());
    list.add(new long[100]);
    Footprint.Difference growth = Sizes.footprint(list).minus(before);
    assertThat(growth)
        .hasToString(
            """
                  count           bytes  class
                     +1            +816  long[]
                     +1             +24  java.util.Date
                     +1             +24  java.util.LinkedList$Node
                     -1             -24  int[]
                     +2            +840  in all\
            """);
    assertThat(parse(growth.toJson()).getAsJsonArray("rows").get(3))
        .isEqualTo(parse("{'class': 'int[]', 'count': -1, 'bytes': -24}"));
    Footprint cut = Sizes.builder().maxObjects(1).build().footprint(list);
    assertThatIllegalArgumentException().isThrownBy(() -> cut.minus(before));
  }

  @Test
  void jsonHasItsFormatAndKeepsNamesAsText() {
    Server server = new Server(null, new int[2]);
    assertThat(parse(Sizes.footprint(new int[2]).toJson()))
        .isEqualTo(
            parse(
                """
                {format: 1, kind: footprint, count: 1, bytes: 24, offHeapBytes: 0, mappedBytes: 0,
                 cutoff: null, rows: [{class: 'int[]', count: 1, bytes: 24}],
                 largest: [{class: 'int[]', bytes: 24, path: root}]}
                """));
    String json = Sizes.retainers(server).toJson();
    assertThat(json).matches("[ -~]*").startsWith("{\"format\":1,\"kind\":\"retainers\",");
    assertThat(parse(json).getAsJsonArray("nodes").get(1))
        .isEqualTo(
            parse(
                "{depth: 1, class: 'int[]', path: 'root.größe', count: 1, bytes: 24, ownBytes:"
                    + " 24}"));
    assertThat(
            parse(Sizes.builder().maxObjects(1).build().retainers(server).toJson()).get("cutoff"))
        .isEqualTo(parse("{limit: 'maxObjects(1)', path: 'root.größe'}"));
    String odd = "\"\\\n</script>\u2028";
    assertThat(parse(new Json().put("a", odd).toString()).get("a").getAsString()).isEqualTo(odd);
  }

  private static JsonObject parse(String json) {
    return JsonParser.parseString(json).getAsJsonObject();
  }
}
