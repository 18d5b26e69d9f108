package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.oxcopy.DeepCopy;
import dev.oxcopy.DeepCopyException;
import dev.oxcopy.testing.Fork;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnJre;
import org.junit.jupiter.api.condition.JRE;

/** What a refusal says and costs. */
class RefusalsTest {
  @Entity(name = "Basket")
  static class Basket {
    @Id long id = 1;
    @ElementCollection List<String> items = new ArrayList<>(List.of("tea"));
  }

  /** Its hash needs a look-up in a map that must be mended first. */
  static final class Dependent {
    final Map<Object, Integer> numbers;
    final Object token;

    Dependent(Map<Object, Integer> numbers, Object token) {
      this.numbers = numbers;
      this.token = token;
    }

    @Override
    public boolean equals(Object other) {
      return other == this;
    }

    @Override
    public int hashCode() {
      return numbers.get(token);
    }
  }

  @Test
  @Tag(Fork.TAG) // It is slow to start, and neither a flag nor the JDK's release bears on it.
  @EnabledOnJre(JRE.JAVA_17)
  void theAdviceForAnAttachedEntityNamesItsSession() {
    Configuration configuration =
        new Configuration()
            .addAnnotatedClass(Basket.class)
            .setProperty("jakarta.persistence.jdbc.url", "jdbc:h2:mem:baskets")
            .setProperty("hibernate.hbm2ddl.auto", "create");
    try (SessionFactory factory = configuration.buildSessionFactory();
        Session session = factory.openSession()) {
      Basket basket = new Basket();
      session.beginTransaction();
      session.persist(basket);
      assertThatThrownBy(() -> DeepCopy.of(basket))
          .isInstanceOf(DeepCopyException.class)
          .hasMessageContainingAll(" at root.items.session,", "share(org.hibernate.Session.class)");
      Basket copy = DeepCopy.builder().nullify(Session.class).build().copy(basket);
      assertThat(copy.items).containsExactly("tea").isNotSameAs(basket.items);
      session.getTransaction().rollback();
    }
  }

  @Test
  void aWalkOfTheStackIsRefused() {
    DeepCopy.Copier copier = DeepCopy.builder().share(Thread.class).build();
    StackWalker.getInstance()
        .walk(
            frames ->
                assertThatThrownBy(() -> copier.copy(frames.iterator()))
                    .hasMessageContaining("part way through a thread's stack"));
  }

  @Test
  void keysThatThrowInTheFirstRoundCostNoPaths() {
    Map<Object, Integer> numbers = new HashMap<>();
    int count = 20_000;
    Object[] sets = new Object[count];
    for (int i = 0; i < count; i++) {
      Object token = new Object();
      numbers.put(token, i);
      sets[i] = new HashSet<>(Set.of(new Dependent(numbers, token)));
    }
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    Object[] copy =
        (Object[]) DeepCopy.of(new Object[] {numbers, new ArrayList<>(List.of(sets)), sets})[2];
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(10_000L * count);
    assertThat(copy).allMatch(set -> ((Set<?>) set).containsAll((Set<?>) set));
  }
}
