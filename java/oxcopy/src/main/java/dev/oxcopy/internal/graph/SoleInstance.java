package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.ClassCode.Maker;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a class that follows the singleton pattern keeps its instance. It keeps no class alive.
 *
 * <p>All the constructors of such a class are private, and just one place calls one: a static
 * initializer, or a method that first looks at the static field in which it then stores the result.
 * A template is different: something can make more of its kind. The field is read each time, since
 * it need not be final.
 */
final class SoleInstance {
  private final WeakReference<Object> base;
  private final List<Long> offsets;

  private SoleInstance(Object base, List<Long> offsets) {
    this.base = new WeakReference<>(base);
    this.offsets = offsets;
  }

  /** Null unless the class follows the pattern. A private class's constructor shows no intent. */
  static @Nullable SoleInstance of(Class<?> type) {
    if (!ClassCode.of(type).closed() || Modifier.isPrivate(type.getModifiers())) {
      return null;
    }
    try {
      // A nest may be huge, as a protobuf file's is, and the nearest classes rule most types out.
      Set<Class<?>> near = new LinkedHashSet<>(List.of(type));
      Collections.addAll(near, type.getDeclaredClasses());
      if (type.getEnclosingClass() != null) {
        near.add(type.getEnclosingClass());
      }
      SoleInstance sole = null;
      for (Class<?> member : near) {
        for (Maker maker : ClassCode.makers(member, type)) {
          sole = sole == null ? in(member, maker.stored(), type) : null;
          if (sole == null) {
            return null;
          }
        }
      }
      return sole != null && !isMadeOutside(near, type) ? sole : null;
    } catch (LinkageError memberMissing) {
      return null;
    }
  }

  private static boolean isMadeOutside(Set<Class<?>> near, Class<?> type) {
    for (Class<?> member : nest(type)) {
      if (!near.contains(member) && !ClassCode.makers(member, type).isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /** The classes that may call a private constructor. Code for Java 10 and before has no nests. */
  private static Set<Class<?>> nest(Class<?> type) {
    Set<Class<?>> nest = new LinkedHashSet<>(List.of(type.getNestMembers()));
    Class<?> top = type;
    while (top.getEnclosingClass() != null) {
      top = top.getEnclosingClass();
    }
    List<Class<?>> nested = new ArrayList<>(List.of(top));
    for (int i = 0; i < nested.size(); i++) {
      Collections.addAll(nested, nested.get(i).getDeclaredClasses());
    }
    nest.addAll(nested);
    return nest;
  }

  private static @Nullable SoleInstance in(Class<?> holder, Set<String> names, Class<?> type) {
    Object base = null;
    List<Long> offsets = new ArrayList<>();
    for (Field field : ConstantSearch.staticFields(holder)) {
      if (names.contains(field.getName()) && field.getType().isAssignableFrom(type)) {
        base = Unlocked.staticBase(field);
        offsets.add(Unlocked.staticOffset(field));
      }
    }
    return base == null ? null : new SoleInstance(base, List.copyOf(offsets));
  }

  /** A copy of the instance, or one that a framework made by reflection, is not it. */
  boolean is(Object instance) {
    Object holder = base.get();
    for (long offset : offsets) {
      if (holder != null && Unlocked.getReference(holder, offset) == instance) {
        return true;
      }
    }
    return false;
  }
}
