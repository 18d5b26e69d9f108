package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.Shape.Use;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** What a meter counts, and its plan for each class that it has met. */
public final class SizeRules {
  /** The most objects that any walk takes. */
  public static final int MAX_OBJECTS = Visited.MAX;

  /** Each leads to much of the JVM, and belongs to no one graph. */
  private static final List<Class<?>> LEFT_OUT =
      List.of(Class.class, ClassLoader.class, Module.class, Thread.class, Enum.class);

  /** The fields by which the JDK's cleaners chain all their references together. */
  private static final Set<String> CLEANER_LINKS = Set.of("next", "prev", "list", "node");

  /** The plan for every class that is left out. */
  static final Plan SKIPPED = new Plan();

  /** Whether the classes that pass a test are counted. Of several, the last that applies wins. */
  public record ClassRule(Predicate<? super Class<?>> test, boolean counted) {}

  private final List<ClassRule> classRules;
  private final List<FieldRule> skippedFields;
  private final boolean followsReferents;
  private final ClassCache<Plan> plans = new ClassCache<>();

  public SizeRules(
      List<ClassRule> classRules, List<FieldRule> skippedFields, boolean followsReferents) {
    this.classRules = List.copyOf(classRules);
    this.skippedFields = List.copyOf(skippedFields);
    this.followsReferents = followsReferents;
  }

  Plan plan(Object object) {
    Plan plan = plans.get(object.getClass());
    return plan != null ? plan : learn(object);
  }

  private Plan learn(Object sample) {
    Class<?> type = sample.getClass();
    boolean counted = LEFT_OUT.stream().noneMatch(leftOut -> leftOut.isInstance(sample));
    for (ClassRule rule : classRules) {
      counted = rule.test().test(type) ? rule.counted() : counted;
    }
    Plan plan =
        counted ? new Plan(sample, s -> follows(sample, s) ? Use.FOLLOW : Use.SKIP) : SKIPPED;
    return plans.keep(type, plan);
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
