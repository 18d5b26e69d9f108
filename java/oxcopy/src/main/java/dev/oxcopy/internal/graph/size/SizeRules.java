package dev.oxcopy.internal.graph.size;

import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.graph.layout.Fields;
import dev.oxcopy.internal.graph.layout.Fields.Use;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.layout.WeakTable;
import dev.oxcopy.internal.graph.sharing.Sharing;
import dev.oxcopy.internal.graph.sharing.Singletons;
import dev.oxcopy.internal.graph.walk.FieldRule;
import dev.oxcopy.internal.graph.walk.Visited;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What a meter counts, and its plan for each class that it has met. */
public final class SizeRules {
  /** The most objects that any walk takes. */
  public static final int MAX_OBJECTS = Visited.MAX;

  /**
   * Whether the classes that pass a test are counted. Of several, the last that applies wins.
   *
   * @param sizer gives the whole size of an instance, or is null
   */
  public record ClassRule(
      Predicate<? super Class<?>> test, boolean counted, @Nullable ToLongFunction<Object> sizer) {}

  /** The ways in which a meter may differ from the default, other than by its rules, as bits. */
  public static final int FOLLOWS_REFERENTS = 1;

  public static final int SKIPS_SHARED = 2;
  public static final int COUNTS_BUFFERS = 4;

  /** Whether some instances of a class that is counted may be left out. */
  final boolean skipsInstances;

  private final boolean skipsShared;

  private final List<ClassRule> classRules;
  private final List<FieldRule> skippedFields;
  private final boolean followsReferents;
  private final boolean countsBuffers;

  /** All that the baseline objects reached when the meter was built, or null if there are none. */
  private final @Nullable WeakTable<Boolean> baseline;

  private final WeakTable<SizePlan> plans = new WeakTable<>();

  /** The plans for the two commonest classes, which save a look-up. */
  private @Nullable SizePlan strings;

  private @Nullable SizePlan bytes;

  /** If there are baseline objects, this walks them, and so needs the native library. */
  public SizeRules(
      List<ClassRule> classRules,
      List<FieldRule> skippedFields,
      int options,
      List<Object> baselines) {
    this.classRules = List.copyOf(classRules);
    this.skippedFields = List.copyOf(skippedFields);
    followsReferents = (options & FOLLOWS_REFERENTS) != 0;
    skipsShared = (options & SKIPS_SHARED) != 0;
    countsBuffers = (options & COUNTS_BUFFERS) != 0;
    baseline = baselines.isEmpty() ? null : reachedFrom(baselines);
    skipsInstances = skipsShared || baseline != null;
  }

  /** A skipped field or a sizer says who pays for an object, and not whether it is reached. */
  private WeakTable<Boolean> reachedFrom(List<Object> baselines) {
    List<ClassRule> included = new ArrayList<>();
    for (ClassRule rule : classRules) {
      if (rule.counted() && rule.sizer() == null) {
        included.add(rule);
      }
    }
    int options = followsReferents ? FOLLOWS_REFERENTS : 0;
    SizeRules rules = new SizeRules(included, List.of(), options, List.of());
    SizeWalk walk = SizeWalk.over(rules, MAX_OBJECTS, Long.MAX_VALUE, baselines.toArray(), false);
    if (walk.stop() != null) {
      throw new IllegalStateException(
          "the baseline was cut short by " + walk.stop().limit + " at " + walk.stop().path);
    }
    WeakTable<Boolean> reached = new WeakTable<>();
    for (int number = 0; number < walk.count(); number++) {
      reached.keep(walk.counted(number), true);
    }
    return reached;
  }

  /** Whether this one object is left out, whatever holds it. A root is taken for a template. */
  boolean skips(Object object, SizePlan plan, boolean isRoot, Singletons.Index index) {
    if (baseline != null && baseline.contains(object)) {
      return true;
    }
    return plan.skipsShared
        && ((plan.singletons != null && plan.singletons.contains(object, isRoot, index))
            || (plan.instances != null
                && (!isRoot || Types.isJdk(object.getClass()))
                && plan.instances.contains(object))
            || isCachedBox(object));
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
    strings = type == String.class ? plan : strings;
    bytes = type == byte[].class ? plan : bytes;
    return plan;
  }

  private SizePlan learn(Object sample) {
    if (!skippedFields.isEmpty()) {
      Headroom.requireForReflection();
    }
    Class<?> type = sample.getClass();
    ClassRule last = null;
    for (ClassRule rule : classRules) {
      last = rule.test().test(type) ? rule : last;
    }
    if (last != null ? !last.counted() : isLeftOut(type)) {
      return new SizePlan(type, null, false, null, null);
    }
    ToLongFunction<Object> sizer = last == null ? null : last.sizer();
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
    return new SizePlan(
        type, fields, skipsShared && (last == null || sizer != null), sizer, buffer);
  }

  private boolean isLeftOut(Class<?> type) {
    // Each leads to much of the JVM, and belongs to no one graph.
    for (Class<?> leftOut :
        List.of(Class.class, ClassLoader.class, Module.class, Thread.class, Enum.class)) {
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
    for (FieldRule rule : skippedFields) {
      if (rule.picks(sample.getClass(), slot)) {
        return false;
      }
    }
    return true;
  }

  /** Whether this is one of the fields by which a {@code Reference} points or links to others. */
  private boolean isLink(Object reference, Slot slot) {
    Class<?> declaring = slot.declaredIn(reference.getClass());
    boolean readable = reference instanceof WeakReference || reference instanceof SoftReference;
    if (declaring == Reference.class) {
      return !(followsReferents && readable && slot.name().equals("referent"));
    }
    // The JDK's cleaners chain all their references together by these.
    return !readable
        && declaring.getClassLoader() == null
        && List.of("next", "prev", "list", "node").contains(slot.name());
  }
}
