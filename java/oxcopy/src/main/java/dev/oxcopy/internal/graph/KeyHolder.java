package dev.oxcopy.internal.graph;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/**
 * How a class from outside the JDK may depend on the hashes of the objects that it holds.
 *
 * @param hashes whether its code, or that of a supertype, takes the hashes of objects
 * @param byIdentity whether it may take identity hashes
 * @param hashesAnyPart whether its {@code hashCode} may use the identity of any object in it
 * @param cachesHash whether it has a field for a hash, which may be made of its parts' hashes
 * @param collection whether it is a {@code Map}, a {@code Set} or a sorted bag
 * @param ignoresValues whether it is a {@code Map} that can't be searched by value
 * @param generic whether it or a superclass has type parameters
 * @param family the names of the class and of its superclasses outside the JDK
 * @param packages the packages of those
 */
record KeyHolder(
    boolean hashes,
    boolean byIdentity,
    boolean hashesAnyPart,
    boolean cachesHash,
    boolean collection,
    boolean ignoresValues,
    boolean generic,
    Set<String> family,
    Set<String> packages,
    boolean overridesHashCode) {
  private static final ClassCache<KeyHolder> CACHE = new ClassCache<>();

  static KeyHolder of(Class<?> type) {
    KeyHolder holder = CACHE.get(type);
    return holder != null ? holder : CACHE.keep(type, find(type));
  }

  /** Whether an instance may stop working when the hashes of the objects in it change. */
  static boolean dependsOnHashes(Class<?> type) {
    if (type.isArray() || JdkTypes.isJdk(type)) {
      return false;
    }
    for (Class<?> at = type; !JdkTypes.isJdk(at); at = at.getSuperclass()) {
      if (ClassCode.of(at).hashes()) {
        return true;
      }
    }
    return isCollection(type) || isSorted(type) || hasHashField(type);
  }

  private static KeyHolder find(Class<?> type) {
    boolean hashes = false;
    boolean byIdentity = false;
    boolean generic = false;
    Set<String> family = new HashSet<>();
    Set<String> packages = new HashSet<>();
    for (Class<?> at = type; at != null && !JdkTypes.isJdk(at); at = at.getSuperclass()) {
      hashes |= ClassCode.of(at).hashes();
      byIdentity |= ClassCode.of(at).hashesByIdentity();
      generic |= isGeneric(at);
      family.add(at.getName());
      packages.add(at.getPackageName());
    }
    boolean sorted = isSorted(type);
    boolean collection = sorted || isCollection(type);
    return new KeyHolder(
        hashes,
        byIdentity || sorted || (collection && !hashes), // By code that was not read.
        overrides(type) && IdentityUse.inHashOf(type, hasHashField(type)),
        hasHashField(type),
        collection,
        Map.class.isAssignableFrom(type) && !hasInverse(type),
        generic,
        Set.copyOf(family),
        Set.copyOf(packages),
        overrides(type));
  }

  /** A subclass of one of the JDK's tables is mended as that table is. */
  private static boolean isCollection(Class<?> type) {
    Class<?> base = JdkTypes.base(type);
    return (Map.class.isAssignableFrom(type) || Set.class.isAssignableFrom(type))
        && (base == Object.class || Modifier.isAbstract(base.getModifiers()));
  }

  /** Some collections implement {@code SortedSet} for their order of insertion, and some don't. */
  private static boolean isSorted(Class<?> type) {
    boolean scans = List.class.isAssignableFrom(type) || Queue.class.isAssignableFrom(type);
    if (Map.class.isAssignableFrom(type) || (Collection.class.isAssignableFrom(type) && !scans)) {
      for (Slot slot : Shape.ofClass(type).slots()) {
        if (slot.descriptor().equals(Comparator.class.descriptorString())
            && !JdkTypes.isJdk(slot.declaredIn(type))) {
          return true;
        }
      }
    }
    return false;
  }

  /** The hash in a map's entry is that of its key, and the map itself accounts for it. */
  private static boolean hasHashField(Class<?> type) {
    for (Slot slot : Shape.ofClass(type).slots()) {
      if (isHashField(slot) && !JdkTypes.isJdk(slot.declaredIn(type))) {
        return !Map.Entry.class.isAssignableFrom(type);
      }
    }
    return false;
  }

  static boolean isHashField(Slot slot) {
    return "IJ".contains(slot.descriptor()) && namesHash(slot);
  }

  static boolean namesHash(Slot slot) {
    return slot.name().toLowerCase(Locale.ROOT).contains("hash");
  }

  private static boolean isGeneric(Class<?> type) {
    try {
      return type.getTypeParameters().length > 0;
    } catch (LinkageError malformed) {
      return false;
    }
  }

  private static boolean hasInverse(Class<?> type) {
    try {
      for (Method method : type.getMethods()) {
        if (method.getName().startsWith("inverse") || method.getName().equals("getKey")) {
          return true;
        }
      }
      return false;
    } catch (LinkageError unknown) {
      return true;
    }
  }

  private static boolean overrides(Class<?> type) {
    try {
      return type.getMethod("hashCode").getDeclaringClass() != Object.class;
    } catch (NoSuchMethodException | LinkageError unknown) {
      return false;
    }
  }
}
