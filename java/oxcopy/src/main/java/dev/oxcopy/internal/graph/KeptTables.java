package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.LostKeys.Lookups;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Checks the tables that {@link ForeignTables} left as they lie, once the copy is whole. Each must
 * find the keys that its original finds.
 */
final class KeptTables {
  private static final String RULE_CHANGED_HASHES =
      "a rule has changed the hashes of objects in this hash table";

  private final CopyWalk walk;

  /** Other libraries' tables, whose keys a rule may have changed. */
  private final List<Keys> doubts = new ArrayList<>();

  /** The JDK's tables that could not be rebuilt. */
  private final List<Keys> broken = new ArrayList<>();

  /** What the copies left open, and the originals must settle. */
  private final List<Question> questions = new ArrayList<>();

  /** A table's number, and the originals that may be its keys. */
  private record Keys(int number, List<Object> keys) {}

  private record Question(int number, BooleanSupplier originalIsAlike) {}

  KeptTables(CopyWalk walk) {
    this.walk = walk;
  }

  void addDoubt(int number, List<Object> keys) {
    doubts.add(new Keys(number, keys));
  }

  void addBroken(int number, List<Object> keys) {
    broken.add(new Keys(number, keys));
  }

  void verify() {
    broken.forEach(this::tryBroken);
    doubts.forEach(this::tryDoubt);
    for (Question question : questions) {
      if (!question.originalIsAlike().getAsBoolean()) {
        throw refusal(walk, question.number(), RULE_CHANGED_HASHES);
      }
    }
  }

  private void tryBroken(Keys table) {
    int number = table.number();
    HashTable kind = walk.plan(walk.visited.get(number)).table;
    int bound = (int) walk.count();
    Object copy = kind.plain(walk.copyOf(number));
    Set<Object> kept = Collections.newSetFromMap(new IdentityHashMap<>());
    table.keys().forEach(key -> kept.add(copyOf(key)));
    try {
      List<Object> keys = kind.contents(copy, bound).keys();
      // A synchronized table may have lost a key between its copying and the keeping of its hashes.
      if (keys.size() != HashTable.size(copy)
          || !keys.stream().allMatch(k -> k == null || kept.contains(k) || walk.shares(k))) {
        throw walk.changedMeanwhile(number);
      }
    } catch (ConcurrentModificationException changing) {
      throw walk.changedMeanwhile(number);
    }
    if (walk.isAltered()) {
      tryKeys(number, each -> Lookups.of(kind, each, bound));
    }
  }

  private void tryDoubt(Keys doubt) {
    Object copy = walk.copyOf(doubt.number());
    if (copy instanceof Map || copy instanceof Set) {
      tryKeys(doubt.number(), Lookups::of);
      return;
    } else if (copy instanceof Collection<?> bag && KeyHolder.of(bag.getClass()).collection()) {
      // It is not iterated, as it may hold one key billions of times.
      List<Object> copies = doubt.keys().stream().map(this::copyOf).toList();
      tryKeys(
          doubt.number(),
          each ->
              new Lookups(
                  each == bag ? copies : doubt.keys(), ((Collection<?>) each)::contains, true));
      return;
    }
    for (Object key : doubt.keys()) {
      Object keyCopy = copyOf(key);
      Integer hash = keyCopy == null ? null : hashOf(keyCopy);
      if (keyCopy == null && walk.plan(key).isOpaque()) {
        throw refusal(walk, doubt.number(), RULE_CHANGED_HASHES);
      } else if (hash != null) {
        questions.add(new Question(doubt.number(), () -> hasHash(key, hash)));
      }
    }
  }

  private void tryKeys(int number, Function<Object, Lookups> lookups) {
    LostKeys lost = new LostKeys(walk, lookups.apply(walk.copyOf(number)));
    if (!lost.isEmpty()) {
      BooleanSupplier alike = () -> lost.areLostIn(lookups.apply(walk.visited.get(number)));
      questions.add(new Question(number, alike));
    }
  }

  private @Nullable Object copyOf(@Nullable Object original) {
    int found = original == null ? -1 : walk.visited.find(original);
    return found < 0 ? null : walk.copyOf(found);
  }

  private boolean hasHash(Object original, int hash) {
    Integer own = hashOf(original);
    return own == null || own == hash;
  }

  /** Null for an object that can't be hashed, and so is no key. */
  private @Nullable Integer hashOf(Object object) {
    try {
      return object.hashCode();
    } catch (RuntimeException | StackOverflowError noKey) {
      walk.repairs().blameKeyFor(noKey);
      return null;
    }
  }

  /** Refuses a table, and names the rule that would copy it. */
  static Refusal refusal(CopyWalk walk, int number, String reason) {
    String name = Advice.nameOf(walk.visited.get(number).getClass());
    String remedy =
        ". Build it anew with DeepCopy.builder().copierWithParts(" + name + ".class, ...).";
    return walk.refusal(number, reason + remedy, null);
  }
}
