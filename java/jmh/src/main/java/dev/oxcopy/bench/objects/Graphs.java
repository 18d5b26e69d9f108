package dev.oxcopy.bench.objects;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The graphs that are measured and copied. They are plain classes, which every peer can handle. */
public final class Graphs {
  private Graphs() {}

  /** A value with nothing mutable inside it. */
  public static final class Item {
    long id;
    int quantity;
    String name;
  }

  /** With its items and their list, six objects to copy. */
  public static final class Order {
    long id;
    String customer;
    Item gift;
    ArrayList<Item> items = new ArrayList<>();
  }

  /** 13 KB in three arrays. */
  public static final class Series {
    double[] values;
    int[] counts;
    byte[] flags;
  }

  /** A node of a binary tree. */
  public static final class Branch {
    int value;
    Branch left;
    Branch right;
  }

  static Object named(String name) {
    return switch (name) {
      case "dto" -> order(1);
      case "tree" -> tree(10);
      case "map-of-values" -> counts(10_000);
      case "arrays" -> series(100);
      default -> throw new IllegalArgumentException(name);
    };
  }

  /** Two objects, and four for each entry: a node, a string, its bytes and an item. */
  static Map<String, Item> items(int entries) {
    Map<String, Item> map = new HashMap<>();
    for (int i = 0; i < entries; i++) {
      Item item = item(i);
      map.put(item.name, item);
    }
    return map;
  }

  static Item item(int id) {
    Item item = new Item();
    item.id = id + 1L;
    item.quantity = id % 9 + 1;
    item.name = "item " + id;
    return item;
  }

  private static Order order(int id) {
    Order order = new Order();
    order.id = id + 1L;
    order.customer = "customer " + id;
    order.gift = item(0);
    order.items.addAll(List.of(item(1), item(2)));
    return order;
  }

  private static Branch tree(int levels) {
    Branch branch = new Branch();
    branch.value = levels;
    if (levels > 1) {
      branch.left = tree(levels - 1);
      branch.right = tree(levels - 1);
    }
    return branch;
  }

  private static Map<String, Integer> counts(int entries) {
    Map<String, Integer> map = new HashMap<>();
    for (int i = 0; i < entries; i++) {
      map.put("word " + i, i);
    }
    return map;
  }

  private static List<Series> series(int count) {
    Random random = new Random(1);
    List<Series> all = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Series series = new Series();
      series.values = random.doubles(1000).toArray();
      series.counts = random.ints(1000).toArray();
      series.flags = new byte[1000];
      random.nextBytes(series.flags);
      all.add(series);
    }
    return all;
  }
}
