package dev.oxcopy;

import dev.oxcopy.internal.graph.CopyPlan.Treatment;
import dev.oxcopy.internal.graph.CopyRules;
import dev.oxcopy.internal.graph.CopyRules.ClassRule;
import dev.oxcopy.internal.graph.CopyRules.FieldChoice;
import dev.oxcopy.internal.graph.CopyWalk;
import dev.oxcopy.internal.graph.FieldRule;
import dev.oxcopy.internal.graph.JdkTypes;
import dev.oxcopy.internal.graph.Refusal;
import dev.oxcopy.internal.load.Library;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Deep copies of any object graph, with no registration and no {@code --add-opens}.
 *
 * <p>The copy behaves as the original does, and shares no mutable state with it. Cycles, aliasing
 * and views are kept, and the JDK's hash containers find their keys. Strings, boxes, enums,
 * classes, loaders, the JDK's immutable values and its singletons are shared. What owns a resource,
 * such as a thread, a file or a direct buffer, is refused.
 *
 * <p>No constructor of the copied classes runs. The only methods that do are {@code hashCode},
 * {@code equals} and {@code compareTo} of hash keys, once all fields are set.
 *
 * <p>Copying throws {@link UnsatisfiedLinkError} if the native library is not available.
 */
public final class DeepCopy {
  private static final Copier DEFAULT = builder().build();

  private DeepCopy() {}

  /**
   * Returns a deep copy of {@code root}, or null for null.
   *
   * @throws DeepCopyException if the graph can't be copied
   */
  public static <T> T of(T root) {
    return DEFAULT.copy(root);
  }

  /** Returns a builder of a {@link Copier}, set as {@link #of} is. */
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
     * Returns a deep copy of {@code root}, or null for null.
     *
     * @throws DeepCopyException if the graph can't be copied
     * @throws ClassCastException if a custom copier's result does not fit where it is to go
     */
    @SuppressWarnings("unchecked") // It has the root's class, unless a custom copier made it.
    public <T> T copy(T root) {
      return (T) walk(root).result();
    }

    /** As {@link #copy}, and also tells which object became which. */
    @SuppressWarnings("unchecked") // As above.
    public <T> Result<T> copyWithMapping(T root) {
      CopyWalk walk = walk(root);
      return new Result<>((T) walk.result(), Collections.unmodifiableMap(walk.mapping()));
    }

    private CopyWalk walk(Object root) {
      Library.require();
      try {
        return CopyWalk.over(rules, maxObjects, root);
      } catch (Refusal refusal) {
        throw new DeepCopyException(refusal);
      }
    }
  }

  /** A copy, and how its objects correspond to the original's. */
  public static final class Result<T> {
    private final T copy;
    private final Map<Object, Object> mapping;

    private Result(T copy, Map<Object, Object> mapping) {
      this.copy = copy;
      this.mapping = mapping;
    }

    /** Returns the copy of the root. */
    public T copy() {
      return copy;
    }

    /**
     * Returns the map from originals, by identity, to their copies. It has no shared or nulled
     * object, and the private parts of a JDK collection may be absent.
     */
    public Map<Object, Object> mapping() {
      return mapping;
    }

    /** Returns the copy of {@code original}, or {@code original} itself if none was made. */
    @SuppressWarnings("unchecked") // It has the same class, unless a custom copier made it.
    public <U> U copyOf(U original) {
      return (U) mapping.getOrDefault(original, original);
    }
  }

  /**
   * Sets a copier's rules. A rule for a type covers its subtypes, but no array. Of several for one
   * class or field the last wins, and a field's rule comes before its value's. Field rules leave
   * alone the fields that the JDK declares. The answers of predicates are cached.
   */
  public static final class Builder {
    private final List<ClassRule> classRules = new ArrayList<>();
    private final List<FieldChoice> fieldChoices = new ArrayList<>();
    private final List<Object> sharedInstances = new ArrayList<>();
    private long maxObjects = Long.MAX_VALUE;

    private Builder() {}

    /** Puts instances of this type in the copy as they are. */
    public Builder share(Class<?> type) {
      return treat(type, Treatment.SHARE, null);
    }

    /** Puts this one object in the copy as it is: a singleton or a sentinel, say. */
    public Builder shareInstance(Object instance) {
      sharedInstances.add(Objects.requireNonNull(instance, "instance"));
      return this;
    }

    /**
     * Gives this field the same value in the copy.
     *
     * @throws IllegalArgumentException if there is no such instance field, or it is the JDK's
     */
    public Builder shareField(Class<?> type, String name) {
      return choose(named(type, name), true);
    }

    /** Gives the fields that pass the test the same values in the copy. */
    public Builder shareFields(Predicate<? super Field> test) {
      return choose(FieldRule.matching(test), true);
    }

    /** Puts null in the place of each instance of this type. */
    public Builder nullify(Class<?> type) {
      return treat(type, Treatment.NULLIFY, null);
    }

    /**
     * Leaves this field null, or zero, in the copy.
     *
     * @throws IllegalArgumentException if there is no such instance field, or it is the JDK's
     */
    public Builder nullifyField(Class<?> type, String name) {
      return choose(named(type, name), false);
    }

    /** Leaves the fields that pass the test null, or zero, in the copy. */
    public Builder nullifyFields(Predicate<? super Field> test) {
      return choose(FieldRule.matching(test), false);
    }

    /**
     * Has {@code copier} copy the instances of this type. It is called once for each, and its
     * result is used as it is: nothing inside either object is looked at. What it throws is passed
     * on.
     */
    public <T> Builder copier(Class<T> type, Function<? super T, ? extends T> copier) {
      Objects.requireNonNull(copier, "copier");
      return treat(
          type, Treatment.CUSTOM, original -> type.cast(copier.apply(type.cast(original))));
    }

    /** Refuses a graph with more objects to copy than this. No copy takes over 800 million. */
    public Builder maxObjects(long limit) {
      maxObjects = Sizes.Builder.requireLimit("maxObjects", limit);
      return this;
    }

    /** Returns a copier, which later changes to this builder don't affect. */
    public Copier build() {
      return new Copier(this);
    }

    private Builder treat(Class<?> type, Treatment treatment, UnaryOperator<Object> copier) {
      if (type.isArray() || type.isPrimitive()) {
        throw new IllegalArgumentException(
            type.getTypeName() + " can have no rule of its own; name the field that holds it");
      }
      classRules.add(new ClassRule(type, treatment, copier));
      return this;
    }

    private Builder choose(FieldRule rule, boolean shared) {
      fieldChoices.add(new FieldChoice(rule, shared));
      return this;
    }

    private static FieldRule named(Class<?> type, String name) {
      Library.require();
      Class<?> declaring = FieldRule.declaring(type, name);
      if (JdkTypes.isJdk(declaring)) {
        throw new IllegalArgumentException(
            declaring.getName() + "." + name + " is the JDK's own; set a rule for its class");
      }
      return FieldRule.named(type, name);
    }
  }
}
