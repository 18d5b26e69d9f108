package dev.oxcopy;

import dev.oxcopy.internal.graph.Graphs;
import dev.oxcopy.internal.graph.layout.Geometry;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.size.SizeRules;
import dev.oxcopy.internal.graph.size.SizeRules.ClassRule;
import dev.oxcopy.internal.graph.size.SizeWalk;
import dev.oxcopy.internal.graph.walk.Annotated;
import dev.oxcopy.internal.graph.walk.FieldRule;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The sizes and layouts of objects, with no agent and no {@code --add-opens}.
 *
 * <pre>{@code
 * long cost = Sizes.weight(value);            // What one more such value costs a cache.
 * long all = Sizes.deep(index);               // Exactly what it reaches in the heap.
 * System.out.println(Sizes.retainers(index)); // Which of its parts hold the memory.
 * }</pre>
 *
 * <p>A walk counts each object once. By default it leaves out classes, class loaders, modules,
 * threads and enum constants, even as roots, and what a {@link java.lang.ref.Reference} points or
 * links to.
 *
 * <p>A walk stops no other thread. Of a graph that changes meanwhile, it counts what each field
 * held when it was read. A linked collection of {@code java.util.concurrent} that changes is
 * counted as a new one of the same contents, which may take its lock briefly. A walk that trails a
 * writer along any other chain is cut short, as by a limit.
 *
 * <p>A walk follows every instance field, hidden from reflection or not, with no recursion. It
 * calls no method of yours but a sizer. Like any use of a class, it waits if another thread is in
 * the class's static initializer.
 *
 * <p>Measuring throws {@link UnsatisfiedLinkError} if the native library is not available.
 */
@SuppressWarnings("exports") // Users need no JSpecify, so the module does not pass it on.
public final class Sizes {
  // Made on first use, as a static initializer that fails would lose this class for good.
  private static @Nullable Meter plain;
  private static @Nullable Meter weighing;

  private Sizes() {}

  private static Meter plain() {
    Meter meter = plain;
    if (meter == null) {
      Graphs.prepare();
      meter = builder().build();
      plain = meter;
    }
    return meter;
  }

  /**
   * Measures one object, as {@code Instrumentation.getObjectSize} does. The size of a {@code Class}
   * includes its static fields, which that method leaves out once the JIT has compiled its call.
   *
   * @param o any object, or null
   * @return its bytes, or 0 for null
   */
  public static long shallow(@Nullable Object o) {
    Graphs.prepare();
    return o == null ? 0 : Shape.of(o).sizeOf(o);
  }

  /**
   * Measures all that an object reaches in the heap, whoever else uses it. To bound a cache, use
   * {@link #weight}.
   *
   * @param root any object, or null
   * @return the exact bytes, its own included, or 0 for null
   * @throws SizeLimitException if the walk is cut short
   */
  public static long deep(@Nullable Object root) {
    return plain().deep(root);
  }

  /**
   * Estimates what one more such value costs, in the heap and outside it. It is {@link #deep} with
   * {@link Builder#skipShared} and {@link Builder#countBuffers}: it leaves out constants,
   * descriptors, loggers and pools, and counts a buffer for the memory that it covers.
   *
   * <pre>{@code
   * Caffeine.newBuilder()
   *     .maximumWeight(16 << 20)
   *     .weigher((key, value) -> (int) Math.min(Sizes.weight(value), Integer.MAX_VALUE));
   * }</pre>
   *
   * <p>A string that is interned, or any other object that values share but is no such constant, is
   * counted for each value. {@link Builder#skipReachableFrom} leaves those out.
   *
   * @param root any object, or null
   * @return the bytes, which may be more than an {@code int} holds, or 0 for null
   * @throws SizeLimitException if the walk is cut short
   */
  public static long weight(@Nullable Object root) {
    Meter meter = weighing;
    if (meter == null) {
      Graphs.prepare();
      meter = builder().skipShared().countBuffers().build();
      weighing = meter;
    }
    return meter.deep(root);
  }

  /**
   * Counts, by class, all that the roots reach.
   *
   * @param roots any objects. To make an array of references the one root, cast it to {@code
   *     Object}.
   * @return the count and bytes of each class, which tell if the walk was cut short
   */
  public static Footprint footprint(@Nullable Object @Nullable ... roots) {
    return plain().footprint(roots);
  }

  /**
   * Finds the objects that keep the most memory alive, among all that the roots reach. It takes
   * near-linear time, and at most 80 bytes for each object and 8 for each reference.
   *
   * <p>Of a chain or tree of nodes of one class it shows three levels, and puts what lies below
   * under the third. Memory that several buffers cover is charged to one of them.
   *
   * @param roots any objects. To make an array of references the one root, cast it to {@code
   *     Object}.
   * @return a tree of the 50 biggest retainers, which tells if the walk was cut short
   */
  public static Retainers retainers(@Nullable Object @Nullable ... roots) {
    return plain().retainers(roots);
  }

  /**
   * Lays out a class's instances. This links the class, but runs no static initializer.
   *
   * <p>The JVM gives sizes only of objects. So for a class that is not yet initialized, abstract or
   * finalizable, the size is where its fields end, rounded up, and {@link Layout#isMeasured} is
   * false. That is too low only if hidden fields or {@code @Contended} padding come last.
   *
   * @param type a class, or an array class for the layout of an empty array
   * @return the layout
   * @throws IllegalArgumentException for a primitive type or an interface
   */
  public static Layout layout(Class<?> type) {
    Graphs.prepare();
    if (type.isPrimitive() || type.isInterface()) {
      throw new IllegalArgumentException(type + " has no instances of its own");
    }
    return type.isArray() ? Layout.ofArray(type, 0) : Layout.ofClass(type);
  }

  /**
   * Lays out an array, without allocating it.
   *
   * @param arrayType such as {@code int[].class}
   * @param length the number of elements
   * @return the layout
   * @throws IllegalArgumentException if the class is not an array's, or the length is negative
   */
  public static Layout layout(Class<?> arrayType, int length) {
    Graphs.prepare();
    if (!arrayType.isArray() || length < 0) {
      throw new IllegalArgumentException("no array is a " + arrayType + " of length " + length);
    }
    return Layout.ofArray(arrayType, length);
  }

  /**
   * Lays out one object.
   *
   * @param o any object
   * @return the layout, whose size is always measured
   */
  public static Layout layoutOf(Object o) {
    Graphs.prepare();
    return Layout.ofInstance(o);
  }

  /** {@return the bytes that come before an instance's fields in this JVM: 8, 12 or 16} */
  public static int headerSize() {
    Graphs.prepare();
    return Geometry.get().headerSize();
  }

  /** {@return the bytes of a reference in this JVM: 4 or 8} */
  public static int referenceSize() {
    Graphs.prepare();
    return Geometry.get().referenceSize();
  }

  /** {@return the number that every object's size is a multiple of in this JVM} */
  public static int alignment() {
    Graphs.prepare();
    return Geometry.get().alignment();
  }

  /** {@return a builder of a {@link Meter}, set as {@link #deep} is} */
  public static Builder builder() {
    return new Builder();
  }

  /** Walks graphs by a builder's rules. It is immutable and thread-safe, and gains from reuse. */
  public static final class Meter {
    private final SizeRules rules;
    private final long maxObjects;
    private final long maxBytes;
    private final int maxRetainers;

    private Meter(Builder builder) {
      rules =
          new SizeRules(
              builder.classRules, builder.skippedFields, builder.options, builder.baselines);
      maxObjects = builder.maxObjects;
      maxBytes = builder.maxBytes;
      maxRetainers = builder.maxRetainers;
    }

    /**
     * Adds up all that an object reaches, by this meter's rules.
     *
     * @param root any object, or null
     * @return the bytes, or 0 for null
     * @throws SizeLimitException if the walk is cut short
     */
    public long deep(@Nullable Object root) {
      SizeWalk walk = walk(new Object[] {root}, false);
      if (walk.stop() != null) {
        throw new SizeLimitException(walk);
      }
      return walk.bytes();
    }

    /**
     * As {@link Sizes#footprint}, by this meter's rules.
     *
     * @param roots any objects
     * @return the count and bytes of each class, which tell if the walk was cut short
     */
    public Footprint footprint(@Nullable Object @Nullable ... roots) {
      return new Footprint(walk(roots, false));
    }

    /**
     * As {@link Sizes#retainers}, by this meter's rules.
     *
     * @param roots any objects
     * @return a tree of the biggest retainers, which tells if the walk was cut short
     */
    public Retainers retainers(@Nullable Object @Nullable ... roots) {
      return new Retainers(walk(roots, true), maxRetainers);
    }

    private SizeWalk walk(@Nullable Object @Nullable [] roots, boolean recordsEdges) {
      Graphs.prepare();
      return SizeWalk.over(
          rules, maxObjects, maxBytes, roots == null ? new Object[0] : roots, recordsEdges);
    }
  }

  /**
   * Sets a meter's boundaries and limits. It is not thread-safe.
   *
   * <pre>{@code
   * Sizes.Meter weigher =
   *     Sizes.builder().skipShared().countBuffers().skipReachableFrom(schema).build();
   * }</pre>
   *
   * <p>A rule for a type covers its subtypes. Where several rules apply to a class, the last wins.
   * The answers of predicates are cached, so they must not change.
   */
  public static final class Builder {
    private static final int MOST_RETAINERS = 10_000;

    private final List<ClassRule> classRules = new ArrayList<>();
    private final List<FieldRule> skippedFields = new ArrayList<>();
    private int options;
    private final List<Object> baselines = new ArrayList<>();
    private long maxObjects = SizeRules.MAX_OBJECTS;
    private long maxBytes = Long.MAX_VALUE;
    private int maxRetainers = 50;

    private Builder() {}

    /**
     * Counts and enters the instances of a type, even if they are left out by default or by {@link
     * #skipShared}.
     *
     * @param type such as {@code Enum} or {@code Thread}
     * @return this builder
     */
    public Builder include(Class<?> type) {
      classRules.add(new ClassRule(type::isAssignableFrom, true, null));
      return this;
    }

    /**
     * Neither counts nor enters the instances of a type.
     *
     * @param type a class or an interface
     * @return this builder
     */
    public Builder skip(Class<?> type) {
      return skipClasses(type::isAssignableFrom);
    }

    /**
     * Neither counts nor enters objects whose class passes a test.
     *
     * @param test is shown each class that the meter meets
     * @return this builder
     */
    public Builder skipClasses(Predicate<? super Class<?>> test) {
      classRules.add(new ClassRule(Objects.requireNonNull(test, "test"), false, null));
      return this;
    }

    /**
     * Does not follow a field.
     *
     * @param type the class whose instances are meant, which may have inherited the field
     * @param name the field's name
     * @return this builder
     * @throws IllegalArgumentException if there is no such instance field
     */
    public Builder skipField(Class<?> type, String name) {
      Graphs.prepare();
      skippedFields.add(FieldRule.named(type, name));
      return this;
    }

    /**
     * Does not follow the fields that pass a test.
     *
     * @param test is shown each reference field, the JDK's own too
     * @return this builder
     */
    public Builder skipFields(Predicate<? super Field> test) {
      skippedFields.add(FieldRule.matching(test));
      return this;
    }

    /**
     * Skips the fields that have an annotation, and the types that have it and their subtypes.
     *
     * @param annotation such as jamm's {@code Unmetered}
     * @return this builder
     * @throws IllegalArgumentException if the annotation is not retained at run time
     */
    public Builder skipAnnotated(Class<? extends Annotation> annotation) {
      skipClasses(Annotated.classes(annotation));
      skippedFields.add(FieldRule.annotated(annotation));
      return this;
    }

    /**
     * Does not go from an instance of an inner class to its outer instance.
     *
     * @return this builder
     */
    public Builder skipOuterInstances() {
      skippedFields.add(FieldRule.outerInstances());
      return this;
    }

    /**
     * Leaves out what everyone shares: the singletons and listed types that {@link DeepCopy}
     * shares, the constants that an object's own class declares or that its holder's class names,
     * cached boxes, the schemas of Avro, Arrow, Parquet, Iceberg, Spark and Kafka Connect, and
     * pools of threads, buffers or connections. A root is counted even if it is a schema or a
     * mutable constant.
     *
     * @return this builder
     */
    public Builder skipShared() {
      options |= SizeRules.SKIPS_SHARED;
      return this;
    }

    /**
     * Leaves out all that some objects reach, such as a schema or a typical value. They are walked
     * once, by {@link #build}, so what they gain later is counted. The meter keeps none alive, and
     * takes about 70 bytes for each.
     *
     * @param baselines any objects
     * @return this builder
     */
    public Builder skipReachableFrom(Object... baselines) {
      Graphs.prepare();
      this.baselines.addAll(List.of(baselines));
      return this;
    }

    /**
     * Counts each NIO buffer, {@code MemorySegment} and Netty {@code ByteBuf} for the memory that
     * it covers, in the heap or outside it. A slice or a pooled buffer counts for its own part, and
     * bytes that several cover count once. Mapped files are not counted, but {@link
     * Footprint#mappedBytes} shows them. A {@code ByteBuf} is asked for its {@code nioBuffers}.
     *
     * @return this builder
     */
    public Builder countBuffers() {
      options |= SizeRules.COUNTS_BUFFERS;
      return this;
    }

    /**
     * Has a function give the whole size of each instance of a type, which is then not entered.
     * What it throws is passed on. A walk that has to start over calls it again.
     *
     * @param <T> the type
     * @param type such as a class that owns native memory
     * @param sizer gives the bytes, the instance's own included. A negative result makes the walk
     *     throw {@link IllegalArgumentException}.
     * @return this builder
     */
    public <T> Builder sizer(Class<T> type, ToLongFunction<? super T> sizer) {
      Objects.requireNonNull(sizer, "sizer");
      classRules.add(
          new ClassRule(type::isAssignableFrom, true, o -> sizer.applyAsLong(type.cast(o))));
      return this;
    }

    /**
     * Counts what weak and soft references point to.
     *
     * @return this builder
     */
    public Builder followReferents() {
      options |= SizeRules.FOLLOWS_REFERENTS;
      return this;
    }

    /**
     * Stops a walk that would count more objects than a limit. No walk counts over 800 million.
     *
     * @param limit the most objects
     * @return this builder
     * @throws IllegalArgumentException if the limit is negative
     */
    public Builder maxObjects(long limit) {
      maxObjects = requireLimit("maxObjects", limit);
      return this;
    }

    /**
     * Stops a walk that would count more bytes than a limit.
     *
     * @param limit the most bytes
     * @return this builder
     * @throws IllegalArgumentException if the limit is negative
     */
    public Builder maxBytes(long limit) {
      maxBytes = requireLimit("maxBytes", limit);
      return this;
    }

    /**
     * Sets how many objects {@link Meter#retainers} shows. The default is 50.
     *
     * @param limit from 1 to 10,000
     * @return this builder
     * @throws IllegalArgumentException if the limit is outside that range
     */
    public Builder maxRetainers(int limit) {
      if (limit < 1 || limit > MOST_RETAINERS) {
        throw new IllegalArgumentException(
            "maxRetainers is not from 1 to " + MOST_RETAINERS + ": " + limit);
      }
      maxRetainers = limit;
      return this;
    }

    /**
     * Makes a meter, which later changes to this builder don't affect.
     *
     * @return the meter
     * @throws IllegalStateException if the walk of a baseline is cut short
     */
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
