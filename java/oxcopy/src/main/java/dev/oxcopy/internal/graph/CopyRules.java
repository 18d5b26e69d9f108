package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.CopyPlan.Treatment;
import dev.oxcopy.internal.graph.Shape.Use;
import java.lang.ref.Reference;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** What a copier shares, nulls and refuses, and its plan for each class that it has met. */
public final class CopyRules {
  /** The treatment of a type and its subtypes. {@code copier} is null unless that is custom. */
  public record ClassRule(Class<?> type, Treatment treatment, UnaryOperator<Object> copier) {}

  /** Fields that are shared, or else left null or zero. */
  public record FieldChoice(FieldRule rule, boolean shared) {}

  private final List<ClassRule> classRules;
  private final List<FieldChoice> fieldChoices;
  private final Set<Object> sharedInstances = Collections.newSetFromMap(new IdentityHashMap<>());
  private final ClassCache<CopyPlan> plans = new ClassCache<>();

  /** Of several rules for one class or field, the last wins. */
  public CopyRules(
      List<ClassRule> classRules, List<FieldChoice> fieldChoices, List<Object> sharedInstances) {
    this.classRules = List.copyOf(classRules);
    this.fieldChoices = List.copyOf(fieldChoices);
    this.sharedInstances.addAll(sharedInstances);
  }

  CopyPlan plan(Object object) {
    CopyPlan plan = plans.get(object.getClass());
    return plan != null ? plan : plans.keep(object.getClass(), learn(object));
  }

  private CopyPlan learn(Object sample) {
    Class<?> type = sample.getClass();
    Set<Object> shared =
        sharedInstances.stream().anyMatch(o -> o.getClass() == type) ? sharedInstances : null;
    ClassRule rule = ruleFor(type);
    if (rule != null) {
      return new CopyPlan(rule.treatment(), rule.copier(), null, null, shared);
    }
    if (JdkTypes.isShared(type) || JdkTypes.isStateless(sample)) {
      return new CopyPlan(Treatment.SHARE, null, null, null, null);
    }
    Constants.searchFor(type);
    Resource resource = Resource.of(sample);
    if (resource != null) {
      return new CopyPlan(Treatment.REFUSE, null, resource, Constants.of(type), shared);
    }
    Shape shape = Shape.of(sample);
    return new CopyPlan(sample, slot -> use(type, shape, slot), shared);
  }

  /**
   * No rule covers an array, since the JDK reaches into some of its own with no bounds check. Nor
   * does one cover the private entries that its maps are made of.
   */
  private ClassRule ruleFor(Class<?> type) {
    if (type.isArray() || (Map.Entry.class.isAssignableFrom(type) && !Resource.isNameable(type))) {
      return null;
    }
    ClassRule last = null;
    for (ClassRule rule : classRules) {
      last = rule.type().isAssignableFrom(type) ? rule : last;
    }
    return last;
  }

  private Use use(Class<?> owner, Shape shape, Slot slot) {
    Class<?> declaring = slot.declaredIn(owner);
    if (!JdkTypes.isJdk(declaring)) {
      for (int i = fieldChoices.size() - 1; i >= 0; i--) {
        if (fieldChoices.get(i).rule().picks(owner, shape, slot)) {
          return fieldChoices.get(i).shared() ? Use.KEEP : Use.SKIP;
        }
      }
    } else if (declaring == Reference.class && slot.name().equals("discovered")) {
      return Use.SKIP; // The collector's own list.
    } else if (declaring == Throwable.class && slot.name().equals("backtrace")) {
      return Use.KEEP; // The JVM's own record, which never changes.
    }
    boolean kept = !slot.isReference() || holdsOnlyShared(new Member(shape, slot).type(owner));
    return kept ? Use.KEEP : Use.FOLLOW;
  }

  /** Rust copies such a field by itself, which saves handing its value to Java and back. */
  private boolean holdsOnlyShared(Class<?> fieldType) {
    if (fieldType == null || !(fieldType.isEnum() || Modifier.isFinal(fieldType.getModifiers()))) {
      return false;
    }
    ClassRule rule = ruleFor(fieldType);
    return rule == null ? JdkTypes.isShared(fieldType) : rule.treatment() == Treatment.SHARE;
  }
}
