package dev.oxcopy;

import dev.oxcopy.internal.graph.Graphs;
import dev.oxcopy.internal.graph.copy.CopyPlan.Custom;
import dev.oxcopy.internal.graph.copy.CopyRules;
import dev.oxcopy.internal.graph.copy.CopyRules.ClassRule;
import dev.oxcopy.internal.graph.copy.CopyRules.FieldChoice;
import dev.oxcopy.internal.graph.copy.CopyWalk;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.tables.Refusal;
import dev.oxcopy.internal.graph.walk.Annotated;
import dev.oxcopy.internal.graph.walk.FieldRule;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Deep copies of any object graph, with no registration and no {@code --add-opens}.
 *
 * <pre>{@code
 * Order draft = DeepCopy.of(template);
 * draft.items().add(item); // The template is unchanged.
 * }</pre>
 *
 * <p>The copy behaves as the original does, and shares no mutable state with it but what is listed
 * here. Cycles, aliasing and views are kept, and depth has no limit. The hash tables of any library
 * find their keys. The original is never changed. The result depends only on the graph and the
 * rules.
 *
 * <ul>
 *   <li><b>Shared:</b> whatever is deeply immutable, such as a string or a record of strings;
 *       enums, classes and the instances of any other closed set; Scala and Kotlin objects;
 *       loggers, descriptors and other listed types; a constant that its holder knows by its
 *       identity. A mutable template in a {@code static final} field is copied.
 *   <li><b>Refused</b>, with a {@link DeepCopyException}: what owns a resource, such as a thread, a
 *       file or a direct buffer, and a lock that is held. {@link #builder} has the ways past them.
 * </ul>
 *
 * <p>A field that only caches counts as final: a private one that only {@code hashCode} sets, or
 * one with {@code @LazyInit}. A plain {@code Object}, an empty array and a {@code ThreadLocal}
 * serve as locks and tokens, so they are copied, unless a class on the way declares or reads them
 * as constants. A mutable root is copied even if it is a marker or a Java singleton. A weak or soft
 * reference is made anew, and refers to the copy of its referent. Monitors are not copied.
 *
 * <p>No constructor of yours runs. Once all fields are set, each copied map and set is asked for
 * its keys, and the order of sorted ones is checked. That calls {@code hashCode}, {@code equals}
 * and {@code compareTo} of what they hold, and their comparators. The result is published as safely
 * as an object with final fields, and after an exception nothing of it is left.
 *
 * <p><b>Identity hashes.</b> A table that misses a key is rebuilt, if it is the JDK's, a plain one
 * of fastutil, Eclipse, commons or Agrona, or an immutable one of Guava. An order that it does not
 * promise may then change. Otherwise its keys get the identity hashes of their originals, and
 * thousands of copies of one such key collide if they are put in one table. Hashes are also kept:
 *
 * <ul>
 *   <li>in a table that an iterator or a held entry points into, or whose keys throw;
 *   <li>in a structure that hashes but is no {@code Map} or {@code Set}, or that has a listener;
 *   <li>in a table whose keys lead to a shared {@code Hashtable}, which a failing {@code hashCode}
 *       would damage. The nearest 16,000 shared objects are searched for one;
 *   <li>in an array or {@code ArrayList} of eight or more objects that is sorted by those hashes;
 *   <li>in the whole graph, if an object that can't be asked has a comparator that takes hashes.
 * </ul>
 *
 * <p><b>Other threads.</b> The collections of {@code java.util.concurrent} and the JDK's
 * synchronized ones may be in use: each copy holds what an iteration could have seen, and the call
 * takes their locks briefly. Threads that wait on the original are left behind. A concurrent one is
 * sorted anew if keys were taken out, changed and put back; a synchronized one is then refused.
 * Another library's {@code ConcurrentMap}, {@code BlockingQueue} or collection with a volatile
 * field is read twice, and is refused unless it is the same both times. If its copy's {@code
 * size()} disagrees with its iterator, it must also stand still for an eighth of a second, and the
 * call waits that long. For anything else that changes meanwhile, the copy may mix old and new
 * states, or the call may throw.
 *
 * <p>Copying throws {@link UnsatisfiedLinkError} if the native library is not available.
 */
@SuppressWarnings("exports") // Users need no JSpecify, so the module does not pass it on.
public final class DeepCopy {
  /** Made on first use, as a static initializer that fails would lose this class for good. */
  private static @Nullable Copier defaults;

  private DeepCopy() {}

  /**
   * Makes a deep copy by the default rules.
   *
   * @param <T> the root's type
   * @param root the object to copy, or null
   * @return the copy, which is {@code root} itself if that is null or is shared
   * @throws DeepCopyException if the graph can't be copied
   */
  public static <T extends @Nullable Object> T of(T root) {
    Copier copier = defaults;
    if (copier == null) {
      Graphs.prepare();
      copier = builder().build();
      defaults = copier;
    }
    return copier.copy(root);
  }

  /**
   * Starts a {@link Copier} with rules of your own.
   *
   * @return a builder that is set as {@link #of} is
   */
  public static Builder builder() {
    return new Builder();
  }

  /** Copies graphs by a builder's rules. It is immutable and thread-safe, and gains from reuse. */
  public static final class Copier {
    private final CopyRules rules;
    private final long maxObjects;

    private Copier(Builder builder) {
      rules = new CopyRules(builder.classRules, builder.fieldChoices, builder.sharedInstances);
      maxObjects = builder.maxObjects;
    }

    /**
     * Makes a deep copy, as {@link DeepCopy#of} does but by this copier's rules.
     *
     * @param <T> the root's type
     * @param root the object to copy, or null
     * @return the copy
     * @throws DeepCopyException if the graph can't be copied
     * @throws ClassCastException if a custom copier's result does not fit where it is to go
     */
    @SuppressWarnings("unchecked") // It has the root's class, unless a custom copier made it.
    public <T extends @Nullable Object> T copy(T root) {
      return (T) walk(root).result();
    }

    /**
     * As {@link #copy}, and also tells which object became which.
     *
     * @param <T> the root's type
     * @param root the object to copy, or null
     * @return the copy and its mapping
     * @throws DeepCopyException if the graph can't be copied
     * @throws ClassCastException if a custom copier's result does not fit where it is to go
     */
    @SuppressWarnings("unchecked") // As above.
    public <T extends @Nullable Object> Result<T> copyWithMapping(T root) {
      CopyWalk walk = walk(root);
      return new Result<>((T) walk.result(), Collections.unmodifiableMap(walk.mapping()));
    }

    private CopyWalk walk(@Nullable Object root) {
      Graphs.prepare();
      try {
        return CopyWalk.over(rules, maxObjects, root);
      } catch (Refusal refusal) {
        throw new DeepCopyException(refusal);
      }
    }
  }

  /**
   * A copy, and how its objects correspond to the original's. It keeps both graphs alive.
   *
   * @param <T> the root's type
   */
  public static final class Result<T extends @Nullable Object> {
    private final T copy;
    private final Map<Object, Object> mapping;

    private Result(T copy, Map<Object, Object> mapping) {
      this.copy = copy;
      this.mapping = mapping;
    }

    /** {@return the copy of the root} */
    public T copy() {
      return copy;
    }

    /**
     * {@return the unmodifiable map from originals, by identity, to their copies} It has no shared
     * or nulled object, and the private parts of a JDK collection may be absent.
     */
    public Map<Object, Object> mapping() {
      return mapping;
    }

    /**
     * Finds what an object became.
     *
     * @param <U> the object's type
     * @param original an object of the original graph
     * @return its copy, or {@code original} itself if none was made
     */
    @SuppressWarnings("unchecked") // It has the same class, unless a custom copier made it.
    public <U extends @Nullable Object> U copyOf(U original) {
      return (U) mapping.getOrDefault(original, original);
    }
  }

  /**
   * The running copy, as {@link Builder#copierWithParts} shows it to a custom copier. It works only
   * during that copier's call, and on its thread.
   */
  public static final class Parts {
    private final UnaryOperator<@Nullable Object> running;

    private Parts(UnaryOperator<@Nullable Object> running) {
      this.running = running;
    }

    /**
     * Copies a part by the running copy's rules. If anything else in the graph holds the same part,
     * it gets the same copy.
     *
     * <p>The result is complete, and may be read and hashed, unless the part leads back to an
     * object that holds the one being copied. That object is finished later.
     *
     * @param <P> the part's type
     * @param part any object, or null
     * @return the part's copy
     * @throws DeepCopyException if the part can't be copied, or leads back to the object whose
     *     copier is running. The whole copy then fails, even if this is caught.
     * @throws IllegalStateException if the copier has returned, or on another thread
     */
    @SuppressWarnings("unchecked") // It has the part's class, unless a custom copier made it.
    public <P extends @Nullable Object> P copy(P part) {
      try {
        return (P) running.apply(part);
      } catch (Refusal refusal) {
        throw new DeepCopyException(refusal);
      }
    }
  }

  /**
   * Sets a copier's rules. It is not thread-safe.
   *
   * <pre>{@code
   * DeepCopy.Copier copier =
   *     DeepCopy.builder().share(Session.class).nullifyField(Job.class, "cache").build();
   * }</pre>
   *
   * <p>A rule for a type covers its subtypes, but no array. Of several for one class or field the
   * last wins, and a field's rule comes before its value's. Field rules leave alone the fields that
   * the JDK declares. A rule for a type does reach inside those: {@code share(Map.class)} also
   * shares the map within a {@code HashSet}, and {@code nullify} puts null even where a container
   * forbids it. An immutable object, singleton or marker that leads to something which a rule
   * changes is copied. The answers of predicates are cached, so they must not change.
   */
  public static final class Builder {
    private final List<ClassRule> classRules = new ArrayList<>();
    private final List<FieldChoice> fieldChoices = new ArrayList<>();
    private final List<Object> sharedInstances = new ArrayList<>();
    private long maxObjects = Long.MAX_VALUE;

    private Builder() {}

    /**
     * Puts instances of a type in the copy as they are.
     *
     * @param type a class or an interface
     * @return this builder
     * @throws IllegalArgumentException for an array or a primitive type
     */
    public Builder share(Class<?> type) {
      return shareClasses(subtypesOf(type));
    }

    /**
     * Puts instances of the classes that pass a test in the copy as they are.
     *
     * @param test is shown each class that the copier meets, the JDK's too, other than arrays
     * @return this builder
     */
    public Builder shareClasses(Predicate<? super Class<?>> test) {
      return treat(test, true, null, false);
    }

    /**
     * Shares the values of the fields that have an annotation, and the instances of the types that
     * have it and of their subtypes.
     *
     * @param annotation such as an {@code Immutable} of your own
     * @return this builder
     * @throws IllegalArgumentException if the annotation is not retained at run time
     */
    public Builder shareAnnotated(Class<? extends Annotation> annotation) {
      return shareClasses(Annotated.classes(annotation))
          .choose(FieldRule.annotated(annotation), true);
    }

    /**
     * Puts one object in the copy as it is, whatever the rule for its class.
     *
     * @param instance a singleton or a sentinel, say. The copier keeps it alive.
     * @return this builder
     */
    public Builder shareInstance(Object instance) {
      sharedInstances.add(Objects.requireNonNull(instance, "instance"));
      return this;
    }

    /**
     * Gives a field the same value in the copy.
     *
     * @param type the class whose instances are meant, which may have inherited the field
     * @param name the field's name
     * @return this builder
     * @throws IllegalArgumentException if there is no such instance field, or it is the JDK's
     */
    public Builder shareField(Class<?> type, String name) {
      return choose(named(type, name), true);
    }

    /**
     * Gives the fields that pass a test the same values in the copy.
     *
     * @param test is shown each instance field that is not the JDK's
     * @return this builder
     */
    public Builder shareFields(Predicate<? super Field> test) {
      return choose(FieldRule.matching(test), true);
    }

    /**
     * Puts null in the place of each instance of a type.
     *
     * @param type a class or an interface
     * @return this builder
     * @throws IllegalArgumentException for an array or a primitive type
     */
    public Builder nullify(Class<?> type) {
      return nullifyClasses(subtypesOf(type));
    }

    /**
     * Puts null in the place of each instance of the classes that pass a test.
     *
     * @param test is shown each class that the copier meets, the JDK's too, other than arrays
     * @return this builder
     */
    public Builder nullifyClasses(Predicate<? super Class<?>> test) {
      return treat(test, false, null, false);
    }

    /**
     * Leaves the fields that have an annotation null or zero, and puts null in the place of the
     * instances of the types that have it and of their subtypes.
     *
     * @param annotation such as {@code jakarta.persistence.Id}
     * @return this builder
     * @throws IllegalArgumentException if the annotation is not retained at run time
     */
    public Builder nullifyAnnotated(Class<? extends Annotation> annotation) {
      return nullifyClasses(Annotated.classes(annotation))
          .choose(FieldRule.annotated(annotation), false);
    }

    /**
     * Leaves a field null, or zero, in the copy.
     *
     * @param type the class whose instances are meant, which may have inherited the field
     * @param name the field's name
     * @return this builder
     * @throws IllegalArgumentException if there is no such instance field, or it is the JDK's
     */
    public Builder nullifyField(Class<?> type, String name) {
      return choose(named(type, name), false);
    }

    /**
     * Leaves the fields that pass a test null, or zero, in the copy.
     *
     * @param test is shown each instance field that is not the JDK's
     * @return this builder
     */
    public Builder nullifyFields(Predicate<? super Field> test) {
      return choose(FieldRule.matching(test), false);
    }

    /**
     * Has a function copy the instances of a type. It is called once for each, and its result is
     * used as it is: nothing inside either object is looked at. What it throws is passed on. If it
     * must copy the object's parts, use {@link #copierWithParts}, which keeps their aliasing.
     *
     * @param <T> the type
     * @param type a class or an interface
     * @param copier makes the copy of one instance
     * @return this builder
     * @throws IllegalArgumentException for an array or a primitive type
     */
    public <T> Builder copier(Class<T> type, Function<? super T, ? extends @Nullable T> copier) {
      Objects.requireNonNull(copier, "copier");
      Custom custom = (original, running) -> type.cast(copier.apply(type.cast(original)));
      return treat(subtypesOf(type), false, custom, false);
    }

    /**
     * As {@link #copier}, for a function that has the running copy make the object's parts.
     *
     * <pre>{@code
     * builder.copierWithParts(Job.class, (job, parts) -> new Job(newId(), parts.copy(job.steps())));
     * }</pre>
     *
     * <p>A copy that has to start over, which is rare, calls the function again and drops its first
     * result. After 100 attempts it is refused. Objects of this type that are parts of each other
     * take stack for each level.
     *
     * @param <T> the type
     * @param type a class or an interface
     * @param copier makes the copy of one instance
     * @return this builder
     * @throws IllegalArgumentException for an array or a primitive type
     */
    public <T> Builder copierWithParts(
        Class<T> type, BiFunction<? super T, Parts, ? extends @Nullable T> copier) {
      Objects.requireNonNull(copier, "copier");
      Custom custom =
          (original, running) -> type.cast(copier.apply(type.cast(original), new Parts(running)));
      return treat(subtypesOf(type), false, custom, true);
    }

    /**
     * Refuses a graph with more objects to copy than a limit. No copy takes over 800 million.
     *
     * @param limit the most objects, not counting those that are shared
     * @return this builder
     * @throws IllegalArgumentException if the limit is negative
     */
    public Builder maxObjects(long limit) {
      maxObjects = Sizes.Builder.requireLimit("maxObjects", limit);
      return this;
    }

    /** {@return a copier, which later changes to this builder don't affect} */
    public Copier build() {
      return new Copier(this);
    }

    private Builder treat(
        Predicate<? super Class<?>> test,
        boolean shared,
        @Nullable Custom copier,
        boolean asksForParts) {
      Objects.requireNonNull(test, "test");
      classRules.add(new ClassRule(test, shared, copier, asksForParts));
      return this;
    }

    private Builder choose(FieldRule rule, boolean shared) {
      fieldChoices.add(new FieldChoice(rule, shared));
      return this;
    }

    private static Predicate<Class<?>> subtypesOf(Class<?> type) {
      if (type.isArray() || type.isPrimitive()) {
        throw new IllegalArgumentException(
            type.getTypeName() + " can have no rule of its own; name the field that holds it");
      }
      return type::isAssignableFrom;
    }

    private static FieldRule named(Class<?> type, String name) {
      Graphs.prepare();
      Class<?> declaring = FieldRule.declaring(type, name);
      if (Types.isJdk(declaring)) {
        throw new IllegalArgumentException(
            declaring.getName() + "." + name + " is the JDK's own; set a rule for its class");
      }
      return FieldRule.named(type, name);
    }
  }
}
