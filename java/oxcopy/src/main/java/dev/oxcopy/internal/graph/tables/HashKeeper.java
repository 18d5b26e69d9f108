package dev.oxcopy.internal.graph.tables;

import dev.oxcopy.internal.graph.layout.IdentityHashes;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives copies the identity hashes of their originals, so that a structure which is copied as it
 * lies still works. The price is that all copies of one object collide in a table that holds them
 * together, so it is done only where a check has failed or no check is possible.
 */
final class HashKeeper {
  private final Copy copy;

  /** The originals in which every object has kept its hash. */
  private final Set<Object> whole = Copy.identitySet();

  private final Set<Object> partsOfKeys = Copy.identitySet();

  /** The nodes that were searched. Structures that hash in these two ways may share some. */
  private final Set<Object> nodes = Copy.identitySet();

  private final Set<Object> nodesByIdentity = Copy.identitySet();

  HashKeeper(Copy copy) {
    this.copy = copy;
  }

  /** Does for one object what earlier attempts found to be needed. */
  void keepAsFound(Object original) {
    Findings findings = copy.findings();
    if (findings.keepsAllHashes.contains(original)
        || findings.classesKeepingHashes.contains(original.getClass())) {
      keepAll(original);
    } else if (findings.keepsEveryHash || findings.keepsHash.contains(original)) {
      keep(original);
    }
  }

  boolean keptAllIn(Object original) {
    return copy.findings().keepsEveryHash || whole.contains(original);
  }

  /** Keeps the hashes that a structure may have placed its keys by, and returns the search. */
  KeySearch keepKeysOf(Object structure) {
    KeyUse use = KeyUse.of(structure.getClass());
    boolean byIdentity = use.byIdentity || !use.hashes;
    if (byIdentity && structure instanceof Comparable) {
      keep(structure); // It may be ordered by its own hash.
    }
    KeySearch search = new KeySearch(copy, structure, byIdentity ? nodesByIdentity : nodes);
    for (Object key : search.keys) {
      boolean overrides = copy.isEntered(key) && KeyUse.of(key.getClass()).overridesHashCode;
      if (byIdentity || !overrides) {
        keep(key);
      }
      if (overrides && (!search.isOwnNode(key) || KeyUse.of(key.getClass()).hashesAnyPart)) {
        keepPartsOf(key);
      }
    }
    return search;
  }

  /** Keeps the hashes that an object's own {@code hashCode} may be made of. */
  void keepPartsOf(Object key) {
    if (KeyUse.of(key.getClass()).hashesAnyPart) {
      keepAll(key);
    } else {
      copy.traverse(key, partsOfKeys, this::visitPart);
    }
  }

  private boolean visitPart(Object holder, @Nullable Slot field, Object part) {
    if (!copy.isEntered(part)) {
      return false;
    }
    KeyUse use = KeyUse.of(part.getClass());
    if (use.hashesAnyPart) {
      keepAll(part);
    } else if (!use.overridesHashCode
        && (field == null || field.isErased() || !isStorage(holder, part))) {
      keep(part);
    }
    return !use.hashesAnyPart;
  }

  /** Whether what a typed field holds only stores the holder's contents, and is not hashed. */
  private static boolean isStorage(Object holder, Object value) {
    Class<?> type = holder.getClass();
    return Types.isJdk(type)
        ? Types.isJdk(value.getClass())
        : value.getClass().isArray() && (holder instanceof Iterable || holder instanceof Map);
  }

  private void keepAll(Object start) {
    keep(start);
    copy.traverse(
        start,
        whole,
        (holder, field, value) -> {
          keep(value);
          return true;
        });
  }

  private void keep(Object original) {
    int number = copy.isEntered(original) ? copy.visited.find(original) : -1;
    if (number < 0) {
      return;
    }
    Object made = copy.copyOf(number);
    if (copy.wasHandedOut(number)
        && System.identityHashCode(made) != System.identityHashCode(original)) {
      // It comes too late, as a custom copier may have hashed the copy already.
      copy.mustRestart |= copy.findings().keepsHash.add(original);
    }
    if (!IdentityHashes.carryOver(original, made)) {
      throw copy.cannotRebuild(number, "this JVM does not let it keep its identity hash");
    }
  }
}
