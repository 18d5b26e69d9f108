package dev.oxcopy.bench.objects;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.bench.report.Grid;
import java.io.Serializable;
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
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Prints which tool copies which hard case correctly, as the table in docs/deep-copy.md. */
@SuppressWarnings({"JavaUtilDate", "ReferenceEquality"})
public final class HardCases {
  private HardCases() {}

  /** One of the copiers. */
  record Tool(UnaryOperator<Object> copier) {
    @SuppressWarnings("unchecked")
    <T> T copy(T original) {
      return (T) copier.apply(original);
    }
  }

  /** Hashed by identity. */
  static class Node implements Serializable {
    private static final long serialVersionUID = 1;

    Node next;
  }

  /** Hashed by a field that comes after the set which holds it. */
  static final class Member implements Serializable {
    private static final long serialVersionUID = 1;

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
    private static final long serialVersionUID = 1;

    String name;
  }

  record Team(ArrayList<String> members) implements Serializable {}

  public static void main(String[] args) {
    List<List<String>> rows = new ArrayList<>();
    cases()
        .forEach(
            (name, test) ->
                rows.add(
                    List.of(
                        name,
                        verdict(test, DeepCopy::of),
                        verdict(test, Copiers::serialized),
                        verdict(test, Copiers.kryo()::copy),
                        verdict(test, Copiers.fory()::copy))));
    List<String> headings = List.of("Case", "DeepCopy", "Serialization", "Kryo", "Fory");
    System.out.println(new Grid(headings, rows).markdown());
  }

  private static String verdict(Predicate<Tool> test, UnaryOperator<Object> copier) {
    try {
      return test.test(new Tool(copier)) ? "right" : "wrong";
    } catch (RuntimeException | StackOverflowError | LinkageError | OutOfMemoryError e) {
      return "throws";
    }
  }

  private static Map<String, Predicate<Tool>> cases() {
    Map<String, Predicate<Tool>> cases = new LinkedHashMap<>();
    cases.put("Two objects that point at each other", HardCases::cycle);
    cases.put("A set of keys hashed by identity", HardCases::identityKeys);
    cases.put("A set in a cycle with its own key", HardCases::keyInCycle);
    cases.put("An EnumMap with a null value", HardCases::enumMap);
    cases.put("A record with a mutable list; a Date", HardCases::recordAndDate);
    cases.put("A method reference bound to a list", HardCases::methodReference);
    cases.put("A list and its unmodifiable view", HardCases::unmodifiableView);
    cases.put("A map and its key set", HardCases::keySet);
    cases.put("A list subclass with a field", HardCases::subclass);
    cases.put("A LinkedHashMap in access order", HardCases::accessOrder);
    cases.put("A WeakHashMap and its key", HardCases::weakMap);
    LibraryCases.addTo(cases);
    // Last, since a stack overflow can leave a class that it was initializing unusable.
    cases.put("A chain of a million nodes", HardCases::chain);
    return cases;
  }

  private static boolean cycle(Tool tool) {
    Node parent = new Node();
    parent.next = new Node();
    parent.next.next = parent;
    Node copy = tool.copy(parent);
    return copy != parent && copy.next.next == copy;
  }

  private static boolean chain(Tool tool) {
    Node head = new Node();
    Node tail = head;
    for (int i = 1; i < 1_000_000; i++) {
      tail.next = new Node();
      tail = tail.next;
    }
    int length = 0;
    for (Node node = tool.copy(head); node != null && node != tail; node = node.next) {
      length++;
    }
    return length == 1_000_000;
  }

  private static boolean identityKeys(Tool tool) {
    Set<Node> set = new LinkedHashSet<>(List.of(new Node(), new Node()));
    Set<Node> copy = tool.copy(set);
    return copy.size() == 2 && copy.stream().allMatch(n -> copy.contains(n) && !set.contains(n));
  }

  private static boolean keyInCycle(Tool tool) {
    Member member = new Member();
    member.club.add(member);
    Member copy = tool.copy(member);
    return copy != member && copy.club.contains(copy);
  }

  private static boolean enumMap(Tool tool) {
    Map<TimeUnit, String> map = new EnumMap<>(TimeUnit.class);
    map.put(TimeUnit.DAYS, null);
    Map<TimeUnit, String> copy = tool.copy(map);
    return copy != map && copy.containsKey(TimeUnit.DAYS) && copy.get(TimeUnit.DAYS) == null;
  }

  private static boolean recordAndDate(Tool tool) {
    Team team = new Team(new ArrayList<>(List.of("a")));
    Team copy = tool.copy(team);
    Date date = new Date(1);
    tool.copy(date).setTime(2);
    return copy.equals(team) && copy.members() != team.members() && date.getTime() == 1;
  }

  private static boolean methodReference(Tool tool) {
    List<String> list = new ArrayList<>(List.of("a"));
    IntSupplier size = list::size;
    IntSupplier copy = tool.copy(size);
    list.clear();
    return copy.getAsInt() == 1;
  }

  private static boolean unmodifiableView(Tool tool) {
    List<String> list = new ArrayList<>(List.of("a"));
    List<?>[] copy = tool.copy(new List<?>[] {list, Collections.unmodifiableList(list)});
    copy[0].clear();
    return copy[1].isEmpty() && !list.isEmpty();
  }

  private static boolean keySet(Tool tool) {
    Map<String, String> map = new HashMap<>(Map.of("k", "v"));
    Object[] copy = tool.copy(new Object[] {map, map.keySet()});
    ((Map<?, ?>) copy[0]).clear();
    return ((Set<?>) copy[1]).isEmpty() && !map.isEmpty();
  }

  private static boolean subclass(Tool tool) {
    NamedList list = new NamedList();
    list.name = "name";
    list.add("a");
    NamedList copy = tool.copy(list);
    return copy != list && copy.equals(list) && "name".equals(copy.name);
  }

  private static boolean accessOrder(Tool tool) {
    Map<String, String> map = new LinkedHashMap<>(4, 0.75f, true);
    map.put("a", "1");
    map.put("b", "2");
    Map<String, String> copy = tool.copy(map);
    return copy.get("a").equals("1") && copy.keySet().iterator().next().equals("b");
  }

  private static boolean weakMap(Tool tool) {
    Node key = new Node();
    Object[] copy = tool.copy(new Object[] {key, new WeakHashMap<>(Map.of(key, "v"))});
    return copy[0] != key && copy[1] instanceof WeakHashMap<?, ?> map && map.containsKey(copy[0]);
  }
}
