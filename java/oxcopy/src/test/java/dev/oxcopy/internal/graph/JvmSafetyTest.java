package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableSet;
import dev.oxcopy.DeepCopy;
import dev.oxcopy.internal.graph.ForeignTablesTest.Key;
import dev.oxcopy.internal.graph.SizesTest.Node;
import dev.oxcopy.testing.Fork;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Copies that the JVM itself acts on. A fault here would end it, so they run in forks. */
@Tag(Fork.TAG)
class JvmSafetyTest {
  static Stream<String> flags() {
    int release = Runtime.version().feature();
    String header =
        release >= 25 ? "-XX:+UseCompactObjectHeaders" : "-XX:-UseCompressedClassPointers";
    // A JDK that is built without Shenandoah refuses to start with it.
    return Stream.of(
        release == 17 ? "-XX:+UseBiasedLocking -XX:+UseParallelGC" : "-XX:+UseZGC",
        (hasShenandoah() ? "-XX:+UseShenandoahGC " : "") + header);
  }

  private static boolean hasShenandoah() {
    return Fork.java(List.of("-XX:+UseShenandoahGC", "-version")).exitCode() == 0;
  }

  @ParameterizedTest
  @MethodSource("flags")
  void theJvmIsUnharmed(String flags) {
    List<String> all = List.of(("-Xmx32m " + flags).split(" "));
    assertThat(Fork.run(Probe.class, all).success()).doesNotContain("Exception").endsWith("sound");
  }

  static final class Probe {
    public static void main(String[] arguments) throws Exception {
      aCollectionInTheMiddleOfACopyLosesNoReference();
      noRuleBreaksAQueue();
      aViewIsNeverOverABlankBuffer();
      hashesOutliveLocksAndCollections();
      System.out.println("sound");
    }

    private static void aCollectionInTheMiddleOfACopyLosesNoReference() throws Exception {
      Object[] held = {new String(new char[1])};
      ReferenceQueue<Object> queue = new ReferenceQueue<>();
      Reference<?> reference = new WeakReference<>(held[0], queue);
      // The date's turn comes after the reference's, and before its queue's.
      Object[] root = {reference, new Node(new Date(), queue)};
      Object[] copy =
          DeepCopy.builder()
              .copier(
                  Date.class,
                  date -> {
                    held[0] = null;
                    assertHandlerWorks();
                    return date;
                  })
              .build()
              .copy(root);
      System.gc();
      assertThat(((ReferenceQueue<?>) ((Node) copy[1]).other).remove(10_000)).isSameAs(copy[0]);
    }

    private static void noRuleBreaksAQueue() {
      List<Object> copies = new ArrayList<>();
      for (DeepCopy.Builder rules :
          List.of(
              DeepCopy.builder().nullify(ReferenceQueue.class),
              DeepCopy.builder().share(Lock.class),
              DeepCopy.builder().nullifyClasses(type -> type.getName().endsWith("Lock")))) {
        Date date = new Date();
        copies.add(rules.build().copy(new WeakReference<>(date)));
        copies.add(rules.build().copy(new WeakReference<>(date, new ReferenceQueue<>())));
        Reference.reachabilityFence(date);
      }
      System.gc();
      assertHandlerWorks();
      assertThat(copies).allMatch(copy -> ((Reference<?>) copy).get() == null);
    }

    private static void assertHandlerWorks() {
      ReferenceQueue<Object> queue = new ReferenceQueue<>();
      Reference<?> reference = new WeakReference<>(new Object(), queue);
      System.gc();
      try {
        assertThat(queue.remove(10_000)).isSameAs(reference);
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }

    /** A part that leads back to its holder shows that holder unfinished. */
    private static void aViewIsNeverOverABlankBuffer() {
      IntBuffer view = ByteBuffer.allocate(4).putInt(0, 7).asIntBuffer();
      Object[] holder = {view, new Date()};
      DeepCopy.builder()
          .copierWithParts(
              Date.class,
              (date, parts) -> {
                assertThat(((IntBuffer) parts.copy(holder)[0]).get(0)).isEqualTo(7);
                return date;
              })
          .build()
          .copy(new Object[] {view, holder});
    }

    private static void hashesOutliveLocksAndCollections() {
      Set<Key> keys = ImmutableSet.copyOf(IntStream.range(0, 500).mapToObj(Key::new).toList());
      Queue<Set<Key>> recent = new ArrayDeque<>();
      for (int round = 0; round < 100; round++) {
        synchronized (keys.iterator().next()) {
          recent.add(DeepCopy.of(keys));
        }
        Set<Key> copy = recent.size() > 20 ? recent.remove() : recent.element();
        for (Key key : copy) {
          synchronized (key) {
            assertThat(key.getClass() == Key.class && copy.contains(key)).isTrue();
          }
        }
        if (round % 40 == 0) {
          System.gc();
        }
      }
    }
  }
}
