package dev.oxcopy.internal.graph.far;

import java.util.function.Function;

/** Hashes by a function, so that its own code does not show that it hashes. */
public record Hasher<K>(Function<K, Integer> function) {
  public static <K> Hasher<K> natural() {
    return new Hasher<>(Object::hashCode);
  }

  public int hash(K key) {
    return function.apply(key);
  }
}
