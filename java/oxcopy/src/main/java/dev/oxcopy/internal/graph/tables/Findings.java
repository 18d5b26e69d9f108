package dev.oxcopy.internal.graph.tables;

import dev.oxcopy.internal.graph.walk.ConcurrentKind;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;

/** What one attempt at a copy passes on to the next. It lasts no longer than the call. */
public final class Findings {
  /** How many attempts have ended. */
  public int attempts;

  /** What custom copiers gave, so that none is called twice for an object. */
  public final IdentityHashMap<Object, Object> customCopies = new IdentityHashMap<>(2);

  /** The markers that an attempt copied before it knew that their owner reaches them. */
  public final Set<Object> markers = Copy.identitySet();

  /** The concurrent collections that are copied node by node, because an iterator is in one. */
  public final Set<ConcurrentKind> iterated = new HashSet<>();

  /** Whether {@code HashMap}s are copied node by node, because a node is held from outside. */
  public boolean copiesMapNodes;

  /** Whether other libraries' concurrent collections must stand still for a while. */
  public boolean waitsForWriters;

  /** Whether every copy gets the identity hash of its original. */
  boolean keepsEveryHash;

  /** The originals whose copies get their identity hashes. */
  final Set<Object> keepsHash = Copy.identitySet();

  /** The originals of which that goes for all that they reach. */
  final Set<Object> keepsAllHashes = Copy.identitySet();

  /** The classes of collections of which it goes for every instance. */
  final Set<Class<?>> classesKeepingHashes = new HashSet<>();

  /** The hash tables that can't be rebuilt, as originals. */
  final Set<Object> notRebuilt = Copy.identitySet();

  public boolean keepsHashes() {
    return attempts > 0 || keepsEveryHash || !keepsHash.isEmpty() || !keepsAllHashes.isEmpty();
  }
}
