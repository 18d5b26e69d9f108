package dev.oxcopy.internal.graph.layout;

import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plain questions about classes. */
public final class Types {
  private Types() {}

  public static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return type.getModule().isNamed()
        && (loader == null || loader == ClassLoader.getPlatformClassLoader());
  }

  /** The nearest of a class and its superclasses that is the JDK's. */
  public static Class<?> base(Class<?> type) {
    Class<?> base = type;
    while (base != null && !isJdk(base)) {
      base = base.getSuperclass();
    }
    return base == null ? Object.class : base;
  }

  /** A class, its superclasses and all their interfaces, the class first. */
  public static Set<Class<?>> supertypes(Class<?> type) {
    Set<Class<?>> all = new LinkedHashSet<>();
    addSupertypes(type, all);
    return all;
  }

  private static void addSupertypes(@Nullable Class<?> type, Set<Class<?>> all) {
    if (type != null && all.add(type)) {
      addSupertypes(type.getSuperclass(), all);
      for (Class<?> implemented : type.getInterfaces()) {
        addSupertypes(implemented, all);
      }
    }
  }

  /** Whether the name of the class or of a supertype, with a dot before it, has such an ending. */
  public static boolean isAnyOf(Class<?> type, List<String> endings) {
    for (Class<?> above : supertypes(type)) {
      String name = "." + above.getName();
      for (String ending : endings) {
        if (name.endsWith(ending)) {
          return true;
        }
      }
    }
    return false;
  }

  public static boolean isCollection(Class<?> type) {
    return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
  }

  /** Whether a user's code can name this class in a builder. */
  public static boolean isNameable(Class<?> type) {
    return !isJdk(type)
        || (Modifier.isPublic(type.getModifiers())
            && type.getModule().isExported(type.getPackageName()));
  }

  /** Whether a class is nested in another, or in one of that one's superclasses. */
  public static boolean isNestedIn(Class<?> type, Class<?> outer) {
    for (Class<?> at = outer; at != null && !isJdk(at); at = at.getSuperclass()) {
      if (type.getName().startsWith(at.getName())
          && type.getName().startsWith("$", at.getName().length())) {
        return true;
      }
    }
    return false;
  }

  /** A class that {@code user} names, not initialized, or null if it is missing. */
  public static @Nullable Class<?> load(String name, Class<?> user) {
    try {
      return Class.forName(name, false, user.getClassLoader());
    } catch (ClassNotFoundException | LinkageError missing) {
      return null;
    }
  }
}
