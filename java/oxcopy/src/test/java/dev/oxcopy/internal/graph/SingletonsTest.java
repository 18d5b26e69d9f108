package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Optional;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Ordering;
import com.google.common.collect.Range;
import com.google.gson.JsonNull;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Struct;
import com.google.protobuf.Timestamp;
import com.google.protobuf.Value;
import dev.oxcopy.DeepCopy;
import dev.oxcopy.Sizes;
import dev.oxcopy.internal.graph.SizesTest.Node;
import dev.oxcopy.internal.graph.far.FarConstants;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import kotlin.Lazy;
import kotlin.LazyKt;
import kotlin.LazyThreadSafetyMode;
import kotlin.Unit;
import kotlin.collections.CollectionsKt;
import kotlin.coroutines.EmptyCoroutineContext;
import org.apache.commons.collections4.map.HashedMap;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.eclipse.collections.impl.map.mutable.UnifiedMap;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import scala.None$;
import scala.Option;
import scala.Symbol;
import scala.jdk.javaapi.CollectionConverters;

/** Singletons and markers stay themselves, and templates are still copied. */
class SingletonsTest {
  record Money(String currency, long cents) {}

  record Login(String user, String password) {}

  static final class Settings {
    static final Settings DEFAULTS = new Settings();

    final List<String> names = new ArrayList<>();
  }

  /** No class in the graph names this one. */
  static final class Elsewhere {
    static final Money UNKNOWN = new Money("?", 0);
    static final Login ADMIN = new Login("admin", "secret");
    static final Node TEMPLATE = new Node("a", null);
  }

  static final class Late {
    static final Object NOTHING = new Object();
  }

  static final class Cell {
    Object value = new Object();

    void clear() {
      value = Late.NOTHING;
    }

    boolean isUntouched() {
      return value == Untouched.MARKER;
    }
  }

  /** Its end marker has fields that could change, like any other link. */
  static final class Chain {
    private static final Node END = new Node(null, null);

    Node head = END;

    boolean isEmpty() {
      return head == END;
    }
  }

  static final class Tag {
    private static final Map<String, Tag> ALL = new HashMap<>();

    final String name;

    private Tag(String name) {
      this.name = name;
    }

    static Tag of(String name) {
      return ALL.computeIfAbsent(name, Tag::new);
    }
  }

  static final class Untouched {
    static final Object MARKER = new Object();

    static {
      System.setProperty(Untouched.class.getName(), "initialized");
    }
  }

  static final class Eager {
    static final Eager INSTANCE = new Eager();

    int uses;

    private Eager() {}
  }

  static final class OnDemand {
    private static volatile OnDemand instance;

    int uses;

    private OnDemand() {}

    static synchronized OnDemand get() {
      OnDemand known = instance;
      if (known == null) {
        known = new OnDemand();
        instance = known;
      }
      return known;
    }
  }

  static final class Held {
    int uses;

    private Held() {}

    static final class Holder {
      static final Held ONE = new Held();
    }
  }

  /** Its constructor is private too, but anyone can have more of them. */
  static final class Options {
    static final Options DEFAULTS = new Options();
    static final Supplier<Options> MORE = Options::new;

    int retries;

    private Options() {}
  }

  static final class Draft {
    static final Draft BLANK = create();

    int words;

    private Draft() {}

    static Draft create() {
      return new Draft();
    }
  }

  private static void assertShared(Object... singletons) {
    Object[] copies = DeepCopy.of(singletons);
    for (int i = 0; i < singletons.length; i++) {
      assertThat(copies[i] == singletons[i]).as("%s", singletons[i].getClass()).isTrue();
    }
  }

  @Test
  void scalaObjectsAndSymbols() {
    assertThat(DeepCopy.<Option<?>>of(None$.MODULE$).isEmpty()).isTrue();
    var list = CollectionConverters.asScala(List.of(new StringBuilder("a"))).toList();
    assertThat(DeepCopy.of(list).length()).isEqualTo(1);
    assertThat(DeepCopy.of(list).head()).isNotSameAs(list.head());
    assertShared(
        None$.MODULE$, list.tail(), Symbol.apply("made now"), scala.runtime.BoxedUnit.UNIT);
  }

  @Test
  void kotlinObjectsAndLazies() {
    assertShared(Unit.INSTANCE, EmptyCoroutineContext.INSTANCE, CollectionsKt.emptyList());
    for (LazyThreadSafetyMode mode : LazyThreadSafetyMode.values()) {
      Lazy<String> unread = LazyKt.lazy(mode, () -> "value");
      assertThat(DeepCopy.of(unread).getValue()).isEqualTo("value");
      assertThat(unread.isInitialized()).isFalse();
    }
  }

  @Test
  void guavaRangesAndOptionals() {
    Range<Integer> open = Range.atLeast(1);
    assertThat(DeepCopy.of(open).hasUpperBound()).isFalse();
    assertThat(DeepCopy.of(open)).isEqualTo(open);
    assertShared(Optional.absent(), Ordering.natural(), ImmutableList.of(), Range.all());
  }

  @Test
  void theMarkersOfOtherLibrariesTables() {
    assertThat(
            DeepCopy.<Map<String, Integer>>of(
                UnifiedMap.newWithKeysValues("Aa", 1, "BB", 2, null, 3)))
        .containsEntry("Aa", 1)
        .containsEntry("BB", 2)
        .containsEntry(null, 3);
    Map<String, String> withNull = new HashedMap<>();
    withNull.put(null, "value");
    assertThat(DeepCopy.of(withNull).get(null)).isEqualTo("value");
  }

  @Test
  void jsonNulls() throws Exception {
    assertShared(NullNode.getInstance(), MissingNode.getInstance(), JsonNull.INSTANCE);
    JsonNode tree = new ObjectMapper().readTree("{\"a\": [1, null, true, {\"b\": \"c\"}]}");
    JsonNode copy = DeepCopy.of(tree);
    assertThat(copy).isEqualTo(tree);
    ((ObjectNode) copy.at("/a/3")).put("b", "changed");
    assertThat(tree.at("/a/3/b").asText()).isEqualTo("c");
  }

  @Test
  void loggersAndLevels() {
    assertShared(
        LoggerFactory.getLogger("a"),
        LogManager.getLogger("a"),
        System.getLogger("a"),
        Level.INFO,
        Level.forName("MADE_NOW", 450),
        ch.qos.logback.classic.Level.WARN);
  }

  @Test
  void protobufMessagesKeepTheirDescriptors() throws Exception {
    FieldDescriptor seconds = Timestamp.getDescriptor().findFieldByName("seconds");
    DynamicMessage dynamic =
        DynamicMessage.newBuilder(Timestamp.getDescriptor()).setField(seconds, 5L).build();
    assertThat(DeepCopy.of(dynamic)).isEqualTo(dynamic);
    assertThat(DeepCopy.of(dynamic).getField(seconds)).isEqualTo(5L);

    Value one = Value.newBuilder().setNumberValue(1).build();
    Struct.Builder builder = Struct.newBuilder().putFields("a", one);
    Struct struct = builder.build();
    assertThat(Struct.parseFrom(DeepCopy.of(struct).toByteArray())).isEqualTo(struct);
    assertThat(DeepCopy.of(struct).getAllFields()).isEqualTo(struct.getAllFields());
    assertThat(DeepCopy.of(builder).putFields("b", one).getFieldsCount()).isEqualTo(2);
    assertThat(builder.getFieldsCount()).isEqualTo(1);
  }

  @Test
  void aMutableTemplateIsCopiedWhereverItIs() {
    assertThat(DeepCopy.of(Settings.DEFAULTS).names).isNotSameAs(Settings.DEFAULTS.names);
    assertThat(DeepCopy.of(List.of(Settings.DEFAULTS, Elsewhere.TEMPLATE)))
        .doesNotContain(Settings.DEFAULTS, Elsewhere.TEMPLATE);
  }

  @Test
  void whatIsImmutableIsSharedButForAPlainObject() {
    assertShared(Elsewhere.UNKNOWN, new Money("?", 0), FarConstants.UNNAMED);
    for (Object token : List.of(new Object(), new Object[0], FarConstants.MISSING)) {
      assertThat(DeepCopy.of(new Object[] {token})[0]).isNotSameAs(token);
    }
    assertThat(DeepCopy.of(List.of(FarConstants.TEMPLATE)).get(0).get())
        .isNotSameAs(FarConstants.TEMPLATE.get());
  }

  @Test
  void aTokenIsSharedThoughItsClassIsInitializedAfterTheCopiersFirstUse() {
    Cell cell = new Cell();
    assertThat(DeepCopy.of(cell).value).isNotSameAs(cell.value);
    cell.clear();
    assertThat(DeepCopy.of(cell).value).isSameAs(Late.NOTHING);
  }

  @Test
  void theOneInstanceOfAClassIsSharedUnlessItIsTheRoot() {
    for (Object one : List.of(Eager.INSTANCE, OnDemand.get(), Held.Holder.ONE)) {
      assertShared(one);
      assertThat(Sizes.weight(new Node(one, null))).isEqualTo(24);
      Object second = DeepCopy.of(one);
      assertThat(second).isNotSameAs(one);
      assertThat(DeepCopy.of(List.of(second))).doesNotContain(one, second);
    }
    assertThat(DeepCopy.of(List.of(Options.DEFAULTS, Draft.BLANK)))
        .doesNotContain(Options.DEFAULTS, Draft.BLANK);
  }

  @Test
  void theSearchInitializesNoClass() {
    Sizes.weight(DeepCopy.of(new Cell()));
    assertThat(System.getProperty(Untouched.class.getName())).isNull();
  }

  @Test
  void aMutableMarkerIsSharedUnlessItIsTheRoot() {
    assertThat(DeepCopy.of(new Chain()).isEmpty()).isTrue();
    assertThat(DeepCopy.of(Chain.END)).isNotSameAs(Chain.END);
  }

  @Test
  void anInternedObjectIsSharedWheneverItWasMade() {
    assertShared(Tag.of("first"));
    assertShared(Tag.of("second"));
  }

  @Test
  void aRuleReachesInsideAConstant() {
    assertShared(Elsewhere.ADMIN);
    DeepCopy.Copier censor = DeepCopy.builder().nullifyField(Login.class, "password").build();
    assertThat(censor.copy(Elsewhere.ADMIN)).isEqualTo(new Login("admin", null));
    assertThat(censor.copy(Elsewhere.UNKNOWN)).isSameAs(Elsewhere.UNKNOWN);
    assertThat(DeepCopy.builder().nullify(String.class).build().copy(Elsewhere.UNKNOWN))
        .isEqualTo(new Money(null, 0));
  }
}
