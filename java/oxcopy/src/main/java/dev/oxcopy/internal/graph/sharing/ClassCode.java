package dev.oxcopy.internal.graph.sharing;

import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.layout.WeakTable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the code of one class does that a copy must allow for. Rust reads it from the class file.
 * Methods go by name, so overloads count as one.
 */
public final class ClassCode {
  /** The kinds of fact. Their names in lower case are those that Rust writes. */
  public enum Kind {
    /** The method has a body. */
    CODE,
    /** The method, or a constructor that the source declares, is not private. */
    ENTRY,
    /** The method is neither private nor static. */
    SERVES,
    /** The method returns a string. */
    TEXT,
    /** A constructor has parameters. */
    PARAMETERS,
    /** Kotlin's compiler made the class. */
    KOTLIN,
    /** The owner is a class of the same nest. */
    NEST,
    /** The method makes an instance of the owner, which is of the same nest. */
    NEW,
    /** It may make that instance even if none of the static fields that it tests is null. */
    EAGER,
    /** The named field has {@code @LazyInit}, or is private and only {@code hashCode} sets it. */
    CACHE,
    /** {@code hashCode}, or a method like it, sets the named {@code int} field. */
    REMEMBERS,
    /** The class reads this static field, of type {@code Object}, array or {@code ThreadLocal}. */
    TOKEN,
    /** The class reads this static field, of any other reference type. */
    READS,
    /** The class compares this static field with {@code ==}, or in a compare-and-set. */
    COMPARES,
    /** The class compares this static field by {@code equals}, or seeks it in a collection. */
    EQUATES,
    /** The class reads this static field, which holds a comparator. */
    COMPARATOR,
    /** The method tests this static field for null. */
    TESTS,
    /** The method sets this static field. */
    STORES,
    /** The method takes an object's {@code hashCode}. */
    HASHES,
    /** The method may take an identity hash. */
    IDENTITY,
    /** The method calls {@code compare} or {@code compareTo}. */
    ORDERS,
    /** The method calls this one, which is of its own nest or is a static helper. */
    HELPER,
    /** The method hands an object to this one, and gets a number back. */
    ASKS,
    /** The method calls this one, which gives a number or is static and takes an object. */
    CALLS,
    /** The method calls this one, which may be overridden and turns any object into a number. */
    STRATEGY
  }

  /** The parts that a kind does not use are empty. {@code owner} is a class's binary name. */
  public record Fact(String method, String owner, String name) {}

  private static final WeakTable<ClassCode> CACHE = new WeakTable<>();

  /** False for a class with no file to read, such as a lambda or a proxy. It then has no facts. */
  public final boolean readable;

  private final Map<Kind, List<Fact>> byKind = new HashMap<>();

  /** By the kind and the method's name together. */
  private final Map<String, List<Fact>> byMethod = new HashMap<>();

  private ClassCode(@Nullable String facts) {
    readable = facts != null;
    for (String fact : readable ? facts.split("\\[", -1) : new String[0]) {
      String[] words = fact.split(";", -1);
      if (words.length == 4) {
        Kind kind = Kind.valueOf(words[0].toUpperCase(Locale.ROOT));
        Fact read = new Fact(words[1], words[2].replace('/', '.'), words[3]);
        byKind.computeIfAbsent(kind, key -> new ArrayList<>()).add(read);
        byMethod.computeIfAbsent(kind + ";" + words[1], key -> new ArrayList<>()).add(read);
      }
    }
  }

  /** The JDK's own classes are known in other ways, and are not read. */
  public static ClassCode of(Class<?> type) {
    ClassCode code = CACHE.get(type);
    return code != null ? code : CACHE.keep(type, new ClassCode(read(type)));
  }

  private static @Nullable String read(Class<?> type) {
    if (type.isHidden() || type.isArray() || Types.isJdk(type)) {
      return null;
    }
    Headroom.requireForReflection();
    String file = type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getModule().getResourceAsStream(file)) {
      return in == null ? null : Shape.codeFacts(in.readAllBytes());
    } catch (IOException | RuntimeException unreadable) {
      return null;
    }
  }

  /** Whether a class has its own version of one of the public methods of {@code Object}. */
  public static boolean overrides(Class<?> type, String method, Class<?>... parameters) {
    if (of(type).readable) {
      Class<?> above = type.getSuperclass();
      return of(type).has(method, Kind.CODE) || overrides(above, method, parameters);
    }
    try {
      return type.getMethod(method, parameters).getDeclaringClass() != Object.class;
    } catch (NoSuchMethodException | LinkageError unknown) {
      return true;
    }
  }

  public List<Fact> all(Kind kind) {
    return byKind.getOrDefault(kind, List.of());
  }

  public List<Fact> in(String method, Kind kind) {
    return byMethod.getOrDefault(kind + ";" + method, List.of());
  }

  public boolean has(String method, Kind kind) {
    return !in(method, kind).isEmpty();
  }

  /** Whether a fact of this kind has this name. */
  public boolean names(Kind kind, String name) {
    for (Fact fact : all(kind)) {
      if (fact.name().equals(name)) {
        return true;
      }
    }
    return false;
  }
}
