package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableSet;
import dev.oxcopy.DeepCopy;
import dev.oxcopy.DeepCopyException;
import dev.oxcopy.internal.graph.SizesTest.Node;
import dev.oxcopy.testing.Outcome;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Copiers that ask the running copy for their parts, and rules by test or annotation. */
class CustomCopiersTest {
  record Box(Object content) {}

  @Retention(RetentionPolicy.RUNTIME)
  @interface Marked {}

  @Marked
  interface Service {}

  static final class Mailer implements Service {
    int sent;
  }

  static final class Form {
    final Mailer mailer = new Mailer();
    @Marked final Date created = new Date();
    @Marked short version = -1;
    byte flags = -1;
    final Date due = new Date();
  }

  private static final DeepCopy.Copier REBOXING =
      DeepCopy.builder()
          .copierWithParts(Box.class, (box, parts) -> new Box(parts.copy(box.content())))
          .build();

  @Test
  void aPartKeepsItsAliasingWhicheverIsMetFirst() {
    List<String> list = new ArrayList<>();
    Object[] copy = REBOXING.copy(new Object[] {new Box(list), list, new Box(new Box(list))});
    assertThat(((Box) copy[0]).content()).isSameAs(copy[1]).isNotSameAs(list);
    assertThat(((Box) ((Box) copy[2]).content()).content()).isSameAs(copy[1]);
  }

  @Test
  void aPartIsCompleteThoughTheWalkHadOnlyBegunIt() {
    Set<Node> set = new HashSet<>(Stream.generate(() -> SizesTest.chain(2)).limit(20).toList());
    Node begun = new Node(new Node(new Node(set, null), null), null);
    DeepCopy.Copier counting =
        DeepCopy.builder()
            .copierWithParts(
                Box.class,
                (box, parts) -> {
                  Node part = parts.copy((Node) box.content());
                  Set<?> keys = (Set<?>) ((Node) ((Node) part.next).next).next;
                  return new Box(keys.stream().filter(keys::contains).count());
                })
            .build();
    Node copy = counting.copy(new Node(begun, new Node(new Box(begun), null)));
    assertThat(((Node) copy.other).next).isEqualTo(new Box(20L));
  }

  @Test
  void manySiblingsTakeNoStack() {
    Node parent = new Node(null, null);
    parent.next = new ArrayList<>(Stream.generate(() -> new Box(parent)).limit(50_000).toList());
    Node copy = REBOXING.copy(parent);
    assertThat(((List<?>) copy.next).stream().filter(box -> ((Box) box).content() == copy).count())
        .isEqualTo(50_000);
  }

  @Test
  void aTableThatACopierBuildsOutlivesALaterTablesNeedForTheSameKeys() {
    List<Node> keys = Stream.generate(() -> SizesTest.chain(1)).limit(30).toList();
    DeepCopy.Copier hashing =
        DeepCopy.builder()
            .copierWithParts(
                Box.class, (box, parts) -> new Box(Set.copyOf(parts.copy((List<?>) box.content()))))
            .build();
    Object[] copy = hashing.copy(new Object[] {new Box(keys), ImmutableSet.copyOf(keys)});
    Set<?> built = (Set<?>) ((Box) copy[0]).content();
    assertThat(built.containsAll((Set<?>) copy[1]) && ((Set<?>) copy[1]).containsAll(built))
        .isTrue();
  }

  @Test
  void aCycleThroughTheCopierAndARefusedPartFailTheCopy() {
    Node node = new Node(null, null);
    Box box = new Box(node);
    node.next = box;
    assertThatThrownBy(() -> REBOXING.copy(box)).hasMessageContaining("leads back to it");
    DeepCopy.Copier swallowing =
        DeepCopy.builder()
            .copierWithParts(
                Box.class, (b, parts) -> new Box(Outcome.of(() -> parts.copy(b.content()))))
            .build();
    assertThatThrownBy(() -> swallowing.copy(new Box(new Node(new Thread(), null))))
        .isInstanceOf(DeepCopyException.class)
        .hasMessageContaining("root.content.next");
  }

  @Test
  void partsCannotBeAskedForLater() {
    Box copy =
        DeepCopy.builder()
            .copierWithParts(Box.class, (box, parts) -> new Box(parts))
            .build()
            .copy(new Box(null));
    assertThatIllegalStateException().isThrownBy(() -> ((DeepCopy.Parts) copy.content()).copy(1));
  }

  @Test
  void rulesTakeATestOrAnAnnotation() {
    Form form = new Form();
    Form shared = DeepCopy.builder().shareAnnotated(Marked.class).build().copy(form);
    assertThat(shared.mailer).isSameAs(form.mailer);
    assertThat(shared.created).isSameAs(form.created);
    assertThat(shared.due).isNotSameAs(form.due);

    Form nulled = DeepCopy.builder().nullifyAnnotated(Marked.class).build().copy(form);
    assertThat(new Object[] {nulled.mailer, nulled.created, nulled.version, nulled.flags})
        .containsExactly(null, null, (short) 0, (byte) -1);

    DeepCopy.Builder byName = DeepCopy.builder().shareClasses(c -> c.getName().endsWith("Mailer"));
    assertThat(byName.build().copy(form).mailer).isSameAs(form.mailer);
    assertThat(byName.nullifyClasses(c -> c == Date.class).build().copy(form).due).isNull();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> byName.shareAnnotated(Override.class))
        .withMessageContaining("RUNTIME");
  }
}
