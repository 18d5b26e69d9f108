package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.Sizes;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** The ways in which code uses a marker or a singleton, and the ways that only look like them. */
class ConstantPatternsTest {
  private static Object copyAsPart(Object part) {
    return DeepCopy.of(new Object[] {part})[0];
  }

  public static final class Marked {
    static final int[] IN_LAMBDA = {1};
    static final int[] IN_STATIC = {2};
    static final int[] AT_END = {3};
    static final int[] EXPECTED = {4};

    final List<int[]> list = new ArrayList<>(List.of(IN_LAMBDA, IN_STATIC));
    final int[][] array = {AT_END};
    final AtomicReference<int[]> state = new AtomicReference<>(EXPECTED);

    boolean hasMark() {
      return list.stream().anyMatch(each -> each == IN_LAMBDA);
    }

    public static boolean isMark(int[] value) {
      return value == IN_STATIC;
    }

    boolean endsInMark() {
      return AT_END == array[array.length - 1];
    }

    boolean close() {
      return state.compareAndSet(EXPECTED, null);
    }
  }

  @Test
  void aMarkerIsSharedWhereverItsClassComparesIt() {
    Marked copy = DeepCopy.of(new Marked());
    assertThat(copy.hasMark()).isTrue();
    assertThat(Marked.isMark(copy.list.get(1))).isTrue();
    assertThat(copy.endsInMark()).isTrue();
    assertThat(copy.close()).isTrue();
  }

  record Wrapped(int[] part) {}

  static final class Equated {
    static final StringBuilder RECEIVER = new StringBuilder();
    static final StringBuilder ARGUMENT = new StringBuilder();
    static final StringBuilder SOUGHT = new StringBuilder();
    static final Wrapped RECORD = new Wrapped(new int[1]);
    static final Date TEMPLATE = new Date(0);

    final List<Object> all = new ArrayList<>(List.of(RECEIVER, ARGUMENT, SOUGHT, RECORD, TEMPLATE));

    List<Boolean> recognized() {
      return List.of(
          RECEIVER.equals(all.get(0)),
          Objects.equals(all.get(1), ARGUMENT),
          all.contains(SOUGHT),
          all.get(3).equals(RECORD),
          all.get(4).equals(TEMPLATE));
    }
  }

  @Test
  void aConstantThatIsKnownByEqualsIsSharedOnlyIfNoCopyWouldEqualIt() {
    Equated copy = DeepCopy.of(new Equated());
    assertThat(copy.recognized()).containsOnly(true);
    assertThat(copy.all.get(4)).isNotSameAs(Equated.TEMPLATE);
  }

  static final class Entry {
    private static Entry last;
    Entry previous;

    private Entry() {}

    static Entry append() {
      Entry entry = new Entry();
      if (last != null) {
        entry.previous = last;
      }
      last = entry;
      return entry;
    }
  }

  static final class Recent {
    private static Recent cached;
    int key;

    private Recent(int key) {
      this.key = key;
    }

    static Recent of(int key) {
      if (cached != null && cached.key == key) {
        return cached;
      }
      cached = new Recent(key);
      return cached;
    }
  }

  static final class Only {
    private static Only instance;
    int uses;

    private Only() {}

    static Only get() {
      if (instance != null) {
        return instance;
      }
      instance = new Only();
      return instance;
    }
  }

  @Test
  void theLatestOfManyInstancesIsNoLazySingleton() {
    Entry entry = Entry.append();
    assertThat(copyAsPart(entry)).isNotSameAs(entry);
    assertThat(copyAsPart(Recent.of(1))).isNotSameAs(Recent.of(1));
    assertThat(copyAsPart(Only.get())).isSameAs(Only.get());
  }

  static final class Licence {
    static final Licence INSTANCE = new Licence();
    Date issued = new Date();

    private Licence() {}
  }

  record Product(Licence licence) {}

  @Test
  void aRuleReachesASingletonInAnImmutableHolder() {
    Product product = new Product(Licence.INSTANCE);
    assertThat(DeepCopy.of(product)).isSameAs(product);
    assertThat(DeepCopy.builder().nullify(Date.class).build().copy(product).licence().issued)
        .isNull();
    assertThat(Licence.INSTANCE.issued).isNotNull();
  }

  record Account(String password) {}

  static final class Directory {
    static final Directory INSTANCE = new Directory();
    final Map<String, Account> accounts = new HashMap<>(Map.of("root", new Account("secret")));

    private Directory() {}
  }

  @Test
  void aRuleReachesAnyDepthInASingleton() {
    List<Directory> holder = List.of(Directory.INSTANCE);
    DeepCopy.Builder censor = DeepCopy.builder().nullifyField(Account.class, "password");
    assertThat(censor.build().copy(holder).get(0).accounts).containsValue(new Account(null));
    assertThat(Directory.INSTANCE.accounts).containsValue(new Account("secret"));
    assertThat(censor.shareInstance(Directory.INSTANCE).build().copy(holder)).isEqualTo(holder);
    assertThat(DeepCopy.builder().nullify(Date.class).build().copy(holder)).isSameAs(holder);
  }

  static final class CountingMap<V> extends HashMap<Integer, V> {
    private static final long serialVersionUID = 1;
    int readings;

    @Override
    public void forEach(BiConsumer<? super Integer, ? super V> action) {
      readings++;
      super.forEach(action);
    }
  }

  static final class Airport {
    static final CountingMap<Airport> ALL = new CountingMap<>();
    int flights;

    static {
      for (int code = 0; code < 100; code++) {
        ALL.put(code, new Airport());
      }
    }

    private Airport() {}
  }

  @Test
  void theTableOfAClosedSetIsReadOnceInAWalk() {
    List<Airport> airports = new ArrayList<>(Airport.ALL.values());
    assertThat(DeepCopy.of(airports)).isEqualTo(airports);
    assertThat(Sizes.weight(airports)).isLessThan(1000);
    assertThat(Airport.ALL.readings).isEqualTo(2);
  }
}
