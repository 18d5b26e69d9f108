package dev.oxcopy.internal.graph;

import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;

/** What one attempt at a copy passes on to the next. */
final class Learnt {
  /** What custom copiers gave, so that none is called twice for an object. */
  final IdentityHashMap<Object, Object> customCopies = new IdentityHashMap<>(2);

  /** The concurrent collections that are copied node by node, because an iterator is in one. */
  final Set<Live> iterated = EnumSet.noneOf(Live.class);

  /** The originals whose copies must get their hashes before a custom copier sees them. */
  final Set<Object> keepsHash = Collections.newSetFromMap(new IdentityHashMap<>(2));

  /** The JDK's tables that can't be rebuilt and can't find all their own keys, as originals. */
  final Set<Object> broken = Collections.newSetFromMap(new IdentityHashMap<>(2));

  /** The classes of keys whose copies were out of their natural order, and so keep their hashes. */
  final Set<Class<?>> disordered = new HashSet<>();

  /** Whether {@code HashMap}s are copied node by node, because a node is held from outside. */
  boolean copiesMapNodes;
}
