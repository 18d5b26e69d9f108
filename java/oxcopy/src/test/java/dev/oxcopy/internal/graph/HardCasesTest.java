package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.DeepCopy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

/** Graphs of the JDK that other copiers get wrong. */
class HardCasesTest {
  /** Hashed by identity. */
  static class Node {

    Node next;
  }

  /** Hashed by a field that comes after the set which holds it. */
  static final class Member {

    final HashSet<Member> club = new HashSet<>();
    int[] number = {7};

    @Override
    public boolean equals(Object other) {
      return other == this;
    }

    @Override
    public int hashCode() {
      return number == null ? 0 : number[0];
    }
  }

  /** A collection with a field of its own. */
  static final class NamedList extends ArrayList<String> {

    String name;
  }

  record Team(ArrayList<String> members) {}

  @Test
  void identityKeys() {
    Set<Node> set = new LinkedHashSet<>(List.of(new Node(), new Node()));
    Set<Node> copy = DeepCopy.of(set);
    assertThat(
            copy.size() == 2 && copy.stream().allMatch(n -> copy.contains(n) && !set.contains(n)))
        .isTrue();
  }

  @Test
  void keyInCycle() {
    Member member = new Member();
    member.club.add(member);
    Member copy = DeepCopy.of(member);
    assertThat(copy != member && copy.club.contains(copy)).isTrue();
  }

  @Test
  void enumMap() {
    Map<TimeUnit, String> map = new EnumMap<>(TimeUnit.class);
    map.put(TimeUnit.DAYS, null);
    Map<TimeUnit, String> copy = DeepCopy.of(map);
    assertThat(copy != map && copy.containsKey(TimeUnit.DAYS) && copy.get(TimeUnit.DAYS) == null)
        .isTrue();
  }

  @Test
  void recordAndDate() {
    Team team = new Team(new ArrayList<>(List.of("a")));
    Team copy = DeepCopy.of(team);
    Date date = new Date(1);
    DeepCopy.of(date).setTime(2);
    assertThat(copy.equals(team) && copy.members() != team.members() && date.getTime() == 1)
        .isTrue();
  }

  @Test
  void methodReference() {
    List<String> list = new ArrayList<>(List.of("a"));
    IntSupplier size = list::size;
    IntSupplier copy = DeepCopy.of(size);
    list.clear();
    assertThat(copy.getAsInt() == 1).isTrue();
  }

  @Test
  void unmodifiableView() {
    List<String> list = new ArrayList<>(List.of("a"));
    List<?>[] copy = DeepCopy.of(new List<?>[] {list, Collections.unmodifiableList(list)});
    copy[0].clear();
    assertThat(copy[1].isEmpty() && !list.isEmpty()).isTrue();
  }

  @Test
  void keySet() {
    Map<String, String> map = new HashMap<>(Map.of("k", "v"));
    Object[] copy = DeepCopy.of(new Object[] {map, map.keySet()});
    ((Map<?, ?>) copy[0]).clear();
    assertThat(((Set<?>) copy[1]).isEmpty() && !map.isEmpty()).isTrue();
  }

  @Test
  void subclass() {
    NamedList list = new NamedList();
    list.name = "name";
    list.add("a");
    NamedList copy = DeepCopy.of(list);
    assertThat(copy != list && copy.equals(list) && "name".equals(copy.name)).isTrue();
  }

  @Test
  void accessOrder() {
    Map<String, String> map = new LinkedHashMap<>(4, 0.75f, true);
    map.put("a", "1");
    map.put("b", "2");
    Map<String, String> copy = DeepCopy.of(map);
    assertThat(copy.get("a").equals("1") && copy.keySet().iterator().next().equals("b")).isTrue();
  }

  @Test
  void weakMap() {
    Node key = new Node();
    Object[] copy = DeepCopy.of(new Object[] {key, new WeakHashMap<>(Map.of(key, "v"))});
    assertThat(
            copy[0] != key && copy[1] instanceof WeakHashMap<?, ?> map && map.containsKey(copy[0]))
        .isTrue();
  }
}
