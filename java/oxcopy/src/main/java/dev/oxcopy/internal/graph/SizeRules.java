package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.Fields.Use;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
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

  /** Whether the classes that pass a test are counted. Of several, the last that applies wins. */
  public record ClassRule(Predicate<? super Class<?>> test, boolean counted) {}

  private final List<ClassRule> classRules;
  private final List<FieldRule> skippedFields;
  private final boolean followsReferents;
  private final ClassCache<SizePlan> plans = new ClassCache<>();

  /** The plans for the two commonest classes, which save a look-up. */
  private @Nullable SizePlan strings;

  private @Nullable SizePlan bytes;

  public SizeRules(
      List<ClassRule> classRules, List<FieldRule> skippedFields, boolean followsReferents) {
    this.classRules = List.copyOf(classRules);
    this.skippedFields = List.copyOf(skippedFields);
    this.followsReferents = followsReferents;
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
    boolean counted = LEFT_OUT.stream().noneMatch(leftOut -> leftOut.isInstance(sample));
    for (ClassRule rule : classRules) {
      counted = rule.test().test(type) ? rule.counted() : counted;
    }
    if (!counted) {
      return SizePlan.SKIPPED;
    }
    Fields fields = new Fields(Shape.of(sample), s -> follows(sample, s) ? Use.FOLLOW : Use.SKIP);
    return new SizePlan(type, fields);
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
