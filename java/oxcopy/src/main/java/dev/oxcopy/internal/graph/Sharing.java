package dev.oxcopy.internal.graph;

import java.io.Serializable;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.MalformedParameterizedTypeException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Which classes have instances that belong to no one graph. A copy shares those, and a weight
 * leaves them out. {@link Constants} has the single instances of which the same is true.
 */
enum Sharing {
  /** Each instance is a part of the graph that holds it, unless it is a constant. */
  NONE,
  /** An immutable value of the JDK's. A copy shares it, but it has a weight. */
  VALUE,
  /** A pool of threads, buffers or connections. It has no weight, and a copy seldom succeeds. */
  POOL,
  /** The JVM or a registry owns every instance, as for classes, loggers and descriptors. */
  REGISTERED,
  /** The class keeps a table of its instances. Those that are immutable are shared. */
  INTERNED;

  /**
   * Types whose instances are registered, though no general rule shows it. Each is the end of a
   * name, so that it also matches a shaded copy of the library.
   */
  private static final List<String> REGISTERED_TYPES =
      List.of(
          ".util.logging.Logger",
          ".lang.System$Logger",
          ".slf4j.Logger",
          ".slf4j.ILoggerFactory",
          ".slf4j.Marker",
          ".logback.core.Context",
          ".log4j.Logger",
          ".log4j.Category",
          ".log4j.Marker",
          ".log4j.spi.LoggerContext",
          ".commons.logging.Log",
          ".jboss.logging.BasicLogger",
          ".flogger.AbstractLogger",
          ".internal.logging.InternalLogger",
          ".protobuf.Descriptors$GenericDescriptor",
          ".protobuf.Parser",
          ".clojure.lang.Keyword",
          ".clojure.lang.Namespace",
          ".clojure.lang.Var",
          ".groovy.lang.MetaClass",
          ".kotlin.reflect.KClass",
          ".scala.Enumeration",
          ".scala.Enumeration$Value",
          ".scala.Symbol");

  private static final List<String> POOL_TYPES =
      List.of(
          ".java.lang.ThreadGroup",
          ".java.lang.foreign.Arena",
          ".java.lang.ref.Cleaner",
          ".java.util.Timer",
          ".java.util.concurrent.ExecutorService",
          ".javax.sql.DataSource",
          ".arrow.memory.BufferAllocator",
          ".buffer.ByteBufAllocator",
          ".jackson.core.util.RecyclerPool",
          ".pool2.KeyedObjectPool",
          ".pool2.ObjectPool",
          ".util.Recycler",
          ".util.internal.ObjectPool$Handle");

  private static final ClassCache<Sharing> CACHE = new ClassCache<>();

  static Sharing of(Class<?> type) {
    Sharing sharing = CACHE.get(type);
    return sharing != null ? sharing : CACHE.keep(type, find(type));
  }

  /** Whether a copy shares every instance, whatever it holds. */
  boolean isTotal() {
    return this == VALUE || this == REGISTERED;
  }

  private static Sharing find(Class<?> type) {
    if (type.isArray()) {
      return NONE;
    }
    if (JdkTypes.isRegistered(type)
        || JdkTypes.isStateless(type)
        || isAnyOf(type, REGISTERED_TYPES)) {
      return REGISTERED;
    } else if (JdkTypes.isValue(type)) {
      return VALUE;
    } else if (isAnyOf(type, POOL_TYPES)) {
      return POOL;
    }
    if (JdkTypes.isJdk(type) || !keepsItsInstances(type)) {
      return NONE;
    }
    boolean canonical = declares(type, "readResolve") || declares(type, "writeReplace");
    return canonical && !isCollection(type) ? REGISTERED : INTERNED;
  }

  /** Whether the name of the class or of a supertype, with a dot before it, has such an ending. */
  static boolean isAnyOf(Class<?> type, List<String> endings) {
    for (Class<?> above : JdkTypes.supertypes(type)) {
      String name = "." + above.getName();
      for (String ending : endings) {
        if (name.endsWith(ending)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether only the class makes instances, and it has a static array or map of them. */
  private static boolean keepsItsInstances(Class<?> type) {
    try {
      for (Field field : ConstantSearch.staticFields(type)) {
        if (field.getType() != type && holds(field, type)) {
          return type.getConstructors().length == 0;
        }
      }
      return false;
    } catch (LinkageError | TypeNotPresentException | MalformedParameterizedTypeException unknown) {
      return false;
    }
  }

  /** Whether the field's generic type has this class as an element or as a map's value. */
  private static boolean holds(Field field, Class<?> type) {
    Class<?> container = field.getType();
    if (!container.isArray()
        && !Map.class.isAssignableFrom(container)
        && !container.getName().matches(".*(Cache|Interner)")) {
      return false;
    }
    String generic = field.getGenericType().getTypeName();
    return generic.matches("(.*[<, ])?" + Pattern.quote(type.getName()) + "[<>\\[].*");
  }

  /**
   * Whether the class follows serialization's convention for a singleton: it has a {@code
   * readResolve} method, and no one else can make an instance. The method is never called.
   */
  static boolean resolvesToCanonical(Class<?> type) {
    try {
      return Serializable.class.isAssignableFrom(type)
          && !type.isArray()
          && !JdkTypes.isJdk(type)
          && declares(type, "readResolve")
          && !hasConstructorForOthers(type);
    } catch (LinkageError unknown) {
      return false;
    }
  }

  private static boolean hasConstructorForOthers(Class<?> type) {
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (!constructor.isSynthetic() && !Modifier.isPrivate(constructor.getModifiers())) {
        return true;
      }
    }
    return false;
  }

  private static boolean isCollection(Class<?> type) {
    return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
  }

  private static boolean declares(Class<?> type, String name) {
    try {
      for (Method method : type.getDeclaredMethods()) {
        if (method.getName().equals(name) && method.getParameterCount() == 0) {
          return true;
        }
      }
      return false;
    } catch (LinkageError unknown) {
      return false;
    }
  }

  /** Whether the element has an annotation whose class has a name with this ending. */
  static boolean hasAnnotationNamed(AnnotatedElement element, String ending) {
    for (Annotation annotation : element.getDeclaredAnnotations()) {
      if (annotation.annotationType().getName().endsWith(ending)) {
        return true;
      }
    }
    return false;
  }
}
