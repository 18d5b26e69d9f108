package dev.oxcopy;

import dev.oxcopy.internal.graph.FieldRule;
import dev.oxcopy.internal.graph.Geometry;
import dev.oxcopy.internal.graph.Shape;
import dev.oxcopy.internal.graph.SizeRules;
import dev.oxcopy.internal.graph.SizeRules.ClassRule;
import dev.oxcopy.internal.graph.SizeWalk;
import dev.oxcopy.internal.load.Library;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * The exact sizes and layouts of objects, with no agent and no {@code --add-opens}.
 *
 * <p>A walk counts each object once. By default it leaves out classes, class loaders, modules,
 * threads and enum constants, even as roots, and what a {@link java.lang.ref.Reference} points or
 * links to. It stops no other thread: of a graph that changes meanwhile, it counts what each field
 * held when it was read.
 *
 * <p>Measuring throws {@link UnsatisfiedLinkError} if the native library is not available.
 */
public final class Sizes {
  private static final Meter DEFAULT = builder().build();

  private Sizes() {}

  /** Returns the bytes of this one object, as {@code Instrumentation} would, or 0 for null. */
  public static long shallow(Object o) {
    Library.require();
    return o == null ? 0 : Shape.of(o).sizeOf(o);
  }

  /** Returns the bytes of all that {@code root} reaches, itself included, or 0 for null. */
  public static long deep(Object root) {
    return DEFAULT.deep(root);
  }

  /**
   * Returns the count and bytes, by class, of all that the roots reach. To make an array of
   * references the one root, cast it to {@code Object}.
   */
  public static Footprint footprint(Object... roots) {
    return DEFAULT.footprint(roots);
  }

  /**
   * Returns the layout of a class's instances, or of an empty array of an array class. This runs no
   * static initializer. It may take a JVMTI environment, which slows virtual threads.
   *
   * @throws IllegalArgumentException for a primitive type or an interface
   */
  public static Layout layout(Class<?> type) {
    Library.require();
    if (type.isPrimitive() || type.isInterface()) {
      throw new IllegalArgumentException(type + " has no instances of its own");
    }
    return type.isArray() ? Layout.ofArray(type, 0) : Layout.ofClass(type);
  }

  /**
   * Returns the layout of an array of this class and length, without allocating it.
   *
   * @throws IllegalArgumentException if the class is not an array's, or the length is negative
   */
  public static Layout layout(Class<?> arrayType, int length) {
    Library.require();
    if (!arrayType.isArray() || length < 0) {
      throw new IllegalArgumentException("no array is a " + arrayType + " of length " + length);
    }
    return Layout.ofArray(arrayType, length);
  }

  /** Returns the layout of this object. Its size is always measured. */
  public static Layout layoutOf(Object o) {
    Library.require();
    return Layout.ofInstance(o);
  }

  /** Returns the bytes that come before an instance's fields in this JVM: 8, 12 or 16. */
  public static int headerSize() {
    Library.require();
    return Geometry.get().headerSize();
  }

  /** Returns the bytes of a reference in this JVM: 4 or 8. */
  public static int referenceSize() {
    Library.require();
    return Geometry.get().referenceSize();
  }

  /** Returns the number that every object's size is a multiple of in this JVM. */
  public static int alignment() {
    Library.require();
    return Geometry.get().alignment();
  }

  /** Returns a builder of a {@link Meter}, set as {@link #deep} is. */
  public static Builder builder() {
    return new Builder();
  }

  /** Walks graphs by a builder's rules. It is immutable and thread-safe, and gains from reuse. */
  public static final class Meter {
    private final SizeRules rules;
    private final long maxObjects;
    private final long maxBytes;

    private Meter(Builder builder) {
      rules = new SizeRules(builder.classRules, builder.skippedFields, builder.followsReferents);
      maxObjects = builder.maxObjects;
      maxBytes = builder.maxBytes;
    }

    /**
     * Returns the bytes of all that {@code root} reaches, or 0 for null.
     *
     * @throws SizeLimitException if that is more than a limit allows
     */
    public long deep(Object root) {
      SizeWalk walk = walk(new Object[] {root});
      if (walk.stop() != null) {
        throw new SizeLimitException(walk);
      }
      return walk.bytes();
    }

    /** Returns the count and bytes by class. If a limit cut the walk short, the result says so. */
    public Footprint footprint(Object... roots) {
      return new Footprint(walk(roots == null ? new Object[0] : roots));
    }

    private SizeWalk walk(Object[] roots) {
      Library.require();
      return SizeWalk.over(rules, maxObjects, maxBytes, roots);
    }
  }

  /**
   * Sets a meter's boundaries and limits. Where several rules apply to a class, the last wins. The
   * answers of predicates are cached, so they must not change.
   */
  public static final class Builder {
    private final List<ClassRule> classRules = new ArrayList<>();
    private final List<FieldRule> skippedFields = new ArrayList<>();
    private boolean followsReferents;
    private long maxObjects = SizeRules.MAX_OBJECTS;
    private long maxBytes = Long.MAX_VALUE;

    private Builder() {}

    /** Counts and enters instances of this type, such as {@code Enum} or {@code Thread}. */
    public Builder include(Class<?> type) {
      classRules.add(new ClassRule(type::isAssignableFrom, true));
      return this;
    }

    /** Neither counts nor enters instances of this type. */
    public Builder skip(Class<?> type) {
      return skipClasses(type::isAssignableFrom);
    }

    /** Neither counts nor enters objects whose class passes the test. */
    public Builder skipClasses(Predicate<? super Class<?>> test) {
      classRules.add(new ClassRule(Objects.requireNonNull(test, "test"), false));
      return this;
    }

    /**
     * Does not follow this field in instances of {@code type}, which may have inherited it.
     *
     * @throws IllegalArgumentException if there is no such instance field
     */
    public Builder skipField(Class<?> type, String name) {
      Library.require();
      skippedFields.add(FieldRule.named(type, name));
      return this;
    }

    /** Does not follow the fields that pass the test, which is shown the JDK's own too. */
    public Builder skipFields(Predicate<? super Field> test) {
      skippedFields.add(FieldRule.matching(test));
      return this;
    }

    /** Does not go from an instance of an inner class to its outer instance. */
    public Builder skipOuterInstances() {
      skippedFields.add(FieldRule.outerInstances());
      return this;
    }

    /** Counts what weak and soft references point to. */
    public Builder followReferents() {
      followsReferents = true;
      return this;
    }

    /** Stops a walk that would count more objects than this. No walk counts over 800 million. */
    public Builder maxObjects(long limit) {
      maxObjects = requireLimit("maxObjects", limit);
      return this;
    }

    /** Stops a walk that would count more bytes than this. */
    public Builder maxBytes(long limit) {
      maxBytes = requireLimit("maxBytes", limit);
      return this;
    }

    /** Returns a meter, which later changes to this builder don't affect. */
    public Meter build() {
      return new Meter(this);
    }

    static long requireLimit(String name, long limit) {
      if (limit < 0) {
        throw new IllegalArgumentException(name + " is negative: " + limit);
      }
      return limit;
    }
  }
}
