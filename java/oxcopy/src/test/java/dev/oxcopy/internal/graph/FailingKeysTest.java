package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.DeepCopyException;
import dev.oxcopy.internal.graph.CopiedCollectionsTest.Hashed;
import dev.oxcopy.testing.Fork;
import it.unimi.dsi.fastutil.objects.ObjectOpenHashSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tables in which a key's {@code hashCode} throws or overflows while they are copied. */
class FailingKeysTest {
  private record Table(Set<Object> set, List<Object> keys) {
    boolean findsItsKeys() {
      return set.containsAll(keys);
    }
  }

  private record Link(Object next) {}

  private record Box(Table table) {}

  static Stream<Function<Collection<Object>, Set<Object>>> tables() {
    return Stream.of(
        HashSet::new,
        LinkedHashSet::new,
        Set::copyOf,
        keys -> filled(Collections.newSetFromMap(new Hashtable<>()), keys),
        keys -> filled(ConcurrentHashMap.newKeySet(), keys),
        keys -> filled(new ConcurrentHashMap<Object, Integer>() {}.keySet(1), keys),
        ObjectOpenHashSet::new);
  }

  private static Set<Object> filled(Set<Object> set, Collection<Object> keys) {
    set.addAll(keys);
    return set;
  }

  /** The table has one more key than it lists, whose hash then fails. */
  private static Table spoilt(
      Function<Collection<Object>, Set<Object>> make, List<Object> keys, boolean overflows) {
    Hashed bad = new Hashed();
    List<Object> all = new ArrayList<>(keys);
    all.add(bad);
    Table table = new Table(make.apply(all), keys);
    bad.hash = overflows ? Hashed::hashCode : self -> self.state.hashCode();
    return table;
  }

  private static List<Object> identityKeys() {
    return new ArrayList<>(
        Stream.generate(() -> List.of(new int[1], new int[1])).limit(20).toList());
  }

  private static <T> T withStack(int bytes, Callable<T> work) throws Exception {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(null, task, "sized", bytes).start();
    return task.get();
  }

  @ParameterizedTest
  @MethodSource("tables")
  void theOtherKeysAreStillFound(Function<Collection<Object>, Set<Object>> make) {
    DeepCopy.Copier withParts =
        DeepCopy.builder()
            .copierWithParts(Box.class, (box, parts) -> new Box(parts.copy(box.table())))
            .build();
    for (boolean overflows : new boolean[] {false, true}) {
      Table table = spoilt(make, identityKeys(), overflows);
      for (Table copy : List.of(DeepCopy.of(table), withParts.copy(new Box(table)).table())) {
        assertThat(copy.findsItsKeys()).isTrue();
        assertThat(copy.set().size()).isEqualTo(21);
        assertThat(copy.set().contains(table.keys().get(0))).isFalse();
      }
    }
  }

  @ParameterizedTest
  @MethodSource("tables")
  void whateverTheOtherKeysHash(Function<Collection<Object>, Set<Object>> make) {
    for (List<Object> keys : ForeignTablesTest.keysOfEachKind(20).toList()) {
      Table copy = DeepCopy.of(spoilt(make, keys, false));
      assertThat(copy.findsItsKeys()).as("%s", keys.get(0).getClass()).isTrue();
    }
  }

  @Test
  void aConcurrentMapIsCopiedWithoutTheReservationOfAComputation() {
    Table table = spoilt(keys -> filled(ConcurrentHashMap.newKeySet(), keys), List.of(), false);
    Map<Object, Boolean> map =
        ((ConcurrentHashMap.KeySetView<Object, Boolean>) table.set()).getMap();
    List<Table> copies = new ArrayList<>();
    for (int key = 0; key < 2; key++) {
      map.computeIfAbsent(key, unused -> copies.add(DeepCopy.of(table)));
    }
    for (Table copy : copies) {
      IntStream.range(0, 100).forEach(copy.set()::add);
      assertThat(copy.set().size()).isEqualTo(101);
    }
  }

  private static Object colliding() {
    Hashed key = new Hashed();
    key.hash = self -> System.identityHashCode(self) & 0xF00;
    return key;
  }

  @Test
  void aBusyConcurrentMapIsSoundOrRefused() {
    List<Object> keys = Stream.generate(FailingKeysTest::colliding).limit(30).toList();
    Table table = spoilt(all -> filled(new ConcurrentHashMap<>(32).keySet(1), all), keys, false);
    AtomicBoolean done = new AtomicBoolean();
    Runnable writer =
        () -> {
          while (!done.get()) {
            Object key = colliding();
            table.set().add(key);
            table.set().remove(key);
          }
        };
    CompletableFuture<Void> writing = CompletableFuture.runAsync(writer);
    try {
      for (int copies = 0; copies < 500; ) {
        try {
          Table copy = DeepCopy.of(table);
          copies++;
          assertThat(copy.findsItsKeys()).isTrue();
          List<Object> sound = new ArrayList<>(copy.set());
          assertThat(sound.size()).isEqualTo(copy.set().size());
          sound.removeIf(key -> ((Hashed) key).hash != ((Hashed) keys.get(0)).hash);
          assertThat(copy.set().containsAll(sound)).isTrue();
        } catch (DeepCopyException refused) {
          assertThat(refused).hasMessageContaining("changed meanwhile");
        }
      }
    } finally {
      done.set(true);
      writing.join();
    }
  }

  @Test
  void nestedConcurrentMapsTakeOneMoreAttemptInAll() {
    Hashed bad = new Hashed();
    Object inner = bad;
    for (int i = 0; i < 150; i++) {
      inner = filled(ConcurrentHashMap.newKeySet(), List.of(inner));
    }
    bad.hash = self -> self.state.hashCode();
    AtomicInteger attempts = new AtomicInteger();
    DeepCopy.builder()
        .copierWithParts(
            Link.class, (link, parts) -> new Link(parts.copy(attempts.incrementAndGet())))
        .build()
        .copy(new Object[] {new Link(null), inner});
    assertThat(attempts.get()).isBetween(2, 4);
  }

  @ParameterizedTest
  @MethodSource("tables")
  void aKeyThatBecameEqualToAnotherIsNotDropped(Function<Collection<Object>, Set<Object>> make) {
    Date changed = new Date(2);
    Set<Object> set = make.apply(List.of(new Date(1), changed, new int[1], new int[1]));
    changed.setTime(1);
    try {
      assertThat(DeepCopy.of(set).size()).isEqualTo(4);
    } catch (DeepCopyException refused) {
      assertThat(refused).hasMessageContaining("hashed anew");
    }
  }

  @ParameterizedTest
  @MethodSource("tables")
  void aHashtableInAFailingKeyIsNotHarmed(Function<Collection<Object>, Set<Object>> make) {
    Hashed value = new Hashed();
    Map<String, Object> attributes = new Hashtable<>(Map.of("a", value));
    Object[] root = {make.apply(List.of(new Link(attributes), 1, 2)), new Date()};
    int hash = attributes.hashCode();
    value.hash = self -> self.state.hashCode();
    DeepCopy.Result<Object[]> result =
        DeepCopy.builder().nullify(Date.class).build().copyWithMapping(root);
    value.hash = System::identityHashCode;
    result.copyOf(value).hash = self -> System.identityHashCode(value);
    assertThat(attributes.hashCode()).isEqualTo(hash);
    assertThat(result.copyOf(attributes).hashCode()).isEqualTo(hash);
  }

  @Test
  void aHashtableThatWasHarmedBeforeStaysSo() {
    Hashed value = new Hashed();
    value.hash = self -> self.state.hashCode();
    Map<String, Object> harmed = new Hashtable<>(Map.of("a", value));
    assertThatThrownBy(harmed::hashCode).isInstanceOf(NullPointerException.class);
    Table table = spoilt(HashSet::new, List.of(new Link(harmed)), false);
    assertThat(DeepCopy.of(table).findsItsKeys()).isTrue();
    assertThat(table.findsItsKeys()).isTrue();
  }

  /** Interpreted, so that the overflow strikes inside the {@code Hashtable} at many depths. */
  @Test
  @Tag(Fork.TAG)
  void anOverflowHarmsNoHashtableBesideIt() {
    assertThat(Fork.run(Entities.class, List.of("-Xint", "-Xss256k")).success()).isEqualTo("0");
  }

  static final class Entities {
    private record Order(Link attributes, Date made) {}

    public static void main(String[] args) {
      Map<String, String> attributes = new Hashtable<>(Map.of("a", "b"));
      int hash = attributes.hashCode();
      Hashed entity = new Hashed();
      entity.state = new Order(new Link(attributes), new Date());
      Object[] root = {entity, new HashSet<>(Set.of(entity)), new AtomicInteger()};
      entity.hash =
          self -> self.state.hashCode() + ((Order) self.state).made().hashCode() + self.hashCode();
      int harmed = 0;
      for (DeepCopy.Builder rules :
          List.of(
              DeepCopy.builder(),
              DeepCopy.builder().nullify(AtomicInteger.class),
              DeepCopy.builder().nullify(Date.class), // Only the original overflows.
              DeepCopy.builder().share(Link.class),
              DeepCopy.builder()
                  .copier(Link.class, old -> new Link(new Hashtable<>(attributes))))) {
        for (int depth = 0; depth < 20; depth++) {
          Order copy = (Order) ((Hashed) copyAt(depth, rules, root)[0]).state;
          harmed += copy.attributes().next().hashCode() == hash ? 0 : 1;
          harmed += attributes.hashCode() == hash ? 0 : 1;
        }
      }
      System.out.println(harmed);
    }

    private static Object[] copyAt(int depth, DeepCopy.Builder rules, Object[] root) {
      return depth == 0 ? rules.build().copy(root) : copyAt(depth - 1, rules, root);
    }
  }

  @Test
  void aCopierThatMakesANewFailingTableEachTimeIsRefused() {
    Hashed bad = new Hashed();
    DeepCopy.Copier snapshots =
        DeepCopy.builder()
            .copierWithParts(
                Link.class,
                (link, parts) -> {
                  bad.hash = System::identityHashCode;
                  Set<Object> snapshot = new HashSet<>(Set.of(bad));
                  bad.hash = self -> self.state.hashCode();
                  return new Link(parts.copy(snapshot));
                })
            .build();
    assertThatThrownBy(() -> snapshots.copy(new Link(null)))
        .isInstanceOf(DeepCopyException.class)
        .hasMessageContaining("keeps starting over");
  }

  @ParameterizedTest
  @MethodSource("tables")
  void aRuleThatMakesAKeyOverflowIsRefused(Function<Collection<Object>, Set<Object>> make) {
    Hashed entity = new Hashed();
    entity.state = new Date(7);
    entity.hash = self -> (self.state != null ? self.state : self).hashCode();
    Set<Object> set = make.apply(List.of(entity, 1, 2));
    assertThatThrownBy(() -> DeepCopy.builder().nullify(Date.class).build().copy(set))
        .isInstanceOf(DeepCopyException.class)
        .hasMessageContaining("a rule has changed the hashes");
  }

  @ParameterizedTest
  @MethodSource("tables")
  void aRuleThatLosesAnotherKeyIsRefused(Function<Collection<Object>, Set<Object>> make) {
    List<Object> dates = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      dates.add(new Date(i));
    }
    Table table = spoilt(make, dates, false);
    DeepCopy.Copier later =
        DeepCopy.builder().copier(Date.class, date -> new Date(date.getTime() + 777)).build();
    assertThatThrownBy(() -> later.copy(table))
        .isInstanceOf(DeepCopyException.class)
        .hasMessageContaining("a rule has changed the hashes");
  }

  @ParameterizedTest
  @MethodSource("tables")
  void aHashMayNeedMoreStackThanTheCopyHas(Function<Collection<Object>, Set<Object>> make)
      throws Exception {
    List<Object> keys = identityKeys();
    for (int i = 0; i < 30_000; i++) {
      keys.set(0, new Link(keys.get(0)));
    }
    Table table = withStack(64 << 20, () -> new Table(make.apply(keys), keys));
    Table copy = withStack(400 << 10, () -> DeepCopy.of(table));
    assertThat(withStack(64 << 20, copy::findsItsKeys)).isTrue();
  }

  /** In a JVM of its own, since an overflow in a class's initializer loses that class for good. */
  @Test
  @Tag(Fork.TAG)
  void nearTheEndOfTheStackACopyIsRightOrOverflows() {
    assertThat(Fork.run(FailingKeysTest.class, List.of()).success()).isEqualTo("0 wrong");
  }

  public static void main(String[] args) throws Exception {
    // Its hash takes more stack than the rest of a copy does, however that has been compiled.
    Hashed key = new Hashed();
    key.hash = self -> System.identityHashCode(self) + descend(200);
    Table table = new Table(new HashSet<>(List.of(key)), List.of(key));
    for (int i = 0; i < 500; i++) {
      DeepCopy.of(table);
    }
    Table[] copies = new Table[3000];
    withStack(1 << 20, () -> dive(table, copies));
    assertThat(copies[0] == null && copies[copies.length - 1] != null).isTrue();
    long wrong = Stream.of(copies).filter(copy -> copy != null && !copy.findsItsKeys()).count();
    System.out.println(wrong + " wrong");
  }

  private static int descend(int frames) {
    return frames == 0 ? 0 : descend(frames - 1) + 1;
  }

  /** Returns how many frames up from the overflow this one is. */
  private static int dive(Table table, Table[] copies) {
    int height;
    try {
      height = dive(table, copies) + 1;
    } catch (StackOverflowError end) {
      return 0;
    }
    try {
      if (height <= copies.length) {
        copies[height - 1] = DeepCopy.of(table);
      }
    } catch (StackOverflowError allowed) {
      copies[height - 1] = null;
    }
    return height;
  }
}
