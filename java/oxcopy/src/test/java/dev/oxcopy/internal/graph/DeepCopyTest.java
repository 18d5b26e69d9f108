package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.DeepCopyException;
import dev.oxcopy.Sizes;
import dev.oxcopy.internal.graph.SizesTest.Node;
import dev.oxcopy.testing.Isolated;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.StringReader;
import java.lang.invoke.MethodHandles;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a copy is like, for objects other than collections. */
class DeepCopyTest {
  record Team(String name, List<String> members) {}

  /** The list is there so that it is mutable, and is copied. */
  record Primitives(
      boolean z, byte b, char c, short s, int i, float f, long j, double d, List<String> list) {}

  /** More references than one native call links, and than it keeps local references to. */
  record Wide(
      Object a, Object b, Object c, Object d, Object e, Object f, Object g, Object h, Object i) {}

  static final class Unconstructible {
    static int constructed;
    final int[] data;

    private Unconstructible(int[] data) {
      this.data = data;
      constructed++;
    }
  }

  static final class Tagged extends WeakReference<Object> {
    final int[] tag = {7};

    Tagged(Object referent, ReferenceQueue<Object> queue) {
      super(referent, queue);
    }
  }

  @Test
  void nullIsCopiedAsNull() {
    assertThat(DeepCopy.<Object>of(null)).isNull();
  }

  @Test
  void aChainOfAMillionTakesNoStack() {
    Node original = SizesTest.chain(1_000_000);
    int apart = 0;
    for (Node copy = DeepCopy.of(original); copy != null; copy = (Node) copy.next) {
      apart += copy != original ? 1 : 0;
      original = (Node) original.next;
    }
    assertThat(apart).isEqualTo(1_000_000);
  }

  @Test
  void parentAndChildPointAtEachOther() {
    Node parent = new Node(null, null);
    parent.next = new Node(null, parent);
    Node copy = DeepCopy.of(parent);
    assertThat(copy).isNotSameAs(parent).isSameAs(((Node) copy.next).other);
    assertThat(copy.next).isNotSameAs(parent.next);
  }

  @Test
  void everyPrimitiveKeepsItsBits() {
    float nan = Float.intBitsToFloat(0x7FC01234);
    Primitives extreme =
        new Primitives(
            true,
            (byte) -1,
            '\uFFFF',
            (short) -2,
            -3,
            nan,
            Long.MIN_VALUE,
            -0.0,
            new ArrayList<>());
    assertThat(DeepCopy.of(extreme)).isEqualTo(extreme).isNotSameAs(extreme);
    assertThat(Float.floatToRawIntBits(DeepCopy.of(extreme).f())).isEqualTo(0x7FC01234);

    Object[] arrays = {
      new boolean[] {true}, new byte[] {1}, new char[] {2}, new short[] {3}, new int[] {4},
      new float[] {5}, new long[] {6}, new double[] {7}, new String[] {"8"}, new int[][] {{9}}
    };
    Object[] copies = DeepCopy.of(arrays);
    assertThat(copies).isEqualTo(arrays);
    for (int i = 0; i < arrays.length; i++) {
      assertThat(copies[i]).isNotSameAs(arrays[i]).hasSameClassAs(arrays[i]);
    }
  }

  @Test
  void recordsDatesAndFinalFieldsAreCopiedWithNoConstructor() {
    Team team = new Team("a", new ArrayList<>(List.of("x")));
    DeepCopy.of(team).members().add("y");
    assertThat(team.members()).containsExactly("x");

    Date date = new Date(5);
    assertThat(DeepCopy.of(date)).isEqualTo(date).isNotSameAs(date);

    Unconstructible odd = new Unconstructible(new int[] {1});
    assertThat(DeepCopy.of(odd).data).isEqualTo(odd.data).isNotSameAs(odd.data);
    assertThat(Unconstructible.constructed).isEqualTo(1);
  }

  @Test
  void lambdasAndProxiesWorkOnWhatTheCopyHolds() {
    List<String> list = new ArrayList<>(List.of("a"));
    IntSupplier size = list::size;
    InvocationHandler handler = (proxy, method, arguments) -> list.size();
    Object proxy =
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {IntSupplier.class}, handler);
    DeepCopy.Result<List<Object>> result =
        DeepCopy.builder().build().copyWithMapping(List.of(size, proxy));
    result.copyOf(list).add("b");
    assertThat(result.copy()).extracting(o -> ((IntSupplier) o).getAsInt()).containsExactly(2, 2);
    assertThat(size.getAsInt()).isEqualTo(1);
  }

  @Test
  void valuesSingletonsAndWhatTheVmManagesAreShared() throws Exception {
    Supplier<String> stateless = () -> "";
    Object[] shared = {
      new String("text"),
      1000,
      2.5,
      TimeUnit.DAYS,
      String.class,
      getClass().getClassLoader(),
      Object.class.getModule(),
      new BigDecimal("1.25"),
      UUID.randomUUID(),
      ZonedDateTime.now(),
      Duration.ofDays(1),
      Locale.forLanguageTag("de-CH"),
      Pattern.compile("a+"),
      Path.of("a"),
      URI.create("a:b"),
      StandardCharsets.UTF_8,
      Object.class.getMethod("toString"),
      MethodHandles.identity(int.class),
      MethodHandles.arrayElementVarHandle(int[].class),
      Collections.emptyList(),
      Collections.emptyIterator(),
      List.of(),
      Map.of(),
      Optional.empty(),
      String.CASE_INSENSITIVE_ORDER,
      Comparator.reverseOrder(),
      Function.identity(),
      stateless,
      Runtime.getRuntime(),
      ForkJoinPool.commonPool()
    };
    Object[] copies = DeepCopy.of(shared);
    for (int i = 0; i < shared.length; i++) {
      assertThat(copies[i]).isSameAs(shared[i]);
    }
  }

  @Test
  void aUsersSubclassOfAnImmutableClassIsCopied() {
    class Counted extends BigDecimal {
      final int[] uses = {0};

      Counted() {
        super(3);
      }
    }
    Counted original = new Counted();
    assertThat(DeepCopy.of(original).uses).isNotSameAs(original.uses);
  }

  @Test
  void privateMarkersKeepTheirMeaning() {
    Map<TimeUnit, String> byUnit = new EnumMap<>(TimeUnit.class);
    byUnit.put(TimeUnit.DAYS, null);
    assertThat(DeepCopy.of(byUnit)).containsEntry(TimeUnit.DAYS, null);
    assertThat(DeepCopy.of(List.of("one"))).containsExactly("one");
    assertThat(DeepCopy.of(new HashSet<>(Set.of("a"))).remove("a")).isTrue();
    assertThat(DeepCopy.of(CompletableFuture.completedFuture(null)).join()).isNull();
    assertThat(DeepCopy.of(new IdentityHashMap<>(Collections.singletonMap(null, 1))).keySet())
        .containsExactly((Object) null);
  }

  @Test
  void aMarkerMetBeforeItsOwnerIsSharedAllTheSame() throws Exception {
    // A library of its own has met no HashSet yet, and the iterator reaches the marker sooner.
    Set<String> set = new HashSet<>(Set.of("a"));
    Object deep = set;
    for (int i = 0; i < 9; i++) {
      deep = new Object[] {deep};
    }
    Class<?> fresh = new Isolated(Map.of()).twin(DeepCopy.class);
    Object copy =
        fresh
            .getMethod("of", Object.class)
            .invoke(null, (Object) new Object[] {deep, set.iterator()});
    while (copy instanceof Object[] array) {
      copy = array[0];
    }
    assertThat(((Set<?>) copy).remove("a")).isTrue();
    assertThat(set).containsExactly("a");
  }

  @Test
  void mutableJdkObjectsGoOnAsTheOriginalsWould() throws Exception {
    Random random = new Random(3);
    assertThat(DeepCopy.of(random).nextLong()).isEqualTo(random.nextLong());
    AtomicLong atomic = new AtomicLong(4);
    assertThat(DeepCopy.of(atomic).incrementAndGet()).isEqualTo(atomic.get() + 1);
    StringBuilder text = new StringBuilder("한");
    assertThat(DeepCopy.of(text).append("!") + " " + text).isEqualTo("한! 한");
    SimpleDateFormat format = new SimpleDateFormat("GGGG y MMM d", Locale.FRANCE);
    assertThat(DeepCopy.of(format).format(new Date(0))).isEqualTo(format.format(new Date(0)));
    for (String kind : Calendar.getAvailableCalendarTypes()) {
      Calendar calendar = new Calendar.Builder().setCalendarType(kind).setInstant(0).build();
      Calendar copy = DeepCopy.of(calendar);
      copy.add(Calendar.YEAR, 40);
      assertThat(calendar.getTimeInMillis()).isZero();
      calendar.add(Calendar.YEAR, 40);
      assertThat(copy).hasToString(calendar.toString());
    }
    BufferedReader reader = new BufferedReader(new StringReader("a\nb"));
    assertThat(reader.readLine()).isEqualTo("a");
    assertThat(DeepCopy.of(reader).readLine()).isEqualTo("b").isEqualTo(reader.readLine());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DeepCopy.of(bytes).write(1);
    assertThat(bytes.size()).isZero();
  }

  @Test
  void aHeapBufferAndItsViewStillShareTheirBytes() {
    ByteBuffer bytes = ByteBuffer.allocate(8);
    Object[] copy = DeepCopy.of(new Object[] {bytes, bytes.asIntBuffer()});
    ((IntBuffer) copy[1]).put(1, 42);
    assertThat(((ByteBuffer) copy[0]).getInt(4)).isEqualTo(42);
    assertThat(bytes.getInt(4)).isZero();
  }

  @Test
  void anExceptionKeepsItsTraceAndTakesItsOwnSuppressed() {
    Exception original = new IllegalStateException("outer", new Error("inner"));
    Exception copy = DeepCopy.of(original);
    copy.addSuppressed(new Error());
    assertThat(copy.getStackTrace()).isEqualTo(original.getStackTrace());
    assertThat(copy.getCause()).hasMessage("inner").hasNoCause().isNotSameAs(original.getCause());
    assertThat(original.getSuppressed()).isEmpty();
  }

  @Test
  void referencesPointAtCopiesAndAreClearedAndQueued() throws Exception {
    int[] held = {1};
    ReferenceQueue<Object> queue = new ReferenceQueue<>();
    Object[] copy = DeepCopy.of(new Object[] {held, new Tagged(held, queue), queue});
    Tagged tagged = (Tagged) copy[1];
    assertThat(tagged.get()).isSameAs(copy[0]).isNotSameAs(held);
    assertThat(tagged.tag).containsExactly(7);

    copy[0] = null;
    Compiled.assertCollected(tagged);
    assertThat(((ReferenceQueue<?>) copy[2]).remove(10_000)).isSameAs(tagged);
    assertThat(queue.poll()).isNull();
    assertThat(DeepCopy.of(new SoftReference<>(held)).get()).isEqualTo(held).isNotSameAs(held);
    assertThat(DeepCopy.of(tagged).get()).isNull();
  }

  @Test
  void randomGraphsKeepTheirShapeAndShareNothing() {
    Random random = new Random(4);
    for (int round = 0; round < 150; round++) {
      Object root = RandomGraph.of(random, round == 0 ? 20_000 : 1 + random.nextInt(60));
      String before = RandomGraph.describe(root, new IdentityHashMap<>());
      long bytes = Sizes.deep(root);
      Object copy = DeepCopy.of(root);
      assertThat(Sizes.deep(root)).isEqualTo(bytes);

      IdentityHashMap<Object, Integer> originals = new IdentityHashMap<>();
      IdentityHashMap<Object, Integer> copies = new IdentityHashMap<>();
      assertThat(RandomGraph.describe(root, originals)).isEqualTo(before);
      assertThat(RandomGraph.describe(copy, copies)).as("round %d", round).isEqualTo(before);
      assertThat(copies.keySet().stream().filter(originals::containsKey).count()).isZero();
    }
  }

  @Test
  void aGraphThatChangesIsCopiedOrRefused() {
    Map<Object, Object> map = new LinkedHashMap<>(16, 0.75f, true);
    Map<Object, Object> plain = new HashMap<>();
    Node root = new Node(map, plain);
    CompletableFuture<?> copying =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; i < 1000; i++) {
                try {
                  assertThat(DeepCopy.of(root).next).hasSameClassAs(map);
                } catch (DeepCopyException e) {
                  assertThat(e.path()).startsWith("root.");
                }
              }
            },
            task -> new Thread(task).start());
    Random random = new Random(5);
    while (!copying.isDone()) {
      Object[] values = {"text", new int[2], SizesTest.chain(2), root};
      map.put(List.of(random.nextInt(50)), values[random.nextInt(4)]);
      map.remove(List.of(random.nextInt(50)));
      plain.put(random.nextInt(50), values[random.nextInt(4)]);
      plain.remove(random.nextInt(50));
    }
    copying.join();
  }

  @Test
  void aCopierKeepsNoLoaderAliveAndItsOwnCanBeUnloaded() throws Exception {
    Object foreign = Compiled.instanceOfTwin(ShapeTest.Holder.class, ShapeTest.Absent.class);
    Class<?> isolated = new Isolated(Map.of()).twin(DeepCopy.class);
    Object graph = new HashSet<>(List.of(foreign, new HashMap<>(Map.of("a", new Date()))));
    assertThat(DeepCopy.of(graph)).hasSameClassAs(graph).isNotEqualTo(graph);
    assertThat(isolated.getMethod("of", Object.class).invoke(null, graph)).hasSameClassAs(graph);
    WeakReference<?> theirs = new WeakReference<>(foreign.getClass().getClassLoader());
    WeakReference<?> ours = new WeakReference<>(isolated.getClassLoader());
    foreign = null;
    graph = null;
    isolated = null;
    Compiled.assertCollected(theirs);
    Compiled.assertCollected(ours);
  }

  @Test
  void withoutTheNativeLibraryTheErrorSaysWhy() {
    Class<?> broken = new Isolated(Map.of("oxcopy.library", "absent")).twin(DeepCopy.class);
    assertThatThrownBy(() -> broken.getMethod("of", Object.class).invoke(null, new Date()))
        .cause()
        .isInstanceOf(UnsatisfiedLinkError.class)
        .hasMessageContaining("oxcopy.library");
  }

  @Test
  void aThrowableThatIsBeingRefilledGivesAWholeTrace() {
    Throwable reused = new RuntimeException();
    Thread filler =
        new Thread(() -> IntStream.range(0, 30_000).forEach(i -> refill(reused, i % 2 * 40)));
    filler.start();
    do {
      assertThat(DeepCopy.of(reused).getStackTrace()).doesNotContainNull();
    } while (filler.isAlive());
  }

  private static Throwable refill(Throwable thrown, int depth) {
    return depth == 0 ? thrown.fillInStackTrace() : refill(thrown, depth - 1);
  }
}
