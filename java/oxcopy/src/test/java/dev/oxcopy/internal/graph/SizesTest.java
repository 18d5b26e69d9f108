package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.management.ThreadMXBean;
import dev.oxcopy.Footprint;
import dev.oxcopy.SizeLimitException;
import dev.oxcopy.Sizes;
import dev.oxcopy.testing.Isolated;
import java.lang.management.ManagementFactory;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The walk, its boundaries and its limits. The figures are those of a JVM with default flags. */
class SizesTest {
  /** 24 bytes. */
  static class Node {
    Object next;
    transient Object other;

    Node(Object next, Object other) {
      this.next = next;
      this.other = other;
    }
  }

  static class Shadow extends Node {
    final Object next = new long[1];

    Shadow(Object next) {
      super(next, null);
    }
  }

  static class Outer {
    final byte[] ballast = new byte[1000];

    class Inner {
      int size() {
        return ballast.length;
      }
    }
  }

  static Node chain(int length) {
    Node head = null;
    for (int i = 0; i < length; i++) {
      head = new Node(head, null);
    }
    return head;
  }

  @Test
  void theClassicFiguresHold() {
    assertThat(
            Stream.of(new Object(), 1000, 1000L, new byte[256], new int[256]).map(Sizes::shallow))
        .containsExactly(16L, 16L, 24L, 272L, 1040L);
    assertThat(Sizes.deep(new byte[128][2])).isEqualTo(3600);
    assertThat(Sizes.deep(new int[128][2])).isEqualTo(3600);
    assertThat(Sizes.deep("한".repeat(1000))).isEqualTo(24 + 16 + 2000);
  }

  @Test
  void nullIsNothing() {
    assertThat(Sizes.shallow(null)).isZero();
    assertThat(Sizes.deep(null)).isZero();
    assertThat(Sizes.footprint((Object[]) null).rows()).isEmpty();
    assertThat(Sizes.footprint(null, null).count()).isZero();
  }

  @Test
  void eachObjectOfARandomGraphIsCountedOnce() {
    Random random = new Random(1);
    for (int size : new int[] {1, 2, 5, 24, 25, 97, 1024, 1025, 30_000}) {
      Node[] nodes = new Node[size];
      for (int i = 0; i < size; i++) {
        nodes[i] = new Node(i == 0 ? null : nodes[i - 1], null);
      }
      for (Node node : nodes) {
        node.other = nodes[random.nextInt(size)];
      }
      assertThat(Sizes.deep(nodes[size - 1])).isEqualTo(24L * size);
      assertThat(Sizes.deep(nodes)).isEqualTo(24L * size + Sizes.shallow(nodes));
    }
  }

  @Test
  void aLongChainTakesNoStackAndAtMost32BytesAnObject() {
    // One more than a table of 2^19 holds, which is the worst case.
    int length = (3 << 17) + 1;
    Node head = chain(length);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Sizes.deep(chain(2));
    long before = threads.getCurrentThreadAllocatedBytes();
    long bytes = Sizes.deep(head);
    long allocated = threads.getCurrentThreadAllocatedBytes() - before;
    assertThat(bytes).isEqualTo(24L * length);
    assertThat(allocated).isBetween(4L * length, 32L * length);
  }

  @Test
  void whatBelongsToTheJvmIsLeftOutUnlessIncluded() {
    Thread thread = Thread.currentThread();
    ClassLoader loader = getClass().getClassLoader();
    for (Object of : List.of(Node.class, loader, Object.class.getModule(), thread, TimeUnit.DAYS)) {
      assertThat(Sizes.deep(new Node(of, null))).isEqualTo(24);
      assertThat(Sizes.deep(of)).isZero();
      Sizes.Meter meter = Sizes.builder().include(of.getClass()).maxObjects(2).build();
      assertThat(meter.footprint(new Node(of, null)).bytes()).isEqualTo(24 + Sizes.shallow(of));
    }
  }

  @Test
  void fieldsThatReflectionHidesAreFollowed() throws Exception {
    assertThat(java.lang.reflect.Method.class.getDeclaredFields()).isEmpty();
    assertThat(Sizes.footprint(Object.class.getMethod("toString")).count(String.class))
        .isPositive();
  }

  @Test
  void aReferenceLeadsNowhereUnlessAsked() {
    byte[] held = new byte[1000];
    ReferenceQueue<Object> queue = new ReferenceQueue<>();
    Sizes.Meter following = Sizes.builder().followReferents().build();
    for (Object ref : List.of(new WeakReference<>(held, queue), new SoftReference<>(held, queue))) {
      assertThat(Sizes.deep(ref)).isEqualTo(Sizes.shallow(ref));
      assertThat(following.deep(ref)).isEqualTo(Sizes.shallow(ref) + Sizes.shallow(held));
    }
  }

  @Test
  void aDirectBufferDoesNotLeadToAllOthers() {
    List<ByteBuffer> buffers =
        Stream.generate(() -> ByteBuffer.allocateDirect(8)).limit(50).toList();
    assertThat(Sizes.footprint(buffers.get(25)).count()).isLessThan(5);
  }

  @Test
  void theLastRuleForAClassWins() {
    Node node = new Node(new ArrayList<>(List.of(1000)), new int[0]);
    assertThat(Sizes.builder().skip(List.class).build().deep(node)).isEqualTo(24 + 16);
    assertThat(Sizes.builder().skipClasses(Class::isArray).build().deep(node)).isEqualTo(24 + 24);
    assertThat(Sizes.builder().skip(List.class).include(ArrayList.class).build().deep(node))
        .isEqualTo(Sizes.deep(node));
  }

  @Test
  void fieldsAreSkippedByNameOrByTest() {
    Node node = new Node(new byte[100], new byte[1000]);
    assertThat(Sizes.builder().skipField(Node.class, "next").build().deep(node))
        .isEqualTo(24 + 1016);
    Sizes.Builder lasting = Sizes.builder().skipFields(f -> Modifier.isTransient(f.getModifiers()));
    assertThat(lasting.build().deep(node)).isEqualTo(24 + 120);

    Shadow shadow = new Shadow(new byte[100]);
    assertThat(Sizes.builder().skipField(Shadow.class, "next").build().deep(shadow))
        .isEqualTo(24 + 120);
    assertThat(Sizes.builder().skipField(Node.class, "next").build().deep(shadow))
        .isEqualTo(24 + 24);
    assertThat(Sizes.builder().skipField(Shadow.class, "other").build().deep(node))
        .isEqualTo(Sizes.deep(node));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Sizes.builder().skipField(Node.class, "nxt"))
        .withMessageEndingWith("Node has no instance field named nxt");
  }

  @Test
  void anOuterInstanceIsCountedUnlessSkipped() {
    Outer.Inner inner = new Outer().new Inner();
    assertThat(Sizes.deep(inner)).isEqualTo(16 + 16 + 1016);
    assertThat(Sizes.builder().skipOuterInstances().build().deep(inner)).isEqualTo(16);
  }

  @Test
  void aMeterIgnoresLaterChangesToItsBuilder() {
    Sizes.Builder builder = Sizes.builder();
    Sizes.Meter meter = builder.build();
    builder.skip(Node.class).skipField(Node.class, "next").maxObjects(0);
    assertThat(meter.deep(chain(3))).isEqualTo(72);
  }

  @Test
  void oneObjectOverALimitIsReportedWithItsPath() {
    Node root = new Node(null, new Object[] {null, chain(1)});
    assertThat(Sizes.builder().maxObjects(3).maxBytes(72).build().deep(root)).isEqualTo(72);

    Sizes.Meter few = Sizes.builder().maxObjects(2).build();
    SizeLimitException e = catchThrowableOfType(SizeLimitException.class, () -> few.deep(root));
    assertThat(e).hasMessage("cut short by maxObjects(2) at root.other[1]");
    assertThat(List.of(e.path(), e.count(), e.bytes()))
        .isEqualTo(List.of("root.other[1]", 2L, 48L));

    Footprint cut = Sizes.builder().maxBytes(71).build().footprint(null, root);
    assertThat(cut.cutoff()).contains(new Footprint.Cutoff("maxBytes(71)", "roots[1].other[1]"));
    assertThat(cut.toString()).contains("48  cut short by maxBytes(71)").doesNotContain("in all");
    assertThatIllegalArgumentException().isThrownBy(() -> Sizes.builder().maxBytes(-1));
  }

  @Test
  void aLongPathIsShortened() {
    assertThatThrownBy(() -> Sizes.builder().maxObjects(1024).build().deep(chain(2000)))
        .hasMessageEndingWith("root" + ".next".repeat(12) + ".(1000 more)" + ".next".repeat(12));
  }

  @Test
  void aFootprintCountsWhatRootsShareOnce() {
    long[] shared = new long[500];
    Footprint footprint = Sizes.footprint(new Node(shared, null), new Node(chain(1), shared));
    assertThat(footprint.cutoff()).isEmpty();
    assertThat(footprint.count(Node.class)).isEqualTo(3);
    assertThat(footprint.bytes(long[].class)).isEqualTo(4016);
    assertThat(footprint.largest().get(0))
        .isEqualTo(new Footprint.Item(long[].class, 4016, "roots[0].next"));
    assertThat(footprint.toString())
        .startsWith(
            """
                  count           bytes  class
                      1           4,016  long[]
                      3              72  dev.oxcopy.internal.graph.SizesTest$Node
                      4           4,088  in all
                largest           4,016  long[] at roots[0].next
            """);
  }

  @Test
  void theLargestAreFoundAmongMany() {
    Object arrays = IntStream.range(0, 99).mapToObj(i -> new long[i * 7 % 99]).toArray();
    assertThat(Sizes.footprint(arrays).largest())
        .extracting(Footprint.Item::bytes)
        .containsExactly(800L, 792L, 784L, 776L, 768L);
  }

  @Test
  void threadsShareAMeterOverAGraphThatChanges() {
    Map<Integer, Object> map = new HashMap<>();
    Node root = new Node(map, null);
    Sizes.Meter meter = Sizes.builder().maxObjects(400).build();
    Runnable measure =
        () -> {
          for (int i = 0; i < 400; i++) {
            assertThat(meter.footprint(root).bytes()).isGreaterThanOrEqualTo(24 + 48);
          }
        };
    CompletableFuture<?> both =
        CompletableFuture.allOf(
            CompletableFuture.runAsync(measure, task -> new Thread(task).start()),
            CompletableFuture.runAsync(measure, task -> new Thread(task).start()));
    Random random = new Random(2);
    while (!both.isDone()) {
      Object[] choices = {new int[3], "text", chain(3), root, new Object[] {map}};
      map.put(random.nextInt(200), choices[random.nextInt(5)]);
      map.remove(random.nextInt(200));
      root.other = choices[random.nextInt(5)];
    }
    both.join();
  }

  @Test
  void withoutTheNativeLibraryTheErrorSaysWhy() {
    Class<?> sizes = new Isolated(Map.of("oxcopy.library", "absent")).twin(Sizes.class);
    assertThatThrownBy(() -> sizes.getMethod("deep", Object.class).invoke(null, "text"))
        .cause()
        .isInstanceOf(UnsatisfiedLinkError.class)
        .hasMessageContaining("oxcopy.library");
  }
}
