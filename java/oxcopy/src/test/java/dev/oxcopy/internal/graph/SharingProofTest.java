package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.Sizes;
import dev.oxcopy.internal.graph.SizesTest.Node;
import dev.oxcopy.internal.graph.far.FarConstants;
import dev.oxcopy.testing.Fork;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Mutable state is shared only on proof, and the answer depends on the graph and the rules alone.
 */
class SharingProofTest {
  static final class Settings {
    static final Settings DEFAULT = new Settings();
    int retries;
  }

  static final class Job {
    Settings settings = Settings.DEFAULT;
  }

  /** It compares the default, but holds none. */
  static final class Audit {
    int seen;

    boolean untouched(Settings settings) {
      return settings == Settings.DEFAULT;
    }
  }

  @Test
  void aConstantIsNoMarkerForWhatAnUnrelatedClassDoes() {
    DeepCopy.of(new Audit());
    assertThat(DeepCopy.of(new Job()).settings).isNotSameAs(Settings.DEFAULT);
    Object[] together = DeepCopy.of(new Object[] {new Audit(), new Job()});
    assertThat(((Job) together[1]).settings).isNotSameAs(Settings.DEFAULT);
  }

  /** Its links know nothing of its marker, and it compares through a variable. */
  static final class Chain {
    static final Node END = new Node(null, null);
    Node head = new Node(new Node(END, null), null);

    int length() {
      Node end = END;
      int length = 0;
      for (Node at = head; at != end; at = (Node) at.next) {
        length++;
      }
      return length;
    }
  }

  @Test
  void aMarkerIsSharedWhicheverWayTheWalkComesToItFirst() {
    Chain chain = new Chain();
    Object[] copy =
        DeepCopy.of(new Object[] {chain.head.next, new Object[] {new Object[] {chain}}});
    assertThat(((Chain) ((Object[]) ((Object[]) copy[1])[0])[0]).length()).isEqualTo(2);
    assertThat(((Node) DeepCopy.of(chain.head.next)).next).isNotSameAs(Chain.END);
  }

  static final class Lookup {
    final long[] table = FarConstants.TABLE;
  }

  @Test
  void aWeightDoesNotDependOnWhatWasCopied() {
    long stranger = Sizes.weight(new Node(FarConstants.TABLE, null));
    DeepCopy.of(List.of(new Object(), new FarConstants.Neighbour(), new Lookup()));
    assertThat(Sizes.weight(new Lookup())).isEqualTo(Sizes.shallow(new Lookup()));
    assertThat(Sizes.weight(new Node(FarConstants.TABLE, null)))
        .isEqualTo(stranger)
        .isEqualTo(24 + 816);
  }

  static class Player implements Serializable {
    static final Map<String, Player> ONLINE = new HashMap<>();
    byte[] avatar = new byte[100_000];

    private Object readResolve() {
      return this;
    }
  }

  static final class Prefs implements Serializable {
    static final Prefs DEFAULTS = new Prefs();
    int size;

    private Prefs() {}

    static Prefs create() {
      return new Prefs();
    }

    private Object readResolve() {
      return this;
    }
  }

  /** Its field has the name of a cache, and is none. */
  static final class Digest {
    private int hash;

    void update(int value) {
      hash += value;
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      return this == other;
    }
  }

  /** It looks at its static field and sets it, but makes a new instance each time. */
  static final class Ticket {
    static Ticket last;
    int number;

    private Ticket() {}

    static Ticket next() {
      Ticket ticket = new Ticket();
      ticket.number = Objects.hashCode(last);
      last = ticket;
      return ticket;
    }
  }

  static final List<String> FILLED = new ArrayList<>() {};

  @Test
  void readResolveAStaticMapAndANameProveNothing() {
    for (Object mutable :
        List.of(
            new Player(),
            Prefs.DEFAULTS,
            new Digest(),
            Ticket.next(),
            FILLED,
            new ThreadLocal<>())) {
      assertThat(DeepCopy.of(mutable)).isNotSameAs(mutable);
      assertThat(DeepCopy.of(List.of(mutable)).get(0)).isNotSameAs(mutable);
    }
    assertThat(Sizes.weight(new Player())).isBetween(100_000L, 100_100L);
  }

  static class Colour {
    static final Colour RED = new Colour(1);
    static final Colour GREEN = define(2);
    static final Colour BLUE = new Colour(3) {};
    static final Colour[] GREYS = {new Colour(4), new Colour(5)};
    final int[] channels;

    private Colour(int value) {
      channels = new int[] {value};
    }

    private static Colour define(int value) {
      return new Colour(value);
    }
  }

  /** Anyone may pool these. It is hashed by identity. */
  static final class Name {
    final String text;
    final List<String> path;

    Name(String text) {
      this.text = text;
      path = List.of(text);
    }
  }

  /** Its one field that is not final only remembers its hash. */
  static final class Word {
    private final String text = "a";
    private int memo;

    @Override
    public int hashCode() {
      return memo != 0 ? memo : (memo = text.hashCode());
    }

    @Override
    public boolean equals(Object other) {
      return this == other;
    }
  }

  @Test
  void aCopiedMapFindsConstantsAndPooledKeys() {
    for (Object key :
        List.of(
            Colour.RED, Colour.GREEN, Colour.BLUE, Colour.GREYS[1], new Name("a"), new Word())) {
      Map<Object, int[]> map = new HashMap<>(Map.of(key, new int[1]));
      assertThat(DeepCopy.of(map).get(key)).as("%s", key).isNotNull().isNotSameAs(map.get(key));
      assertThat(DeepCopy.of(key)).isSameAs(key);
    }
  }

  record Cons(Object head, Cons tail) {}

  static final class Ring {
    final Object[] none = {};
    final Cons back;

    Ring(Object held) {
      back = new Cons(this, new Cons(held, null));
    }
  }

  @Test
  void immutabilityIsJudgedToTheEndOfAChainAndRoundACycle() {
    for (Object last : List.of("text", new Date())) {
      Cons list = new Cons(new Ring(last), null);
      for (int i = 0; i < 200_000; i++) {
        list = new Cons(new Name("a"), list);
      }
      Cons copy = DeepCopy.of(list);
      assertThat(copy == list).isEqualTo(last instanceof String);
      assertThat(copy.head()).isSameAs(list.head());
      while (copy.tail() != null) {
        copy = copy.tail();
      }
      Ring ring = (Ring) copy.head();
      assertThat(ring.back.head() == ring).isTrue();
      assertThat(ring.back.tail().head() == last).isEqualTo(last instanceof String);
    }
  }

  static class Bystander {
    static Absent absent;
  }

  static class Absent {}

  @Test
  @Tag(Fork.TAG)
  void aClassThatTheGraphDoesNotNameIsNotLookedAt() {
    assertThat(Fork.run(Bystanding.class, List.of("-verbose:class")).success())
        .contains("$Bystander ")
        .doesNotContain("$Absent ");
  }

  static final class Bystanding {
    public static void main(String[] arguments) {
      new Bystander(); // Reflection on its class would load the type of its field.
      Object graph = List.of(new Object(), new Job(), new Name("a"));
      Sizes.weight(DeepCopy.of(graph));
    }
  }

  @Test
  void anAvroRecordWeighsWithoutItsSchema() {
    var fields = SchemaBuilder.record("Row").fields();
    IntStream.range(0, 30).forEach(i -> fields.requiredInt("f" + i));
    Schema schema = fields.endRecord();
    var row = new GenericData.Record(schema);
    IntStream.range(0, 30).forEach(i -> row.put(i, i));
    assertThat(Sizes.weight(row)).isEqualTo(160);
    assertThat(Sizes.weight(schema)).isGreaterThan(3000);
    assertThat(DeepCopy.of(row)).isEqualTo(row);
  }
}
