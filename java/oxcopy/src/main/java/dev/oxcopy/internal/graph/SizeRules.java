package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.Fields.Use;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What a meter counts, and its plan for each class that it has met. */
public final class SizeRules {
  /** The most objects that any walk takes. */
  public static final int MAX_OBJECTS = Visited.MAX;

  /** Each leads to much of the JVM, and belongs to no one graph. */
  private static final List<Class<?>> LEFT_OUT =
      List.of(Class.class, ClassLoader.class, Module.class, Thread.class, Enum.class);

  /** The fields by which the JDK's cleaners chain all their references together. */
  private static final Set<String> CLEANER_LINKS = Set.of("next", "prev", "list", "node");

  /**
   * Whether the classes that pass a test are counted. Of several, the last that applies wins.
   *
   * @param sizer gives the whole size of an instance, or is null
   */
  public record ClassRule(
      Predicate<? super Class<?>> test, boolean counted, @Nullable ToLongFunction<Object> sizer) {}

  /** The ways in which a meter may differ from the default, other than by its rules. */
  public enum Option {
    FOLLOWS_REFERENTS,
    SKIPS_SHARED,
    COUNTS_BUFFERS
  }

  final boolean skipsShared;

  private final List<ClassRule> classRules;
  private final List<FieldRule> skippedFields;
  private final boolean followsReferents;
  private final boolean countsBuffers;

  /** All that the baseline objects reached when the meter was built, or null if there are none. */
  private final @Nullable WeakSet baseline;

  private final ClassCache<SizePlan> plans = new ClassCache<>();

  /** The plans for the two commonest classes, which save a look-up. */
  private @Nullable SizePlan strings;

  private @Nullable SizePlan bytes;

  /** If there are baseline objects, this walks them, and so needs the native library. */
  public SizeRules(
      List<ClassRule> classRules,
      List<FieldRule> skippedFields,
      Set<Option> options,
      List<Object> baselines) {
    this.classRules = List.copyOf(classRules);
    this.skippedFields = List.copyOf(skippedFields);
    followsReferents = options.contains(Option.FOLLOWS_REFERENTS);
    skipsShared = options.contains(Option.SKIPS_SHARED);
    countsBuffers = options.contains(Option.COUNTS_BUFFERS);
    baseline = baselines.isEmpty() ? null : reachedFrom(baselines);
  }

  /** A skipped field or a sizer says who pays for an object, and not whether it is reached. */
  private WeakSet reachedFrom(List<Object> baselines) {
    List<ClassRule> included = new ArrayList<>();
    for (ClassRule rule : classRules) {
      if (rule.counted() && rule.sizer() == null) {
        included.add(rule);
      }
    }
    Set<Option> options = followsReferents ? Set.of(Option.FOLLOWS_REFERENTS) : Set.of();
    SizeRules rules = new SizeRules(included, List.of(), options, List.of());
    SizeWalk walk = SizeWalk.over(rules, MAX_OBJECTS, Long.MAX_VALUE, baselines.toArray(), false);
    if (walk.stop() != null) {
      throw new IllegalStateException(
          "the baseline was cut short by " + walk.stop().limit + " at " + walk.stop().path);
    }
    WeakSet reached = new WeakSet();
    for (int number = 0; number < walk.count(); number++) {
      reached.add(walk.counted(number));
    }
    return reached;
  }

  /** Whether this one object is left out. A root that is a mutable constant is a template. */
  boolean skips(Object object, SizePlan plan, boolean isRoot) {
    if (baseline != null && baseline.contains(object)) {
      return true;
    } else if (plan.constants == null) {
      return false;
    } else if (plan.constants.contains(object)) {
      return !isRoot || plan.constants.isSingleton(object);
    }
    return plan.interned ? Immutability.partsIfImmutable(object) != null : isCachedBox(object);
  }

  @SuppressWarnings({"BoxedPrimitiveEquality", "ReferenceEquality"}) // Identity is the question.
  private static boolean isCachedBox(Object object) {
    if (object instanceof Integer box) {
      return box == box.byteValue() && box == Integer.valueOf(box.intValue());
    } else if (object instanceof Long box) {
      return box == box.byteValue() && box == Long.valueOf(box.longValue());
    } else if (object instanceof Short box) {
      return box == box.byteValue() && box == Short.valueOf(box.shortValue());
    } else if (object instanceof Character box) {
      return box <= Byte.MAX_VALUE && box == Character.valueOf(box.charValue());
    }
    return object instanceof Byte box && box == Byte.valueOf(box.byteValue());
  }

  SizePlan plan(Object object) {
    Class<?> type = object.getClass();
    SizePlan plan = type == String.class ? strings : type == byte[].class ? bytes : plans.get(type);
    return plan != null ? plan : remember(type, plans.keep(type, learn(object)));
  }

  private SizePlan remember(Class<?> type, SizePlan plan) {
    if (type == String.class) {
      strings = plan;
    } else if (type == byte[].class) {
      bytes = plan;
    }
    return plan;
  }

  private SizePlan learn(Object sample) {
    Class<?> type = sample.getClass();
    ClassRule last = null;
    for (ClassRule rule : classRules) {
      last = rule.test().test(type) ? rule : last;
    }
    if (last != null ? !last.counted() : isLeftOut(type)) {
      return SizePlan.SKIPPED;
    }
    ToLongFunction<Object> sizer = last == null ? null : last.sizer();
    Constants constants = null;
    if (skipsShared && (last == null || sizer != null)) {
      ConstantSearch.searchFor(type);
      constants = Constants.of(type);
    }
    BufferKind buffer = countsBuffers && sizer == null ? BufferKind.of(type) : null;
    Fields fields =
        new Fields(
            Shape.of(sample),
            slot ->
                sizer == null
                        && follows(sample, slot)
                        && (buffer == null || buffer.follows(type, slot))
                    ? Use.FOLLOW
                    : Use.SKIP);
    return new SizePlan(type, fields, constants, sizer, buffer, baseline != null);
  }

  private boolean isLeftOut(Class<?> type) {
    for (Class<?> leftOut : LEFT_OUT) {
      if (leftOut.isAssignableFrom(type)) {
        return true;
      }
    }
    return skipsShared
        && (Sharing.of(type) == Sharing.REGISTERED || Sharing.of(type) == Sharing.POOL);
  }

  private boolean follows(Object sample, Slot slot) {
    if (!slot.isReference() || (sample instanceof Reference && isLink(sample, slot))) {
      return false;
    }
    Shape shape = Shape.of(sample);
    return skippedFields.stream().noneMatch(rule -> rule.picks(sample.getClass(), shape, slot));
  }

  /** Whether this is one of the fields by which a {@code Reference} points or links to others. */
  private boolean isLink(Object reference, Slot slot) {
    Class<?> declaring = slot.declaredIn(reference.getClass());
    boolean readable = reference instanceof WeakReference || reference instanceof SoftReference;
    if (declaring == Reference.class) {
      return !(followsReferents && readable && slot.name().equals("referent"));
    }
    return !readable && declaring.getClassLoader() == null && CLEANER_LINKS.contains(slot.name());
  }
}
